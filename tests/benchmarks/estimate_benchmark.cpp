// Holds estimated ratios against the exact ones:  estimate_benchmark FOLDER INPUT...
// FOLDER keeps the exact runs, which take minutes, for the next time.
#include <algorithm>
#include <cmath>

#include "core/datasets/loader.h"
#include "core/measuring/estimator.h"
#include "core/runs/run_file.h"
#include "core/worker/worker.h"
#include "tests/benchmarks/report.h"
#include "tests/support/fixtures.h"

using namespace packscope;
using namespace packscope::test;

namespace {

constexpr const char* usualSpecs =
    "lz4,lz4hc:9,zstd:1,zstd:3,zstd:9,zstd:19,zlib:6,brotli:1,brotli:5,xz:1,xz:6,bzip2,shuffle+zstd:3,blosc,"
    "zfp,tensor,tensor:2";

struct Tally {
  std::vector<double> errors;
  std::vector<double> intervals;
  size_t held = 0;

  bool add(double estimated, double interval, double exact) {
    errors.push_back(std::max(estimated / exact, exact / estimated) - 1);
    intervals.push_back(interval);
    held += errors.back() <= interval;
    return errors.back() <= interval;
  }
  void report(const std::string& what) const {
    if (errors.empty()) return;
    reportAtLeast(fmt::format("{}: of {} intervals (median {:.1f}%), those that hold", what, errors.size(),
                              100 * medianOf(intervals)),
                  100.0 * static_cast<double>(held) / static_cast<double>(errors.size()), 95, "%");
    reportAtMost(what + ": median error", 100 * medianOf(errors), 3, "%");
  }
};

}  // namespace

int main(int count, char** arguments) {
  if (count < 3) return 2;
  const Scratch scratch;
  std::map<uint64_t, Tally> bySize;
  Tally inTime;
  for (const std::filesystem::path input : std::span(arguments + 2, count - 2)) {
    const std::filesystem::path exactPath =
        std::filesystem::absolute(arguments[1]) / (input.filename() += ".json");
    const std::string bench =
        fmt::format("packscope-cli bench '{}' -c {} ", std::filesystem::absolute(input).string(), usualSpecs);
    if (!stampOf(exactPath))
      runCommand(bench + "--time 0 --timeout 10min --json " + exactPath.string(), scratch);
    if (!stampOf(exactPath)) continue;
    std::map<std::string, double> exactBytes;
    for (const Row& row : readRunFile(exactPath).rows) {
      if (hasExactSize(row.status) && !row.spec.isPlainCopy())
        exactBytes[row.spec.text] = static_cast<double>(row.compressedBytes);
    }
    for (CsvRow& row : parseCsv(runCommand(bench + "--within 2s --time 0 --csv -", scratch).output)) {
      if (row["status"] == "estimated" && exactBytes.contains(row["spec"]))
        inTime.add(std::stod(row["compressed_bytes"]), std::stod(row["ratio_interval_pct"]) / 100,
                   exactBytes[row["spec"]]);
    }
    const auto dataset = std::make_shared<const Dataset>(loadDataset(input));
    Estimator estimator;
    Worker worker;
    for (uint64_t bytes = 32 * KiB; bytes <= std::min(2 * MiB, dataset->measuredBytes / 3); bytes *= 4) {
      for (const auto& [text, exact] : exactBytes) {
        const RowKey key{dataset, specs(text)[0]};
        const Estimator::ExcerptPtr excerpt = estimator.excerptFor(key, bytes);
        const Outcome outcome =
            worker.run(nextJobOf({key.with(excerpt->dataset)}, false), *excerpt->dataset, {}, {});
        if (outcome.status != Status::Ok) continue;
        const Row row = Estimator::estimateFrom(key, *excerpt, outcome);
        if (!bySize[bytes].add(static_cast<double>(row.compressedBytes), row.sizeInterval, exact))
          fmt::print("outside: {} on {} of {}, {} ± {:.0f}% against {}\n", text, formatExactSize(bytes),
                     dataset->name, row.compressedBytes, 100 * row.sizeInterval, exact);
      }
    }
  }
  for (const auto& [bytes, tally] : bySize) tally.report("from " + formatExactSize(bytes));
  inTime.report("--within 2s");
}
