// From samples to figures, and what keeps samples clean.
#include "core/analysis/steadiness.h"

#include <thread>

#include "core/analysis/ranking.h"
#include "core/measuring/exclusive_timing.h"
#include "core/os/cgroup.h"
#include "core/os/scheduling.h"
#include "core/runs/comparison.h"
#include "core/runs/run_file.h"
#include "core/words/run_words.h"
#include "core/worker/worker.h"
#include "tests/support/core_test.h"

namespace {

constexpr Pace crowdedPace{calmPace.clockSeconds, 1.8};

// A copy of the scripted rows' data would take so long.
constexpr Pace copyingIn(double seconds) {
  return {calmPace.clockSeconds, 1, 0, false, seconds * yardstickCopyBytes / 1000};
}

Row rowTimedAt(const std::vector<std::pair<double, Pace>>& samples) {
  static const DatasetPtr data = datasetOf(prose(1000));
  Row row = scriptedRow(data, "lz4", 500, {1});
  row.samples = {};
  for (const auto& [seconds, pace] : samples)
    row.record({.timing = {seconds, seconds}, .chunks = {{500}}, .pace = pace, .calm = calmPace});
  return row;
}

Row rowTimedAt(double seconds, const Pace& pace) { return rowTimedAt({5, {seconds, pace}}); }

Change::Kind speedChange(const Row& before, const Row& after) {
  return Comparison({{before}}, {{after}}).matches.at(0).change(Metric::CompressSpeed).kind;
}

}  // namespace

TEST(Statistics, AnOutlierMovesNeitherMedianNorSpread) {
  const Estimate result = estimate({10, 11, 9, 10, 1000});
  EXPECT_DOUBLE_EQ(result.median, 10);
  EXPECT_DOUBLE_EQ(result.spread, 0.05);
}

TEST(Statistics, TheIntervalNarrowsWithMoreSamplesButNeverToNothing) {
  const auto intervalOf = [](const std::vector<double>& seconds) {
    return scriptedRow(datasetOf("x"), "lz4", 1, seconds).compressSeconds().interval;
  };
  EXPECT_GT(intervalOf({1}), 1);
  EXPECT_GT(intervalOf({0.9, 1, 1.1}), 2 * intervalOf({0.9, 1, 1.1, 0.9, 1, 1.1, 0.9, 1, 1.1, 0.9, 1, 1.1}));
  EXPECT_GT(intervalOf(std::vector(50, 1.0)), 0.01);
}

TEST(Statistics, OneSampleNeverWinsOnSpeed) {
  const DatasetPtr data = datasetOf(prose(1000));
  const Leaders fastest(
      resultsOf({scriptedRow(data, "lz4", 500, {0.7}), scriptedRow(data, "zstd", 500, {1, 1, 1})}),
      Metric::CompressSpeed);
  EXPECT_EQ(fastest.all.at(0).spec.text, "zstd");
  EXPECT_TRUE(Leaders({resultOf(scriptedRow(data, "lz4", 500, {0.7}))}, Metric::CompressSpeed).isEarly);
}

TEST(Steadiness, DisturbedSamplesAreSetAsideAndReportedOnce) {
  std::vector<std::pair<double, Pace>> samples(6, {2, crowdedPace});
  EXPECT_GT(rowTimedAt(samples).compressSeconds().interval, 0.5);
  samples.insert(samples.end(), 3, {1, calmPace});
  const Row row = rowTimedAt(samples);
  EXPECT_EQ(row.compressSeconds().median, 1);
  EXPECT_LT(row.compressSeconds().interval, 0.1);
  EXPECT_THAT(describe(Steadiness({row})), AllOf(HasSubstr("67% of 9 samples"), HasSubstr("would help")));
  EXPECT_EQ(describe(Steadiness({rowTimedAt(1, calmPace)})), "The machine was steady.");
}

TEST(Steadiness, FewDisturbedSamplesThatAllHitOneRowAreToldAsThatRow) {
  std::vector<Row> rows(9, rowTimedAt(1, calmPace));
  rows.push_back(rowTimedAt(2, crowdedPace));
  EXPECT_THAT(describe(Steadiness(rows)),
              AllOf(testing::StartsWith("Other work disturbed the timing of 1 row. "), Not(HasSubstr("%"))));
}

TEST(Steadiness, ASlowerMachineIsNoSlowerCodec) {
  const Row before = rowTimedAt(1, calmPace);
  EXPECT_EQ(speedChange(before, rowTimedAt(1.2, calmPace)), Change::Kind::Worse);
  EXPECT_EQ(speedChange(before, rowTimedAt(1.2, {1.2 * calmPace.clockSeconds, 1})),
            Change::Kind::WithinNoise);
  EXPECT_EQ(speedChange(before, rowTimedAt(1.6, crowdedPace)), Change::Kind::WithinNoise);
  EXPECT_EQ(speedChange(before, rowTimedAt(1.01, {1.2 * calmPace.clockSeconds, 1})), Change::Kind::Better);
}

