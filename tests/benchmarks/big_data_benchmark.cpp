// Large inputs in the window:  xvfb-run -s "-screen 0 1920x1080x24" big_data_benchmark
// [--contents-only|--charts-only] [LARGE_FILE...] It writes about 700 MB into the temporary folder, and 3 GB
// for a while.
#include <QApplication>
#include <QFileInfo>
#include <QLabel>
#include <QRegularExpression>
#include <QWheelEvent>
#include <cmath>
#include <random>

#include "core/base/text.h"
#include "core/datasets/loader.h"
#include "core/runs/run_file.h"
#include "tests/benchmarks/event_loop.h"
#include "tests/benchmarks/report.h"
#include "tests/support/window_driver.h"

namespace {

std::string writeFolder(const Scratch& scratch, size_t files) {
  const std::string content = prose(300);
  for (size_t i = 0; i < files; ++i)
    scratch.write(fmt::format("files-{}/{}/{}", files, i / 1000, i), content);
  return scratch.path(fmt::format("files-{}", files));
}

std::string writeTrace(const Scratch& scratch, size_t calls) {
  constexpr std::array pattern{"h2d,128", "launch,0", "d2h,64", "sync,0"};
  std::string text = "end_us,call,bytes\n";
  for (size_t i = 0; i < calls; ++i) text += fmt::format("{},{}\n", 20 * i, pattern.at(i % pattern.size()));
  return scratch.writeTrace(fmt::format("calls-{}", calls), text, prose(calls / pattern.size() * 192));
}

double leastMilliseconds(const std::function<void()>& work) {
  double least = INFINITY;
  for (int i = 0; i < 3; ++i) {
    const auto start = Clock::now();
    work();
    least = std::min(least, millisecondsSince(start));
  }
  return least;
}

void measureGrowth(const Scratch& scratch, const char* what, const std::string& small,
                   const std::string& large) {
  const auto compare = [&](const std::string& step, const std::function<void(const std::string&)>& work) {
    const double once = leastMilliseconds([&] { work(small); });
    const double tenfold = leastMilliseconds([&] { work(large); });
    reportAtMost(fmt::format("{}, {}: {:.0f} ms, then {:.0f} ms", what, step, once, tenfold), tenfold / once,
                 12, "times");
  };
  compare("reading", [](const std::string& input) { loadDataset(input); });
  for (const char* command : {"bench", "transfer --link 1gbe"})
    compare(command, [&](const std::string& input) {
      runCommand(fmt::format("packscope-cli {} {} -c lz4 --time 0", command, input), scratch);
    });
}

void measureStalls(const char* what, const std::string& input) {
  const PrivateHome home;
  WindowDriver driver(home, {});
  driver.window.resize(1920, 1080);
  driver.workbench.codecs.applyPreset("Quick");
  driver.workbench.measurer.settings.refineBudget = Seconds(0);
  driver.workbench.datasets.setTicks({});
  driver.settle();
  driver.drop(input);
  for (const char* tab : {"Explore", "Decide", "Data"}) {
    const StallMeter meter;
    driver.openTab(tab);
    runEventsUntil([&] { return driver.isSettled(); });
    runEventsFor(Seconds(1.5));
    reportAtMost(fmt::format("{}: the longest stall in {}", what, tab), meter.longestMs, 100, "ms");
  }
}

void measureFirstAnswer(const std::string& trace) {
  WindowDriver driver({trace});
  driver.window.resize(1920, 1080);
  driver.workbench.codecs.applyPreset("Quick");
  driver.openTab("Decide");
  driver.settle();
  const auto* verdict = driver.find<QLabel>("Verdict");
  double longest = 0;
  for (const char* name : {"100mbe", "10gbe", "wan", "ib-ndr"}) {
    const Link link = findLink(linkPresets(), name);
    const auto start = Clock::now();
    driver.workbench.route.setLink(link);
    runEventsUntil([&] { return verdict->text().contains(link.title.c_str()); });
    QCoreApplication::processEvents();
    longest = std::max(longest, millisecondsSince(start));
    driver.settle();
    runEventsFor(Seconds(0.5));
  }
  reportAtMost("a million calls: the slowest first answer to a new link", longest, 200, "ms");
}

// Each file is a dataset of its own.
void measureManyDatasets(const Scratch& scratch) {
  const auto secondsFor = [&](const std::string& command) {
    const auto start = Clock::now();
    if (const Finished finished = runCommand(command, scratch); finished.status != 0)
      throw std::runtime_error(finished.errors);
    return millisecondsSince(start) / 1000;
  };
  for (const char* command :
       {"packscope-cli bench files-10000/{0}/* -c lz4 --time 0 --json {1}.json",
        "packscope-cli compare {1}.json {1}.json", "packscope plot {1}.json -o figure.png"}) {
    const double once = secondsFor(fmt::format(fmt::runtime(command), "0", "few"));
    const double tenfold = secondsFor(fmt::format(fmt::runtime(command), "*", "many"));
    reportAtMost(fmt::format("1,000 and 10,000 datasets, {}: {:.2f} s, then {:.2f} s", split(command, ' ')[1],
                             once, tenfold),
                 tenfold / once, 12, "times");
  }
  reportAtMost("recommend --time 3s on a million calls",
               secondsFor("packscope-cli recommend calls-1000000 --link 1gbe --time 3s"), 5, "s");

  const Paths files(std::filesystem::directory_iterator(scratch.path("files-10000/0")), {});
  WindowDriver driver(files);
  const StallMeter meter;
  runEventsFor(Seconds(20));
  reportAtMost("1,000 datasets: the longest stall", meter.longestMs, 100, "ms");
}

// Sparse, so that it costs no disk.
std::string writeCheckpoint(const Scratch& scratch, size_t tensors, uint64_t bytesEach) {
  std::string header;
  for (size_t i = 0; i < tensors; ++i) {
    header += fmt::format(R"({}"t{}":{{"dtype":"F32","shape":[{},16],"data_offsets":[{},{}]}})",
                          i ? ',' : '{', i, bytesEach / 64, i * bytesEach, (i + 1) * bytesEach);
  }
  const uint64_t length = (header += '}').size();
  const std::string path = scratch.write(fmt::format("tensors-{}", tensors),
                                         std::string(reinterpret_cast<const char*>(&length), 8) + header);
  std::filesystem::resize_file(path, 8 + length + tensors * bytesEach);
  return path;
}

std::string writeSparseArray(const Scratch& scratch, const char* name, const char* type,
                             const Dimensions& shape) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}\n", type, shapeText(shape, ", "));
  const std::string start =
      fmt::format("\x93NUMPY\1{0}{1}{0}{2}", '\0', static_cast<char>(header.size()), header);
  const std::string path = scratch.write(name, start);
  std::filesystem::resize_file(path, start.size() + arrayBytes(shape, type[2] - '0'));
  return path;
}

