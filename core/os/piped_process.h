#pragma once

#include <optional>
#include <thread>
#include <vector>

#include "core/os/process.h"

namespace packscope {

// One of the user's programs, found on the PATH, with one socket as its input and output. It has no terminal
// to ask questions on, and is killed with this object.
class PipedProcess {
 public:
  // Throws an Error if it cannot be started.
  explicit PipedProcess(std::vector<std::string> command, Process::Variables variables = {});
  ~PipedProcess() { finish(Seconds(0)); }

  const Descriptor& socket() const { return output_.ours; }

  // Its output, to the end. None if there is too much, or if it takes too long.
  std::optional<std::string> readAll(size_t mostBytes, Seconds patience) const;

  struct Ending : Process::Ending {
    std::string errors;  // The last of what it printed to standard error.
  };
  // Gives it so long to end by itself.
  Ending finish(Seconds patience);

 private:
  SocketPair output_;
  SocketPair errorOutput_;
  Process process_;
  std::string errors_;
  std::jthread errorReader_;
};

}  // namespace packscope
