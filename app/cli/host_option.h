#pragma once

#include "app/arguments.h"
#include "core/remote/remote_machine.h"

namespace packscope {

// --on. It connects only when `machine` is first asked for something.
inline Option onOption(std::shared_ptr<RemoteMachine>& machine) {
  return {
      "--on", "HOST", "Work on that machine through ssh, with its paths; HOST=PATH names packscope-cli there",
      [&machine](const std::string& text) { machine = std::make_shared<RemoteMachine>(Host::parse(text)); }};
}

}  // namespace packscope
