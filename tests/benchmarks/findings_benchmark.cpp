// The wait for the first findings on each input, and for their check on all of it.
// Without inputs it writes its own.
#include "core/base/error.h"
#include "core/datasets/loader.h"
#include "core/results/statistics.h"
#include "core/words/finding_words.h"
#include "tests/benchmarks/made_up_model.h"
#include "tests/benchmarks/report.h"

using namespace packscope;
using namespace packscope::test;

// As the window does it: a dataset is loaded first, or a preview of it if that takes long.
static Explanation explainAsTheWindow(const std::string& input, const ExplainSettings& settings) {
  Loaded loaded = loadInput(input, {}, {.time = TimeSlot::ofNext(Seconds(0.35))});
  return explain(ExplainedItems::of(std::make_shared<const Dataset>(std::move(loaded.datasets[0]))).value(),
                 settings);
}

int main(int argc, char** argv) try {
  const Scratch scratch;
  std::vector<std::string> inputs(argv + 1, argv + argc);
  if (inputs.empty())
    inputs = {writeModel(scratch, "300MB.safetensors", 300'000'000),
              writeModel(scratch, "20GB.safetensors", 20'000'000'000)};
  for (const std::string& input : inputs) {
    std::vector<double> waits;
    for (int round = 0; round < 5; ++round) {
      const auto start = Clock::now();
      std::stop_source stop;
      const auto note = [&](const Explanation& /*first*/) {
        if (stop.request_stop()) waits.push_back(Seconds(Clock::now() - start).count());
      };
      note(explainAsTheWindow(input, {{.stop = stop.get_token()}, {}, note}));
    }
    reportAtMost("The first findings on " + nameInput(input), medianOf(waits), 1, "s");

    const auto start = Clock::now();
    const ContentsPtr contents = listInput(input, {});
    const Explanation all = explain({contents, selectItems(*contents, {})});
    fmt::print("  All {} in {}: {}\n", formatBytes(static_cast<double>(all.storedBytes)),
               formatDuration(Seconds(Clock::now() - start).count()), headlineOf(all));
  }
} catch (const Error& failure) {
  fmt::print("{}\n", failure.what());
  return 1;
}
