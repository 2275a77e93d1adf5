// Drags the slider of the bound over a slice of a million values:
//   xvfb-run -s "-screen 0 1920x1080x24" slider_benchmark [FILE…]
#include <QApplication>
#include <QLabel>
#include <QSlider>

#include "tests/benchmarks/event_loop.h"
#include "tests/benchmarks/report.h"
#include "tests/support/tensors.h"
#include "tests/support/window_driver.h"

namespace {

// Counts the paintings that show another bound than the one before.
class NewPictures : public QObject {
 public:
  explicit NewPictures(const FigureView& chart) : chart_(chart) {
    chart.viewport()->installEventFilter(this);
  }

  int count = 0;

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    const ErrorBound& shown = chart_.figure().plots.at(2).image->bound;
    if (event->type() == QEvent::Paint && std::exchange(last_, shown) != shown) ++count;
    return false;
  }

  const FigureView& chart_;
  ErrorBound last_;
};

std::string writeField(const Scratch& scratch) {
  constexpr size_t side = 1000;
  constexpr size_t planes = 8;
  std::mt19937 random(1);
  std::normal_distribution<float> noise(0, 0.05F);
  const std::string header =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}, {})}}\n", planes, side, side);
  return scratch.write("field.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) +
                                        '\0' + header + arrayOf(planes * side * side * 4, [&](size_t i) {
                                          const auto x = static_cast<float>(i % side);
                                          const auto y = static_cast<float>(i - i % side) / side;
                                          return 280 + 20 * std::sin(x / 90 + std::cos(y / 70)) +
                                                 noise(random);
                                        }));
}

void drag(WindowDriver& driver, const QString& codec) {
  driver.choose("Lossy codec", codec);
  driver.settle();
  auto* slider = driver.find<QSlider>("Bound");
  const auto* chart = driver.find<FigureView>("Slice chart");
  const NewPictures pictures(*chart);
  const StallMeter stalls;
  const auto handleAt = [&](int step) {
    return QPoint(
        std::lround(std::lerp(8, slider->width() - 8, static_cast<double>(step) / slider->maximum())),
        slider->height() / 2);
  };
  const int from = slider->value();
  QTest::mousePress(slider, Qt::LeftButton, {}, handleAt(from));
  const auto start = Clock::now();
  constexpr int moves = 360;
  for (int move = 0; move <= moves; ++move) {
    const QPoint at = handleAt(from + 30 - std::abs((move + 30) % 120 - 60));
    QMouseEvent event(QEvent::MouseMove, at, slider->mapToGlobal(at), Qt::NoButton, Qt::LeftButton, {});
    QCoreApplication::sendEvent(slider, &event);
    runEventsFor(Seconds(0.008));
  }
  const std::string name = codec.toStdString();
  reportAtLeast(fmt::format("{}, drawn {} wide", name, chart->figure().plots.at(2).image->pixels.width()),
                pictures.count / millisecondsSince(start) * 1000, 20, "fps");
  reportAtMost("  longest stall", stalls.longestMs, 50, "ms");
  QTest::mouseRelease(slider, Qt::LeftButton, {}, handleAt(from));
  const auto released = Clock::now();
  driver.settle();
  fmt::print("  the whole array follows after {:.0f} ms\n", millisecondsSince(released));
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  applyTheme(Theme::light());
  const Scratch scratch;
  for (const std::string& input :
       argc > 1 ? std::vector<std::string>(argv + 1, argv + argc) : std::vector{writeField(scratch)}) {
    WindowDriver driver({input});
    driver.window.resize(1920, 1080);
    driver.settle();
    std::vector<Spec> chosen = specs("tensor:2,round+shuffle+zstd:1");
    for (const char* name : {"zfp", "sz3", "sperr"}) {
      if (const CodecPtr codec = catalog().find(name); codec && codec->available())
        chosen.push_back(specs(name)[0]);
    }
    driver.workbench.codecs.select(chosen);
    driver.vary("Error");
    driver.clickTab("Error parts", "Before and after");
    runEventsUntil([&] { return driver.isSettled(); });
    const auto* codecs = driver.find<QComboBox>("Lossy codec");
    for (int i = 0; i < codecs->count(); ++i) drag(driver, codecs->itemText(i));
  }
}
