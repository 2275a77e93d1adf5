#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/units.h"
#include "core/os/descriptor.h"

namespace packscope {

// A program that this one has started. It is killed with this object, and so is its group if it has one.
class Process {
 public:
  using Variables = std::map<std::string, std::string>;

  enum class Group {
    Ours,
    Own,                 // Ctrl-C does not reach it.
    OwnWithoutTerminal,  // Nor can it ask a question.
    Detached,            // And what it starts in turn outlives it.
  };

  struct Setup {
    std::vector<std::string> command;          // The program is looked for on the PATH.
    Variables variables{};                     // Added to this program's environment.
    std::map<int, const Descriptor*> files{};  // By their numbers in the child. Null is /dev/null.
    Group group = Group::Ours;
  };

  struct Ending {
    std::optional<int> status;  // None if a signal ended it.
    int signal = 0;
    bool hadToBeKilled = false;
  };

  // Throws an Error if it cannot be started.
  explicit Process(Setup setup);
  Process(const Process&) = delete;
  ~Process() { finish(Seconds(0)); }

  int id() const { return id_; }

  // Gives it so long to end by itself, or as long as it takes.
  Ending finish(std::optional<Seconds> patience);

 private:
  int id_ = 0;
  Group group_;
  std::optional<Ending> ending_;
};

}  // namespace packscope
