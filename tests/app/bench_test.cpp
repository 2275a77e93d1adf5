#include "core/runs/run_source.h"
#include "tests/support/cli_test.h"

TEST_F(Cli, BenchKeepsItsColumns) {
  const Finished finished = run("bench text -c lz4,zstd:-1 --chunk 4KiB --time 0 --csv - --json run.json");
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.errors, "");
  EXPECT_THAT(
      finished.output,
      testing::StartsWith("dataset,spec,codec,level,library_version,chunk_bytes,threads,original_bytes,"
                          "compressed_bytes,ratio,"
                          "compress_mb_s,compress_spread_pct,decompress_mb_s,decompress_spread_pct,samples,"
                          "peak_memory_bytes,pareto,status,note"));
  const std::vector<CsvRow> rows = parseCsv(finished.output);
  ASSERT_EQ(rows.size(), 3);
  EXPECT_THAT(rows[1], testing::IsSupersetOf(CsvRow{{"dataset", "text"},
                                                    {"spec", "zstd:-1"},
                                                    {"level", "-1"},
                                                    {"chunk_bytes", "4096"},
                                                    {"original_bytes", "50000"},
                                                    {"status", "provisional"}}));
  EXPECT_EQ(rows[2].at("spec"), "memcpy");
  EXPECT_EQ(loadRun(scratch.path("run.json")).rows.size(), 3);
}

TEST_F(Cli, TheOtherInputsStillRun) {
  scratch.write("nil", "");
  const Finished finished = run("bench nil gone text -c lz4 --time 0 --csv -");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.errors, AllOf(HasSubstr("nil is empty"), HasSubstr("gone")));
  EXPECT_EQ(parseCsv(finished.output).size(), 2);
}

TEST_F(Cli, AWrongCallGivesStatus2) {
  for (const char* call : {"", "bench", "frob", "bench text -c zstd:99", "bench text --chunk 64K",
                           "bench text --jobs 0", "bench text --nope"}) {
    const Finished finished = run(call);
    EXPECT_EQ(finished.status, 2) << call;
    EXPECT_NE(finished.errors, "") << call;
  }
}

TEST_F(Cli, ASampleSaysSo) {
  const CsvRow row = parseCsv(run("bench text -c lz4 --sample 16KiB --time 0 --csv -").output).at(0);
  EXPECT_EQ(row.at("original_bytes"), "16384");
  EXPECT_THAT(row.at("note"), HasSubstr("sample"));
}

TEST_F(Cli, AnExportThatFailsHalfwayLeavesTheOldFileWhole) {
  scratch.write("tiny", "x");
  scratch.write("old.csv", "old");
  const Finished finished = runCommand(
      "ulimit -f 1; packscope-cli bench tiny -c zstd:1..9 --time 0 --csv old.csv >/dev/null", scratch);
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.errors, HasSubstr("cannot write old.csv"));
  EXPECT_EQ(contentOf(scratch.path("old.csv")), "old");
}

TEST_F(Cli, ListsCodecsAndDatasets) {
  EXPECT_THAT(parseCsv(run("codecs --csv -").output),
              testing::Contains(testing::IsSupersetOf(
                  CsvRow{{"codec", "xz"}, {"library", "liblzma"}, {"available", "true"}})));
  EXPECT_THAT(run("datasets").output, HasSubstr("cnn-training"));
  EXPECT_THAT(run("bench --help").output, HasSubstr("Examples:"));
}

TEST_F(Cli, WithinEstimatesWhatIsNotThroughAndResumingGoesOn) {
  scratch.write("large", records(300'000));
  const Finished finished = run("bench large -c lz4,brotli:11 --within 3s --time 0 --csv - --json run.json");
  EXPECT_EQ(finished.status, 0);
  const std::vector<CsvRow> rows = parseCsv(finished.output);
  EXPECT_THAT(rows.at(0),
              testing::IsSupersetOf(CsvRow{{"status", "provisional"}, {"ratio_interval_pct", ""}}));
  EXPECT_THAT(rows.at(1), testing::IsSupersetOf(CsvRow{{"status", "estimated"}, {"peak_memory_bytes", ""}}));
  EXPECT_EQ(rows[1].at("original_bytes"), rows[0].at("original_bytes"));
  EXPECT_GT(std::stod(rows[1].at("ratio_interval_pct")), 0);
  const Finished resumed =
      run("bench large -c brotli:11 --timeout 0.5s --time 0 --csv - --json run.json --resume");
  EXPECT_THAT(parseCsv(resumed.output).at(0).at("note"), HasSubstr("longer than the time limit"));
}

TEST_F(Cli, ADefaultCodecThatIsTooSlowIsAnEstimate) {
  scratch.write("large", noise(12'000'000));
  const Finished finished = run("bench large --timeout 1s --time 0");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.output, AllOf(HasSubstr("≈"), HasSubstr("longer than the time limit of 1")));
}
