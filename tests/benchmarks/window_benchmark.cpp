// Holds the window against its targets:  xvfb-run -s "-screen 0 1920x1080x24" window_benchmark
// With --demo-loop it watches the demo's memory for 20 minutes instead, and --launch-only and
// --transfer-only stop early.
#include <unistd.h>

#include <QApplication>
#include <QLabel>
#include <QProcess>
#include <fstream>

#include "tests/benchmarks/event_loop.h"
#include "tests/benchmarks/report.h"
#include "tests/support/window_driver.h"
#include "ui/demo/stage_view.h"

namespace {

void waitForFirstPoint(const MainWindow& window) {
  auto* chart = window.findChild<FigureView*>("Explore chart");
  runEventsUntil(
      [&] { return !chart->figure().plots.isEmpty() && !chart->figure().plots[0].points.isEmpty(); });
  chart->viewport()->repaint();
}

// As `packscope` does the first time.
int launch() {
  const PrivateHome home;
  Workbench workbench;
  MainWindow window(workbench);
  Session session(workbench, window);
  session.start({});
  window.show();
  waitForFirstPoint(window);
  return std::puts("drawn") < 0 || std::fflush(stdout) != 0;
}

// In a new process, so that loading Qt counts.
void measureLaunch() {
  std::array<double, 7> times{};
  for (double& time : times) {
    const auto start = Clock::now();
    QProcess child;
    child.start(QCoreApplication::applicationFilePath(), {"--until-first-point"});
    child.waitForReadyRead();
    time = millisecondsSince(start);
    child.waitForFinished();
  }
  std::ranges::sort(times);
  reportAtMost("from launch to the first point, median of 7", times[times.size() / 2], 350, "ms");
}

void measureStalls(WindowDriver& driver) {
  for (const int datasets : {1, 4}) {
    const StallMeter meter;
    for (int row = 1; row < datasets; ++row) driver.clickDataset(row, true);
    runEventsUntil([&] { return driver.workbench.measurer.isRunning(); });
    runEventsUntil([&] { return !driver.workbench.measurer.isRunning(); });
    reportAtMost(fmt::format("longest stall in a run on {} of the examples", datasets), meter.longestMs, 50,
                 "ms");
  }
  driver.clickDataset(0, false);
}

void measureStop(WindowDriver& driver) {
  driver.workbench.codecs.setChoice(*driver.workbench.codecs.catalog().require("brotli"), {true, {11}});
  QTest::qWait(1500);
  const auto start = Clock::now();
  driver.stop();
  while (!workersOf(getpid()).empty()) QCoreApplication::processEvents();
  reportAtMost("from Stop inside brotli 11 until its worker is gone", millisecondsSince(start), 200, "ms");
}

void measureTransferControls() {
  WindowDriver driver({"lm-serving"}, Seconds(2));
  driver.window.resize(1920, 1080);
  driver.workbench.codecs.applyPreset("Standard");
  driver.openTab("Decide");
  driver.settle();
  double longest = 0;
  double all = 0;
  for (const Link& link : linkPresets()) {
    QTest::qWait(150);
    const QString before = driver.textOf("Verdict");
    const auto start = Clock::now();
    driver.workbench.route.setLink(link);
    const auto* verdict = driver.find<QLabel>("Verdict");
    runEventsUntil([&] { return verdict->text() != before; });
    QCoreApplication::processEvents();
    longest = std::max(longest, millisecondsSince(start));
    all += millisecondsSince(start);
  }
  reportAtMost("mean answer to a new link, painted", all / static_cast<double>(linkPresets().size()), 50,
               "ms");
  reportAtMost("slowest answer to a new link, painted", longest, 50, "ms");
}

double residentMB() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / bytesPerMB;
}

// The first race runs while the codecs are still being measured.
void measureDemo(WindowDriver& driver) {
  driver.window.setPresenting(true);
  auto* view = driver.find<StageView>("Stage");
  runEventsUntil([&] { return view->race() != nullptr; });
  FrameCounter frames;
  view->installEventFilter(&frames);
  runEventsFor(Seconds(5));
  reportAtLeast("demo frames a second at 1080p", frames.count / 5.0, 30, "");
}

void measureDemoMemory(WindowDriver& driver) {
  driver.window.setPresenting(true);
  runEventsFor(Seconds(200));
  const double early = residentMB();
  runEventsFor(Seconds(1000));
  fmt::print("resident after two tours {:.1f} MB, after 20 minutes {:.1f} MB\n", early, residentMB());
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  const bool isChild = QApplication::arguments().contains("--until-first-point");
  const bool isLoop = QApplication::arguments().contains("--demo-loop");
  if (!isChild && !isLoop) measureLaunch();
  if (QApplication::arguments().contains("--launch-only")) return 0;
  applyTheme(Theme::light());
  if (isChild) return launch();
  if (!isLoop) measureTransferControls();
  if (QApplication::arguments().contains("--transfer-only")) return 0;
  WindowDriver driver({}, Seconds(10));
  driver.window.resize(1920, 1080);
  waitForFirstPoint(driver.window);
  if (isLoop) {
    measureDemoMemory(driver);
    return 0;
  }
  measureStalls(driver);
  measureStop(driver);
  driver.workbench.codecs.applyPreset("Standard");
  measureDemo(driver);
}
