#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "core/datasets/dataset_builder.h"
#include "core/datasets/excerpt.h"
#include "core/measuring/estimator.h"
#include "core/measuring/first_pass.h"
#include "core/runs/comparison.h"
#include "core/runs/run_file.h"
#include "core/worker/worker.h"
#include "tests/support/core_test.h"

namespace {

using Estimates = EngineSettings::Estimates;

Row estimateOf(const DatasetPtr& data, std::string_view spec, uint64_t bytes, uint64_t chunkBytes = 0) {
  const RowKey key = planRows({data}, specs(spec), chunkBytes)[0];
  const Estimator::ExcerptPtr excerpt = Estimator().excerptFor(key, bytes);
  const Row onExcerpt{key.with(excerpt->dataset).inChunksOf(0)};
  return Estimator::estimateFrom(key, *excerpt,
                                 Worker().run(nextJobOf(onExcerpt, false), *excerpt->dataset, {}, {}));
}

double factorBetween(const Row& one, const Row& other) {
  return std::exp(std::abs(
      std::log(static_cast<double>(one.compressedBytes) / static_cast<double>(other.compressedBytes))));
}

// Plays a first pass on 128 MiB that are never read. Each spec takes its `seconds` for all of them.
struct ScriptedPass {
  ScriptedPass(std::string_view specText, std::vector<double> theirSeconds, EngineSettings theirSettings)
      : seconds(std::move(theirSeconds)), settings(std::move(theirSettings)) {
    const auto data = std::make_shared<Dataset>(*datasetOf("x"));
    data->messages = {{data->measuredBytes = data->totalBytes = 128 * MiB}};
    for (const Spec& spec : specs(specText)) rows.push_back(std::make_shared<Row>(Row{{data, spec}}));
  }

  std::vector<FirstPass::Step> play(Seconds most = Seconds(HUGE_VAL)) {
    std::vector<size_t> all(rows.size());
    std::iota(all.begin(), all.end(), 0);
    FirstPass pass(rows, all, settings, 2);
    std::vector<FirstPass::Step> steps;
    while (const auto step = pass.next(most)) {
      steps.push_back(*step);
      Row row{rows[step->row]->key(), step->excerptBytes ? Status::Estimated : Status::Provisional};
      row.compressedBytes = sizes.empty() ? 64 * MiB : sizes[step->row];
      row.excerptBytes = step->excerptBytes;
      row.survey = {seconds[step->row] * 0.9, seconds[step->row] * 0.1};
      if (pass.end(*step, Status::Ok)) rows[step->row] = std::make_shared<Row>(row);
    }
    return steps;
  }

  std::vector<double> seconds;
  EngineSettings settings;
  std::vector<uint64_t> sizes;
  std::vector<RowPtr> rows;
};

}  // namespace

