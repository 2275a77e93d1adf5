// Times the wait for every default point of large files:  xvfb-run first_look_benchmark [INPUT...]
// Without inputs it writes its own, about 1.5 GB, into the temporary folder.
#include <QApplication>

#include "tests/benchmarks/event_loop.h"
#include "tests/benchmarks/made_up_model.h"
#include "tests/benchmarks/report.h"
#include "tests/support/window_driver.h"

namespace {

std::vector<std::string> writeInputs(const Scratch& scratch) {
  const std::string model = writeModel(scratch, "300MB.safetensors", 300'000'000);
  runCommand("zstd -1 300MB.safetensors && gzip -1 -k 300MB.safetensors", scratch);
  const std::string text = prose(4'000'000);
  for (size_t i = 0; i < 100'000; ++i)
    scratch.write(fmt::format("100000-files/{}/{}", i / 1000, i), text.substr(i * 37, 300));
  return {model, writeModel(scratch, "20GB.safetensors", 20'000'000'000), model + ".zst", model + ".gz",
          scratch.path("100000-files")};
}

void timeCommand(const std::filesystem::path& input) {
  const Scratch scratch;
  const auto start = Clock::now();
  std::vector<CsvRow> rows = parseCsv(
      runCommand(fmt::format("packscope-cli bench '{}' --within 2s --csv -", input.string()), scratch)
          .output);
  reportAtMost("bench --within 2s ends", millisecondsSince(start), 2000, "ms");
  const auto missing = std::ranges::count_if(rows, [](CsvRow& row) { return row["status"] == "cancelled"; });
  reportAtMost(fmt::format("of its {} rows, those without a point", rows.size()),
               static_cast<double>(missing), 0, "");
}

void timeWindow(const std::filesystem::path& input) {
  const Scratch scratch;
  WindowDriver driver({scratch.write("small", prose(1000))});
  driver.settle();
  driver.workbench.measurer.settings.refineBudget = Seconds(10);
  auto* chart = driver.find<FigureView>("Explore chart");
  const auto isDrawn = [&](const Row& row) {
    return std::ranges::any_of(chart->figure().plots, [&](const Plot& plot) {
      return std::ranges::count(plot.points, QString::fromStdString(row.id()), &PlotPoint::id) > 0;
    });
  };
  const auto waitForAll = [&](size_t moreThan) {
    size_t count = 0;
    runEventsUntil([&] {
      std::vector<Row> rows = driver.window.currentPage()->run().rows;
      std::erase_if(rows, [&](const Row& row) { return row.dataset->source != input; });
      count = rows.size();
      return count > moreThan && std::ranges::all_of(rows, [&](const Row& row) {
               return isMeasured(row.status) ? row.spec.isPlainCopy() || isDrawn(row)
                                             : row.status != Status::Pending;
             });
    });
    return count;
  };
  auto start = Clock::now();
  driver.drop(input);
  size_t count = waitForAll(0);
  reportAtMost(fmt::format("from the drop to all {} points", count), millisecondsSince(start), 2000, "ms");
  for (const auto& [codec, level] :
       {std::pair{"lz4hc", 6}, {"zstd", 4}, {"zlib", 3}, {"brotli", 7}, {"xz", 3}}) {
    runEventsFor(Seconds(1));
    CodecSelection& codecs = driver.workbench.codecs;
    const CodecInfo& info = *codecs.catalog().require(codec);
    auto choice = codecs.choice(info);
    choice.levels.push_back(level);
    choice.ticked = true;
    start = Clock::now();
    codecs.setChoice(info, choice);
    count = waitForAll(count);
    reportAtMost(fmt::format("from adding {}:{} to its point", codec, level), millisecondsSince(start), 100,
                 "ms");
  }
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  applyTheme(Theme::light());
  const Scratch scratch;
  for (const std::string& input :
       argc > 1 ? std::vector<std::string>(argv + 1, argv + argc) : writeInputs(scratch)) {
    fmt::print("{}\n", input);
    timeCommand(std::filesystem::absolute(input));
    timeWindow(std::filesystem::absolute(input));
  }
}
