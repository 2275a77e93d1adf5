#include "core/analysis/thread_sweep.h"
#include "core/measuring/engine.h"
#include "core/transfer/study.h"
#include "core/words/analysis_words.h"
#include "core/words/transfer_words.h"
#include "tests/support/core_test.h"

namespace {

// A thousand chunks that shrink to nothing.
Row timedOn(const DatasetPtr& data, unsigned contexts, double seconds) {
  Row row = scriptedRow(data, "lz4", 1000, {seconds, seconds, seconds}, 1e-6);
  row.chunkBytes = data->measuredBytes / 1000;
  row.chunks = std::make_shared<const std::vector<ChunkCost>>(1000, ChunkCost{1, 1, 1});
  row.contexts = row.contextsAtOnce = contexts;
  return row;
}

}  // namespace

TEST(Threads, ContextsShareTheChunksAndEachIsVerified) {
  const DatasetPtr data = datasetOf(prose(300'000));
  const std::vector<Row> rows =
      measure(planThreads(planRows({data}, specs("zstd,dict+lz4,stream+zlib"), 4 * KiB), {1, 3}),
              {.refineBudget = Seconds(0)});
  for (const Row& row : rows) ASSERT_TRUE(isMeasured(row.status)) << row.problem;
  EXPECT_EQ(rows[3].compressedBytes, rows[0].compressedBytes);
  EXPECT_EQ(rows[4].compressedBytes, rows[1].compressedBytes);
  EXPECT_GT(rows[5].compressedBytes, rows[2].compressedBytes);  // Three streams each start from nothing.
}

TEST(Threads, ARowSaysIfSomeHadNoWork) {
  const DatasetPtr data = datasetOf(prose(9000));
  EXPECT_EQ(
      resultOf(measure({{data, specs("lz4")[0], 0, 4}}, {.refineBudget = Seconds(0)})[0]).caveats.onlyAtOnce,
      1);
  for (const Row& row : survey(data, "zstd:threads=2,xz:0:threads=2"))
    EXPECT_THAT(row.problem, HasSubstr("no work"));
}

TEST(Threads, ACodecsOwnAreGivenWorkInAMessageSmallerThanItsUsualJob) {
  // Each thread starts from nothing, which shows in the size.
  const std::vector<Row> rows =
      survey(datasetOf(noise(600'000) + noise(600'000)), "zstd:19,zstd:19:threads=2,xz:1,xz:1:threads=2");
  EXPECT_GT(rows[1].compressedBytes, rows[0].compressedBytes * 1.1);
  EXPECT_GT(rows[3].compressedBytes, rows[2].compressedBytes * 1.1);
}

TEST(Threads, TheModelUsesMeasuredScalingAndSaysWhereItEnds) {
  const DatasetPtr data = datasetOf(prose(100'000));
  const std::vector<Row> rows{timedOn(data, 1, 1), timedOn(data, 4, 0.5)};
  const auto studyOn = [&](unsigned threads) {
    return Study(data, 100, rows, {.link = customLink(1e9, 0), .bus = findBus("none"), .threads = threads});
  };
  for (const auto& [threads, seconds] : {std::pair{1U, 1.0}, {2U, 1.333 / 2}, {4U, 0.5}, {8U, 0.25}}) {
    const Study study = studyOn(threads);
    ASSERT_EQ(study.lanes.size(), 2);
    EXPECT_NEAR(study.lanes[1].seconds.median, seconds, 0.005);
    EXPECT_EQ(study.lanes[1].extrapolatesTo(threads), threads == 8);
  }
  EXPECT_THAT(verdictOn(studyOn(8)), HasSubstr("extrapolates from 4 threads to 8"));
  EXPECT_THAT(verdictOn(ThreadSweep(resultsOf(rows)).gain(Metric::CompressSpeed).value()),
              AllOf(HasSubstr("On 4 threads"), HasSubstr("2.0 times")));
  EXPECT_THAT(threadCountsFor(12), ElementsAre(1, 2, 4, 8, 12));
}
