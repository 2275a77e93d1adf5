#include "app/cli/progress_bar.h"

#include <cstdio>

#include "app/arguments.h"
#include "core/os/host.h"
#include "core/words/run_words.h"

namespace packscope {

ProgressBar::ProgressBar() : visible_(standardErrorIsTerminal()) {}

ProgressBar::~ProgressBar() { clear(); }

void ProgressBar::clear() const {
  if (visible_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double fraction, const std::string& text) const {
  if (!visible_) return;
  constexpr int width = 30;
  std::string bar;
  for (int i = 0; i < width; ++i) bar += i < fraction * width ? "█" : "░";
  std::fprintf(stderr, "\r%s %s\033[K", bar.c_str(), text.c_str());
}

EngineListener ProgressBar::listener() {
  return {.onProgress = [this](const Progress& progress) { show(progress.fraction(), describe(progress)); },
          .onLost =
              [this](const std::string& why) {
                hasLostMachine_ = true;
                clear();
                printError(why);
              }};
}

}  // namespace packscope
