#pragma once

#include <QApplication>
#include <optional>
#include <string>

namespace packscope {

// For the commands that draw, and need no display.
class OffscreenApplication {
 public:
  OffscreenApplication() {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "*.warning=false");  // About a desktop session, which they need none of.
    application_.emplace(count_, &arguments_);
  }

 private:
  int count_ = 1;
  std::string name_ = "packscope";
  char* arguments_ = name_.data();
  std::optional<QApplication> application_;
};

}  // namespace packscope
