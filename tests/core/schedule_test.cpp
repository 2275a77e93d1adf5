#include "core/measuring/schedule.h"

#include "core/worker/pass_timer.h"
#include "tests/support/core_test.h"

namespace {

struct ScriptedClock {
  static inline Seconds time{0};
  static Seconds now() { return time; }
};

struct LosesNothing {
  static double share() { return 0; }
};

Row surveyed(std::string_view spec, uint64_t compressedBytes, double seconds) {
  static const DatasetPtr dataset = datasetOf(prose(1000));
  Row row{dataset, specs(spec)[0]};
  row.record({.timing = {seconds, 0.1}, .chunks = {{compressedBytes}}});
  return row;
}

// Plays the schedule against rows that always take as long as their survey did.
std::vector<size_t> play(std::vector<Row>& rows, Seconds budget, const Pace& pace = calmPace) {
  std::vector<size_t> order;
  std::vector<RowPtr> seen;
  for (const Row& row : rows) seen.emplace_back(RowPtr(), &row);
  RefineSchedule schedule(seen, budget);
  for (Seconds spent{0}; const auto turn = schedule.next(spent);) {
    Row& row = rows[turn->row];
    row.record({.timing = row.survey, .chunks = {{row.compressedBytes}}, .pace = pace, .calm = calmPace});
    spent += Seconds(row.survey.compress + row.survey.decompress);
    order.push_back(turn->row);
  }
  return order;
}

}  // namespace

TEST(Schedule, RoundsInterleaveFrontierFirstAndEndOnceSteady) {
  std::vector<Row> rows{surveyed("zlib", 600, 2), surveyed("zstd", 500, 1)};
  const std::vector<size_t> order = play(rows, Seconds(1000));
  EXPECT_LT(order.size(), 20);
  for (size_t i = 0; i < order.size(); ++i) EXPECT_EQ(order[i], 1 - i % 2);
  EXPECT_EQ(rows[0].status, Status::Ok);
}

TEST(Schedule, ARowThatCannotBecomeOkGetsNoneOfTheBudget) {
  std::vector<Row> rows{surveyed("xz", 400, 4), surveyed("zstd", 500, 1)};
  EXPECT_THAT(play(rows, Seconds(10)), testing::Each(1));
  EXPECT_EQ(rows[1].status, Status::Ok);
  EXPECT_EQ(rows[0].status, Status::Provisional);
}

TEST(Schedule, NoisyRowsGetMoreSamples) {
  const DatasetPtr data = datasetOf("x");
  EXPECT_TRUE(isSteady(scriptedRow(data, "lz4", 1, {1, 1.001, 1.002, 1, 1.001, 1.002, 1, 1}).samples, 1));
  EXPECT_FALSE(isSteady(scriptedRow(data, "lz4", 1, {1, 1.1, 1.2, 1, 1.1, 1.2, 1, 1.1}).samples, 1));
}

TEST(Schedule, SteadyRowsGoOnUntilTheirSamplesAreSpreadOverTime) {
  std::vector<Row> rows{surveyed("zstd", 500, 0.25)};
  EXPECT_EQ(play(rows, Seconds(1000)).size(), 15);
}

TEST(Schedule, TheUsualBudgetIsNotSpentOnACalmMachine) {
  const auto samplesWithin = [](Seconds budget, const Pace& pace) {
    std::vector<Row> rows{surveyed("zstd", 500, 0.1)};
    return play(rows, budget, pace).size();
  };
  EXPECT_NEAR(samplesWithin(Seconds(10), calmPace), 10, 1);
  EXPECT_GE(samplesWithin(Seconds(11), calmPace), 25);
  EXPECT_GE(samplesWithin(Seconds(10), {calmPace.clockSeconds, 1.8}), 40);
}

TEST(Schedule, ABriefRunGoesOnForAQuickRowThatScattersButNotForASlowOne) {
  const DatasetPtr data = datasetOf("x");
  const auto wantsMore = [&](double seconds) {
    const std::vector<RowPtr> rows{std::make_shared<const Row>(
        scriptedRow(data, "xz", 1, {seconds, 1.2 * seconds, 1.4 * seconds}, 0.01))};
    RefineSchedule schedule(rows, Seconds(10));
    return schedule.next(Seconds(3)).has_value();
  };
  EXPECT_TRUE(wantsMore(0.05));
  EXPECT_FALSE(wantsMore(0.3));
}

TEST(PassTimer, AShortPassIsWarmedUpAndBatchedWithItsCallsInTurn) {
  std::vector<size_t> calls;
  std::vector<float> parts(2);
  const auto call = [&](size_t i) {
    ScriptedClock::time += Seconds(calls.empty() ? 0.01 : 0.001 * static_cast<double>(i + 1));
    calls.push_back(i);
  };
  const PassTime pass = timePass<ScriptedClock, LosesNothing>(refineRule, parts, call,
                                                              [] { ScriptedClock::time += Seconds(5); });
  EXPECT_NEAR(pass.seconds, 0.003, 1e-9);
  EXPECT_NEAR(parts[0], 0.001, 1e-6);
  for (size_t i = 0; i < calls.size(); ++i) EXPECT_EQ(calls[i], i % 2);
}

TEST(PassTimer, ALongPassRunsOnce) {
  std::vector<float> parts(1);
  const Seconds start = ScriptedClock::time;
  const PassTime pass = timePass<ScriptedClock, LosesNothing>(
      refineRule, parts, [](size_t) { ScriptedClock::time += Seconds(2); }, [] {});
  EXPECT_NEAR(pass.seconds, 2, 1e-9);
  EXPECT_NEAR((ScriptedClock::time - start).count(), 2, 1e-9);
}
