#include "core/analysis/batch_sweep.h"
#include "core/datasets/loader.h"
#include "core/words/batch_words.h"
#include "tests/support/cli_test.h"

namespace {

// 100 lines of 10 bytes.
DatasetPtr linesInBatchesOf(uint64_t lines) {
  std::string text;
  for (int i = 0; i < 100; ++i) text += "123456789\n";
  const Scratch scratch;
  return std::make_shared<const Dataset>(
      loadDataset(scratch.write("log", text), {.cuttings = {{.linesPerMessage = lines}}}));
}

Result batchedResult(uint64_t lines, const char* spec, uint64_t compressedBytes, double seconds) {
  const Estimate time{seconds};
  return {{linesInBatchesOf(lines), specs(spec)[0]}, Status::Ok, 1000, compressedBytes, time, time};
}

}  // namespace

TEST(Batches, TheFirstLineWaitsForTheOthersAndForAFullBatchToBeCompressed) {
  const BatchDelay alone(batchedResult(1, "lz4", 900, 0.1), 100);
  EXPECT_NEAR(alone.seconds().median, 0.001, 1e-12);
  EXPECT_NEAR(alone.load, 0.1, 1e-12);

  Result batched = batchedResult(40, "lz4", 500, 0.1);  // Two full batches, and half of one.
  EXPECT_NEAR(BatchDelay(batched, 100).seconds().median, 0.39 + 0.04, 1e-12);
  EXPECT_FALSE(BatchDelay(batched, 1001).keepsUp());

  batched.contexts = 2;
  batched.compressSeconds = {0.05};
  EXPECT_NEAR(BatchDelay(batched, 100).seconds().median, 0.39 + 0.04, 1e-12);
  EXPECT_TRUE(BatchDelay(batched, 1001).keepsUp());
}

TEST(Batches, TheVerdictNamesOnlyWhatKeepsUp) {
  const std::vector results{batchedResult(1, "lz4", 800, 0.01), batchedResult(10, "lz4", 210, 0.01),
                            batchedResult(50, "lz4", 200, 0.01), batchedResult(50, "xz", 100, 0.5),
                            batchedResult(50, "memcpy", 1000, 1e-6)};
  EXPECT_EQ(
      verdictOn(BatchSweep(results, 1000)),
      "At 1,000 lines a second, to send few bytes, use lz4 in batches of 10 lines: a ratio of 4.76, and a "
      "line "
      "waits up to 10.0 ms to be sent. The best ratio, 5.00, takes lz4 in batches of 50 lines and a wait of "
      "54.0 ms. Line by line, the best is 1.25 with lz4.");
  EXPECT_THAT(verdictOn(BatchSweep(results, 0.5)),
              HasSubstr("0.5 lines a second, to send few bytes, use xz"));
  EXPECT_THAT(verdictOn(BatchSweep(results, 1e6)), HasSubstr("none of these codecs keeps up"));
}

TEST(Batches, TheSweepHasTheUsersOwnSizeAndAtLeastTwoBatchesOfEachOther) {
  EXPECT_THAT(distinct(batchesToSweep(*linesInBatchesOf(10)), &Cutting::linesPerMessage),
              ElementsAre(1, 4, 10, 16));
}

TEST_F(Cli, BatchRepeatsAndShowsTheRatioAgainstTheDelay) {
  scratch.write("log", records(600));
  const std::string bench = "bench log -c zstd:1 --time 0 ";
  const Finished swept =
      run(bench + "--batch 100 --batch 1 --batch 10 --lines-per-second 2 --csv rows --json run.json");
  EXPECT_THAT(swept.output, AllOf(HasSubstr("log in batches\nspec    1 line: ratio"),
                                  HasSubstr("At 2 lines a second, to send few bytes, use")));
  std::map<std::string, CsvRow> rows;
  for (const CsvRow& row : parseCsv(contentOf(scratch.path("rows"))))
    rows.try_emplace(row.at("cutting"), row);
  ASSERT_EQ(rows.size(), 3);
  EXPECT_GE(std::stod(rows["100 lines"]["delay_seconds"]), 49.5);
  EXPECT_EQ(rows["10 lines"]["compressed_bytes"],
            parseCsv(run(bench + "--batch 10 --csv -").output).at(0).at("compressed_bytes"));
  EXPECT_THAT(run("repeat run.json").output, HasSubstr("At 2 lines a second"));

  const std::vector<CsvRow> both = parseCsv(run(bench + "--records lines --batch 10 --csv -").output);
  EXPECT_THAT(distinct(both, [](const CsvRow& row) { return row.at("cutting"); }), ElementsAre("10 lines"));
  for (const char* wrong : {"--batch 4 --lines-per-second 0", "--batch 4 --lines-per-second nan",
                            "--lines-per-second 5", "--batch 4 --batch 8 --chunk 4x4"})
    EXPECT_EQ(run(bench + wrong).status, 2) << wrong;
}