std::string writeLog(const Scratch& scratch, size_t lines) {
  std::string text;
  for (size_t i = 0; i < lines; ++i) text += fmt::format("at {}\n", i);
  return scratch.write(fmt::format("lines-{}", lines), text);
}

// Every command runs under a cap of 2 GiB on each process's own memory.
void measureContents(const Scratch& scratch, const QStringList& largeFiles) {
  const auto secondsFor = [&](const std::string& arguments) {
    const auto start = Clock::now();
    const Finished finished =
        runCommand("ulimit -d 2097152; packscope-cli " + arguments + " --csv /dev/null >/dev/null", scratch);
    if (finished.status != 0) throw std::runtime_error(finished.errors);
    return millisecondsSince(start) / 1000;
  };
  const std::string bench = "bench -c lz4 --time 0 ";
  for (const QString& file :
       QStringList(QString::fromStdString(writeCheckpoint(scratch, 500, 40'000'000))) + largeFiles) {
    const std::string path = shellWord(std::filesystem::absolute(file.toStdString()).string());
    const std::string name = QFileInfo(file).fileName().toStdString();
    reportAtMost(name + ": listing it", secondsFor("inspect " + path), 1, "s");
    reportAtMost(name + ": measuring its sample", secondsFor(bench + path), 5, "s");
  }
  const std::string cube = writeSparseArray(scratch, "cube.npy", "<f4", {5000, 1000, 1000});
  const std::string pictures = writeSparseArray(scratch, "pictures.npy", "|u1", {3000, 1500, 1500, 3});
  for (const auto& [path, region] : {std::pair{cube, "4000"},
                                     {cube, "10GB:15GB"},
                                     {cube, ":,500,500"},
                                     {cube, ":,100:200,100:200"},
                                     {pictures, "...,0"}})
    reportAtMost(fmt::format("20 GB: the region {}", region),
                 secondsFor(bench + path + " --region " + region), 5, "s");
  const auto compare = [&](const char* what, const std::string& command, const std::string& small,
                           const std::string& large) {
    const double once = secondsFor(command + small);
    const double tenfold = secondsFor(command + large);
    reportAtMost(fmt::format("{}: {:.2f} s, then {:.2f} s", what, once, tenfold), tenfold / once, 12,
                 "times");
  };
  const std::string few = writeCheckpoint(scratch, 10'000, 1024);
  const std::string many = writeCheckpoint(scratch, 100'000, 1024);
  compare("10,000 and 100,000 items, inspect", "inspect ", few, many);
  compare("10,000 and 100,000 items, bench", bench, few, many);
  compare("1 and 10 million lines, bench", bench + "--records lines ", writeLog(scratch, 1'000'000),
          writeLog(scratch, 10'000'000));
  for (int i = 0; i < 30; ++i)
    std::filesystem::resize_file(scratch.write(fmt::format("vast/{}", i), "x"), 100'000'000);
  fmt::print("a folder of 3 GB, all of it: {:.1f} s\n", secondsFor(bench + "--sample all vast"));
}

// Made-up results, since only drawing them is timed.
std::string writeCrowdedRun(const Scratch& scratch, size_t points) {
  const DatasetPtr data = datasetOf(prose(1'000'000));
  std::mt19937 random(1);
  std::uniform_real_distribution<double> share(0, 1);
  Run run;
  std::vector<Spec> all;
  for (const std::string filter : {"", "shuffle2+", "shuffle4+", "shuffle8+"}) {
    for (const char* text :
         {"zstd:1..22:window=14..27:strategy=1..9", "brotli:0..11:window=10..24:mode=0..2",
          "zlib:1..9:window=9..15:strategy=0..4", "xz:0..9:window=12..26", "lz4:acceleration=1..1300"})
      std::ranges::move(specs(filter + text), std::back_inserter(all));
  }
  for (const Spec& spec : all) {
    if (run.rows.size() == points) break;
    const double effort = share(random);
    const double seconds = std::pow(10, 3 * effort - 3);
    run.rows.push_back(scriptedRow(data, spec.text,
                                   static_cast<uint64_t>(1e6 / (1.5 + effort + share(random))),
                                   {seconds, seconds * 1.05, seconds * 0.97}));
  }
  return scratch.write("crowd.json", toJsonText(run).json);
}

void measureCrowd(const Scratch& scratch) {
  WindowDriver driver({writeCrowdedRun(scratch, 20'000)});
  driver.window.resize(1920, 1080);
  driver.settle();
  runEventsFor(Seconds(0.5));
  auto* chart = driver.find<FigureView>("Explore chart");
  QWidget* canvas = chart->viewport();
  const QPoint centre = canvas->rect().center();
  const auto measure = [&](const char* gesture, const std::function<void(int frame)>& act) {
    constexpr int frames = 120;
    const auto start = Clock::now();
    for (int frame = 0; frame < frames; ++frame) {
      act(frame);
      QCoreApplication::processEvents();  // The scene notes what changed,
      QCoreApplication::processEvents();  // and the view paints it.
    }
    reportAtLeast(fmt::format("{} with {} points at 1080p", gesture, chart->figure().plots[0].points.size()),
                  frames * 1000 / millisecondsSince(start), 50, "frames a second");
  };
  FrameCounter painted;
  canvas->installEventFilter(&painted);
  measure("zoom", [&](int frame) {
    QWheelEvent wheel(centre, canvas->mapToGlobal(centre), {}, {0, frame / 4 % 2 ? -30 : 30}, {}, {},
                      Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(canvas, &wheel);
  });
  reportAtLeast("of 120 zoom steps, painted", painted.count, 120, "");
  measure("hover", [&](int frame) {
    const QPoint at = centre + QPoint(4 * frame - 240, frame % 40);
    QMouseEvent move(QEvent::MouseMove, at, canvas->mapToGlobal(at), Qt::NoButton, {}, {});
    QCoreApplication::sendEvent(canvas, &move);
  });
}

}  // namespace

int main(int argc, char** argv) try {
  const QApplication application(argc, argv);
  applyTheme(Theme::light());
  const Scratch scratch;
  const std::string trace = writeTrace(scratch, 1'000'000);
  if (!QApplication::arguments().contains("--contents-only")) {
    measureCrowd(scratch);
    measureFirstAnswer(trace);
  }
  if (QApplication::arguments().contains("--charts-only")) return 0;
  // Other arguments are large files of the user's, such as HDF5.
  measureContents(scratch, QApplication::arguments().mid(1).filter(QRegularExpression("^[^-]")));
  if (QApplication::arguments().contains("--contents-only")) return 0;
  const std::string folder = writeFolder(scratch, 100'000);
  measureGrowth(scratch, "10,000 and 100,000 files", writeFolder(scratch, 10'000), folder);
  measureGrowth(scratch, "100,000 and a million calls", writeTrace(scratch, 100'000), trace);
  measureManyDatasets(scratch);
  measureStalls("100,000 files", folder);
  measureStalls("100,000 tensors", scratch.path("tensors-100000"));
  measureStalls("a million calls", trace);
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 1;
}