RC_GTEST_PROP(Excerpt, HoldsWholeValuesOfTheDataInTheirOrderAndNoneTwice, ()) {
  std::vector<Message> messages;
  uint64_t bytes = 0;
  while (bytes < 400 * KiB) {
    const uint64_t most = *rc::gen::element<uint64_t>(100, 5000, 100'000);
    messages.push_back(
        {4 * *rc::gen::resize(100, rc::gen::inRange<uint64_t>(1, most)), {PACKSCOPE_INT32, 1}});
    bytes += messages.back().bytes;
  }
  std::vector<int32_t> counting(bytes / 4);
  std::iota(counting.begin(), counting.end(), 0);
  const Dataset data = datasetFromMemory("", {reinterpret_cast<uint8_t*>(counting.data()), bytes}, messages);
  const uint64_t wanted = *rc::gen::element(8 * KiB, 32 * KiB, 128 * KiB);
  const Dataset excerpt = excerptOf(data, *rc::gen::element<uint64_t>(0, KiB, 64 * KiB), wanted);
  RC_ASSERT(excerpt.measuredBytes > wanted / 3 && excerpt.measuredBytes <= 3 * wanted);
  std::vector<int32_t> taken(excerpt.measuredBytes / 4);
  excerpt.read(0, {reinterpret_cast<uint8_t*>(taken.data()), excerpt.measuredBytes});
  RC_ASSERT(std::ranges::adjacent_find(taken, std::greater_equal()) == taken.end());
  RC_ASSERT(taken.front() < std::ssize(counting) / 3 && taken.back() > std::ssize(counting) / 2);
  RC_ASSERT(taken.back() < std::ssize(counting));
}

TEST(Estimate, SeesCopiesThatOnlyALongWindowFinds) {
  std::string copies;
  for (int i = 0; i < 12; ++i) copies += noise(300'000);
  const DatasetPtr data = datasetOf(copies);
  for (const char* spec : {"lz4", "zstd:3"}) {
    const Row estimate = estimateOf(data, spec, 32 * KiB);
    const double factor = factorBetween(estimate, survey(data, spec)[0]);
    EXPECT_EQ(estimate.status, Status::Estimated);
    EXPECT_LT(factor, 1 + estimate.sizeInterval) << spec;
    EXPECT_LT(factor, 1.5) << spec;
  }
  EXPECT_GT(estimateOf(data, "zstd:3", 32 * KiB, 64 * KiB).compressedBytes, copies.size() * 0.9);
}

TEST(Estimate, NarrowsAsItsExcerptGrows) {
  const DatasetPtr data = datasetOf(prose(1'500'000) + noise(500'000) + records(10'000));
  const Row exact = survey(data, "zlib:6")[0];
  double interval = HUGE_VAL;
  for (const uint64_t bytes : {8 * KiB, 128 * KiB, 512 * KiB}) {
    const Row estimate = estimateOf(data, "zlib:6", bytes);
    EXPECT_LT(factorBetween(estimate, exact), 1 + estimate.sizeInterval) << bytes;
    EXPECT_LT(estimate.sizeInterval, std::exchange(interval, estimate.sizeInterval));
  }
  EXPECT_LT(interval, 0.25);
}

TEST(Estimate, IsSavedWholeAndComparesWithinItsInterval) {
  const Scratch scratch;
  const DatasetPtr data = datasetOf(prose(1'000'000));
  const Row estimate = estimateOf(data, "zstd:3", 32 * KiB);
  const auto saved = readRunFile(scratch.write("run.json", toJsonText(packscope::Run{{estimate}}).json));
  EXPECT_EQ(saved.rows.at(0).status, Status::Estimated);
  EXPECT_EQ(saved.rows[0].excerptBytes, estimate.excerptBytes);
  EXPECT_DOUBLE_EQ(saved.rows[0].sizeInterval, estimate.sizeInterval);
  const Comparison comparison(saved, packscope::Run{survey(data, "zstd:3")});
  EXPECT_EQ(comparison.matches.at(0).change(Metric::Ratio).kind, Change::Kind::WithinNoise);
}

TEST(FirstPass, GivesEveryRowAPointBeforeAnyGrowsAndEndsWithExactSizes) {
  ScriptedPass script("xz:6,zlib:6,zstd:3", {50, 6, 1}, {.estimates = Estimates::First});
  const std::vector<FirstPass::Step> steps = script.play();
  for (size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(steps.at(i).row, 2 - i);
    EXPECT_THAT(steps[i].excerptBytes, AllOf(testing::Gt(0), testing::Le(2 * MiB)));
    EXPECT_EQ(script.rows[i]->status, Status::Provisional);
  }
}

TEST(FirstPass, SharpensFirstWhatCouldChangeTheAnswer) {
  ScriptedPass script("zstd:3,zlib:6,xz:1", {1, 5, 7}, {.estimates = Estimates::First});
  script.sizes = {50 * MiB, 60 * MiB, 40 * MiB};
  std::vector<size_t> exact;
  for (const FirstPass::Step& step : script.play()) {
    if (!step.excerptBytes) exact.push_back(step.row);
  }
  EXPECT_THAT(exact, ElementsAre(0, 2, 1));
}

TEST(FirstPass, StartsNothingThatCannotEndInTime) {
  ScriptedPass script("zstd:3,xz:6", {1, 50}, {.estimates = Estimates::First});
  script.play(Seconds(5));
  EXPECT_EQ(script.rows[0]->status, Status::Provisional);
  EXPECT_EQ(script.rows[1]->status, Status::Estimated);
}

TEST(FirstPass, LeavesAsAnEstimateOnlyWhatIsTooSlow) {
  ScriptedPass script("lz4,zlib:6,xz:6", {0.5, 20, 200}, {.estimates = Estimates::IfTooSlow});
  EXPECT_EQ(script.play().at(0).excerptBytes, 0);
  EXPECT_EQ(script.rows[1]->status, Status::Provisional);
  EXPECT_EQ(script.rows[2]->status, Status::Estimated);
  for (const FirstPass::Step& step : ScriptedPass("xz:6", {200}, {}).play()) EXPECT_EQ(step.excerptBytes, 0);
}
