#pragma once

#include <string>

#include "core/measuring/engine.h"

namespace packscope {

// A line on standard error that redraws itself, if that is a terminal.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double fraction, const std::string& text) const;
  // Before a message.
  void clear() const;
  // It also says why another machine was lost.
  EngineListener listener();
  bool hasLostMachine() const { return hasLostMachine_; }

 private:
  bool visible_;
  bool hasLostMachine_ = false;
};

}  // namespace packscope
