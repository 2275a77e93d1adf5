// Holds the window against its targets:  xvfb-run -s "-screen 0 1920x1080x24" window_benchmark
#include <unistd.h>

#include <QApplication>
#include <QProcess>

#include "tests/benchmarks/report.h"
#include "tests/support/window_driver.h"

namespace {

double millisecondsSince(Clock::time_point start) { return Seconds(Clock::now() - start).count() * 1000; }

// The longest that the event loop went without a turn.
class StallMeter {
 public:
  StallMeter() {
    timer_.setTimerType(Qt::PreciseTimer);
    timer_.callOnTimeout(
        [this] { longestMs = std::max(longestMs, millisecondsSince(std::exchange(last_, Clock::now()))); });
    timer_.start(2);
  }

  double longestMs = 0;

 private:
  QTimer timer_;
  Clock::time_point last_ = Clock::now();
};

void runEventsUntil(const std::function<bool()>& condition) {
  while (!condition()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void waitForFirstPoint(WindowDriver& driver) {
  auto* chart = driver.find<FigureView>("Explore chart");
  runEventsUntil(
      [&] { return !chart->figure().plots.isEmpty() && !chart->figure().plots[0].points.isEmpty(); });
  chart->viewport()->repaint();
}

// In a new process, so that loading Qt counts.
void measureLaunch() {
  const auto start = Clock::now();
  QProcess child;
  child.start(QCoreApplication::applicationFilePath(), {"--until-first-point"});
  child.waitForReadyRead();
  reportAtMost("from launch to the first point", millisecondsSince(start), 1000, "ms");
  child.waitForFinished();
}

void measureStalls(WindowDriver& driver) {
  for (const int datasets : {1, 4}) {
    const StallMeter meter;
    for (int row = 1; row < datasets; ++row) driver.clickDataset(row, true);
    runEventsUntil([&] { return driver.workbench.measurer.isRunning(); });
    runEventsUntil([&] { return !driver.workbench.measurer.isRunning(); });
    reportAtMost(fmt::format("longest stall in a run on {} of the traces", datasets), meter.longestMs, 50,
                 "ms");
  }
  driver.clickDataset(0, false);
}

void measureStop(WindowDriver& driver) {
  driver.workbench.codecs.setChoice(*driver.workbench.codecs.catalog().require("brotli"), {true, {11}});
  QTest::qWait(1500);
  const auto start = Clock::now();
  driver.click("Stop");
  while (!workersOf(getpid()).empty()) QCoreApplication::processEvents();
  reportAtMost("from Stop inside brotli 11 until its worker is gone", millisecondsSince(start), 200, "ms");
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  const bool isChild = QApplication::arguments().contains("--until-first-point");
  if (!isChild) measureLaunch();
  applyTheme(Theme::light());
  WindowDriver driver({}, Seconds(10));
  driver.window.resize(1920, 1080);
  waitForFirstPoint(driver);
  if (isChild) return std::puts("drawn") < 0 || std::fflush(stdout) != 0;
  measureStalls(driver);
  measureStop(driver);
}
