#include "core/analysis/chunk_sweep.h"
#include "core/analysis/heat_map.h"
#include "core/words/analysis_words.h"
#include "tests/support/core_test.h"

TEST(HeatMap, EachCodecStandsAtItsBestLevelAndTiesWinTogether) {
  const DatasetPtr a = datasetOf(prose(1000), "a");
  const DatasetPtr b = datasetOf(noise(1000), "b");
  const std::vector<Result> results = resultsOf({scriptedRow(a, "lz4", 500, {1, 1, 1}),
                                                 scriptedRow(a, "zstd:1", 400, {2, 2, 2}),
                                                 scriptedRow(a, "zstd:9", 250, {9, 9, 9}),
                                                 scriptedRow(a, "memcpy", 1000, {0.1, 0.1, 0.1}),
                                                 scriptedRow(b, "lz4", 1000, {4, 4, 4}),
                                                 scriptedRow(b, "zstd:1", 1000, {1, 1, 1}),
                                                 {{b, specs("zstd:9")[0]}, Status::Failed}});
  const HeatMap ratios(results, Metric::Ratio, true);
  ASSERT_EQ(ratios.lines.size(), 2);
  EXPECT_EQ(ratios.lines[0].entries[0]->result.spec.text, "zstd:9");
  EXPECT_DOUBLE_EQ(ratios.lines[1].entries[0]->shareOfBest, 0.5);
  EXPECT_EQ(verdictOn(ratios), "Ratio: zstd is best on 2 of 2 datasets, lz4 on 1. A tie counts for each.");

  const HeatMap speeds(results, Metric::CompressSpeed, false);
  EXPECT_EQ(verdictOn(speeds), "Compression speed: zstd 1 is best on 1 of 2 datasets, lz4 on 1.");
  EXPECT_EQ(figureOf(speeds, *speeds.lines.back().entries[1]), "failed");
}

TEST(ChunkSweep, SmallChunksAreHeldAgainstWholeMessages) {
  const DatasetPtr data = datasetOf(prose(40'000));
  EXPECT_THAT(chunkSizesFor(*data), ElementsAre(256, KiB, 4 * KiB, 16 * KiB, 0));
  EXPECT_THAT(textsOf(oneLevelEach(specs("zstd:1,zstd:4,zstd:19,lz4,shuffle4+lz4"))),
              ElementsAre("zstd:4", "lz4", "shuffle4+lz4"));

  std::vector<Row> rows{scriptedRow(data, "lz4", 10'000, {1}), scriptedRow(data, "lz4", 20'000, {4}),
                        scriptedRow(data, "zstd", 4000, {3}), scriptedRow(data, "zstd", 5000, {12})};
  rows[1].chunkBytes = rows[3].chunkBytes = 4 * KiB;
  EXPECT_EQ(verdictOn(ChunkSweep(*data, resultsOf(rows)).costOfSmallChunks(Metric::CompressSpeed).value()),
            "Against whole messages, 4 KiB chunks keep 50 to 80% of the ratio and 25% of the compression "
            "speed (provisional).");
  EXPECT_FALSE(ChunkSweep(*data, resultsOf({rows[0]})).costOfSmallChunks(Metric::CompressSpeed));
}

TEST(ChunkSweep, ASlowCodecIsSparedVeryManyChunks) {
  const DatasetPtr data = datasetOf(prose(MiB));
  EXPECT_EQ(planChunkSweep(data, specs("lz4")).at(0).chunkBytes, 256);
  EXPECT_EQ(planChunkSweep(data, specs("xz:6")).at(0).chunkBytes, KiB);
}
