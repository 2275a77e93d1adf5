// Times the Data tab on large files:  xvfb-run -s "-screen 0 1920x1080x24" map_benchmark [INPUT...]
// Without inputs it writes its own, about 600 MB, into the temporary folder.
#include <QApplication>

#include "core/explain/data_study.h"
#include "tests/benchmarks/event_loop.h"
#include "tests/benchmarks/made_up_model.h"
#include "tests/benchmarks/report.h"
#include "tests/support/window_driver.h"

namespace {

void timeMaps(const std::filesystem::path& input) {
  const Scratch scratch;
  WindowDriver driver({scratch.write("small", prose(1000))});
  driver.window.resize(1920, 1080);
  driver.openTab("Data");
  driver.settle();
  auto* chart = driver.find<FigureView>("Data chart");
  const auto study = [&] { return studyIn<DataStudy>(driver.window.currentPage()->result().study); };
  const StallMeter meter;
  auto start = Clock::now();
  driver.drop(input);
  runEventsUntil([&] {
    const auto picture = study() ? study()->picture : nullptr;
    return picture && picture->subject.dataset->source == input && (picture->over || picture->along);
  });
  reportAtMost("from the drop to the first map", millisecondsSince(start), 2000, "ms");
  runEventsUntil([&] { return driver.isSettled(); });

  double slowest = 0;
  for (size_t step = 0; step < 4 && chart->figure().plots.at(0).isTreemap(); ++step) {
    const size_t before = study()->top;
    if ((*study()->tree)[(*study()->tree)[before].children.at(0)].isItem()) break;
    start = Clock::now();
    emit chart->opened(chart->figure().plots[0].tiles[0].id);
    runEventsUntil([&] { return study()->top != before; });
    chart->repaint();
    slowest = std::max(slowest, millisecondsSince(start));
    runEventsUntil([&] { return driver.isSettled(); });
  }
  while (study()->top != ItemTree::root) {
    const size_t before = study()->top;
    start = Clock::now();
    driver.find<QToolButton>("Up")->click();
    runEventsUntil([&] { return study()->top != before; });
    chart->repaint();
    slowest = std::max(slowest, millisecondsSince(start));
    runEventsUntil([&] { return driver.isSettled(); });
  }
  if (slowest > 0) reportAtMost("the slowest step into or out of a group", slowest, 200, "ms");
  reportAtMost("the longest stall", meter.longestMs, 100, "ms");
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  applyTheme(Theme::light());
  const Scratch scratch;
  std::vector<std::string> inputs(argv + 1, argv + argc);
  if (inputs.empty())
    inputs = {writeModel(scratch, "300MB.safetensors", 300'000'000),
              writeModel(scratch, "20GB.safetensors", 20'000'000'000),
              writeModel(scratch, "100000-tensors.safetensors", 200'000'000, 100'000)};
  for (const std::string& input : inputs) {
    fmt::print("{}\n", input);
    timeMaps(std::filesystem::absolute(input));
  }
}