TEST(Steadiness, SlowerMemoryExcusesOnlyTheCodecsThatWaitForIt) {
  EXPECT_EQ(speedChange(rowTimedAt(1, copyingIn(1)), rowTimedAt(1.28, copyingIn(1.28))),
            Change::Kind::WithinNoise);
  EXPECT_EQ(speedChange(rowTimedAt(1, copyingIn(1)), rowTimedAt(1.28, copyingIn(1))), Change::Kind::Worse);

  Row before = rowTimedAt(100, copyingIn(1));
  Row after = rowTimedAt(128, copyingIn(1.28));
  EXPECT_EQ(speedChange(before, after), Change::Kind::Worse);
  before.peakMemoryBytes = after.peakMemoryBytes = 16 * MiB;
  EXPECT_EQ(speedChange(before, after), Change::Kind::WithinNoise);
}

TEST(Steadiness, MemoryThatMovesWidensIntervalsAndIsReported) {
  const auto besideMovingMemory = [](double seconds) {
    return rowTimedAt({{seconds, copyingIn(1)}, {seconds, copyingIn(1.4)}, {seconds, copyingIn(2)}});
  };
  EXPECT_GT(besideMovingMemory(1).compressSeconds().interval, 0.3);
  EXPECT_LT(besideMovingMemory(100).compressSeconds().interval, 0.1);
  EXPECT_THAT(describe(Steadiness({besideMovingMemory(1)})), HasSubstr("memory speed moved by"));
}

TEST(Steadiness, EverySampleHasItsYardsticksAndIsSavedWithThem) {
  Row row = survey(datasetOf(prose(1000)), "lz4").at(0);
  row.record(Worker().run(nextJobOf(row), *row.dataset, {Seconds(600)}, {}));
  const double copySeconds = row.samples.counted.at(0).pace.copySeconds;
  EXPECT_GT(copySeconds, 0);
  const Scratch scratch;
  const packscope::Run saved = readRunFile(scratch.write("run.json", toJsonText({{row}}).json));
  EXPECT_NEAR(saved.rows.at(0).samples.medianCopySeconds(), copySeconds, copySeconds / 100);
}

TEST(Steadiness, OnlyRowsThatAreOkInBothRunsGetAVerdictOnSpeed) {
  const Row ok = rowTimedAt(1, calmPace);
  const Row quick = rowTimedAt({2, {0.5, calmPace}});
  EXPECT_EQ(speedChange(ok, quick), Change::Kind::TooFewSamples);
  EXPECT_EQ(speedChange(quick, ok), Change::Kind::TooFewSamples);
  EXPECT_THAT(summaryOf(Comparison({{quick}}, {{ok}}), usuallyCompared),
              HasSubstr("0 better, 0 worse, 1 the same or within noise, 2 with too few samples"));
  EXPECT_EQ(Comparison({{quick}}, {{ok}}).countFailures({}), 0);
}

TEST(Steadiness, SamplesBesideAnotherPackscopeMakeNoRowOk) {
  Pace beside = calmPace;
  beside.isBesidePackscope = true;
  EXPECT_EQ(rowTimedAt(1, beside).status, Status::Provisional);
}

TEST(ExclusiveTiming, AnotherPackscopeIsWaitedForOrOwnedUpTo) {
  ExclusiveTiming impatient(Seconds(0.01), {});
  {
    TimingLock other;
    ASSERT_TRUE(other.takeTurn(Clock::now(), {}));
    EXPECT_FALSE(impatient.run([] {}));
    other.endTurn();
    other.startSurvey(Clock::now(), {});
    EXPECT_FALSE(impatient.run([] {}));
  }
  ExclusiveTiming(Seconds(60), {}).run([] { EXPECT_FALSE(TimingLock().takeTurn(Clock::now(), {})); });
  EXPECT_TRUE(TimingLock().takeTurn(Clock::now(), {}));
}

TEST(ExclusiveTiming, OurOwnThreadsCountAsCompany) {
  ExclusiveTiming exclusive(Seconds(60), {});
  EXPECT_TRUE(exclusive.run([] { std::this_thread::sleep_for(Seconds(0.02)); }));
  EXPECT_FALSE(exclusive.run([] {
    std::jthread([] {
      while (threadTime() < Seconds(0.2)) continue;
    });
  }));
}

TEST(Cgroup, TheTightestLimitOfEitherVersionCounts) {
  const Scratch root;
  EXPECT_FALSE(readCgroupLimits(root.path()).cores);
  root.write("proc/self/cgroup", "0::/slurm/job\n");
  root.write("sys/fs/cgroup/slurm/cpu.max", "150000 100000\n");
  root.write("sys/fs/cgroup/slurm/memory.max", "max\n");
  root.write("sys/fs/cgroup/slurm/job/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/slurm/job/memory.max", "1000000\n");
  EXPECT_EQ(readCgroupLimits(root.path()).cores, 1.5);
  EXPECT_EQ(readCgroupLimits(root.path()).memoryBytes, 1'000'000);

  root.write("proc/self/cgroup", "4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000\n");
  EXPECT_EQ(readCgroupLimits(root.path()).cores, 0.5);
  EXPECT_EQ(readCgroupLimits(root.path()).memoryBytes, 2000);
}
