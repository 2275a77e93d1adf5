#pragma once

#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "core/base/units.h"
#include "core/os/descriptor.h"

namespace packscope {

// One of the user's programs, found on the PATH, with one socket as its input and output. It has no terminal
// to ask questions on, and is killed with this object.
class PipedProcess {
 public:
  // `settings` are added to its environment, each as NAME=value. Throws an Error if it cannot be started.
  explicit PipedProcess(std::vector<std::string> arguments, std::vector<std::string> settings = {});
  PipedProcess(const PipedProcess&) = delete;
  ~PipedProcess();

  const Descriptor& socket() const { return socket_; }

  // Its output, to the end. None if there is too much, or if it takes too long.
  std::optional<std::string> readAll(size_t mostBytes, Seconds patience) const;

  struct Ending {
    std::optional<int> status;  // None if it had to be killed, or died of a signal.
    std::string errors;         // The last of what it printed to standard error.
  };
  // Gives it so long to end by itself.
  Ending finish(Seconds patience);

 private:
  int id_ = 0;
  Descriptor socket_;
  Descriptor errorSocket_;
  Ending ending_;
  std::jthread errorReader_;
};

}  // namespace packscope
