// Whether merging is linear:  merge_benchmark [SAMPLES]
// Twenty shards of 10,000 configurations on one to ten datasets, with so many samples a row (10).
#include <cmath>
#include <random>

#include "core/base/text.h"
#include "core/runs/merge.h"
#include "core/runs/run_file.h"
#include "tests/benchmarks/report.h"
#include "tests/support/fixtures.h"

using namespace packscope;
using namespace packscope::test;

namespace {

constexpr unsigned shardCount = 20;

std::vector<std::string> writeShards(const Scratch& scratch, size_t datasets, size_t samples) {
  std::mt19937 random(1);
  const auto near = [&](double value) { return value * std::uniform_real_distribution(1.0, 1.1)(random); };
  const std::vector<Spec> all = specs("lz4:acceleration=1..10000");
  std::vector<Run> shards(shardCount);
  size_t place = 0;
  for (size_t i = 0; i < datasets; ++i) {
    const DatasetPtr data = datasetOf(prose(1'000'000 + i), fmt::format("data {}", i));
    for (const Spec& spec : all) {
      const double effort = std::uniform_real_distribution(0.0, 1.0)(random);
      const double seconds = std::pow(10, 3 * effort - 3);
      const auto bytes = static_cast<uint64_t>(near(1e6 / (1.5 + effort)));
      Row row{{data, spec}};
      for (size_t taken = 0; taken <= samples; ++taken) {
        row.record({.timing = {near(seconds), near(1e-3)},
                    .chunks = {{bytes, 0.1F, 0.1F}},
                    .pace = {near(1e-5), near(1), near(1e-3)},
                    .calm = calmPace});
      }
      row.place = ++place;
      shards[random() % shardCount].rows.push_back(std::move(row));
    }
  }
  std::vector<std::string> paths;
  for (unsigned i = 0; i < shardCount; ++i) {
    shards[i].shards = {{i + 1, shardCount, 1}};
    paths.push_back(scratch.write(fmt::format("shard-{}.json", i), toJsonText(shards[i]).json));
  }
  return paths;
}

double secondsFor(const std::function<void()>& work) {
  const auto start = Clock::now();
  work();
  return Seconds(Clock::now() - start).count();
}

// The least of three tries, for the whole command.
double measureMerge(size_t datasets, size_t samples) {
  const Scratch scratch;
  const std::vector<std::string> paths = writeShards(scratch, datasets, samples);
  std::array<double, 4> least{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
  std::string notice;
  for (int attempt = 0; attempt < 3; ++attempt) {
    std::vector<Run> runs;
    Run merged;
    const std::array seconds{
        secondsFor([&] { std::ranges::transform(paths, std::back_inserter(runs), readRunFile); }),
        secondsFor([&] { merged = mergeRuns(std::move(runs)).run; }),
        secondsFor([&] { notice = toJsonText(merged).notice; }), secondsFor([&] {
          const Finished finished =
              runCommand("packscope-cli merge shard-*.json --json all.json --csv all.csv", scratch);
          if (finished.status != 0) throw std::runtime_error(finished.errors);
        })};
    for (size_t i = 0; i < least.size(); ++i) least[i] = std::min(least[i], seconds[i]);
  }
  fmt::print(
      "{:>7} rows, {:>7}: reading {:.2f} s, joining {:.3f} s, writing {:.2f} s; the command with CSV {:.2f} "
      "s. {}\n",
      formatCount(datasets * 10'000),
      formatBytes(static_cast<double>(std::filesystem::file_size(scratch.path("all.json")))), least[0],
      least[1], least[2], least[3], notice);
  return least[3];
}

}  // namespace

int main(int argc, char** argv) {
  const size_t samples = argc > 1 ? parseNumber<size_t>(argv[1]).value() : 10;
  const double small = measureMerge(1, samples);
  measureMerge(3, samples);
  reportAtMost("Merging ten times the rows takes", measureMerge(10, samples) / small, 12, "×");
}
