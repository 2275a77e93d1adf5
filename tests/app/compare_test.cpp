#include "core/runs/run_file.h"
#include "tests/support/cli_test.h"

TEST_F(Cli, CompareFailsOnlyBeyondTheNoiseAndTheErrorBoundChecker) {
  const DatasetPtr data = datasetOf(prose(1000));
  const auto save = [&](const std::string& name, const Row& row) {
    scratch.write(name, toJsonText({{row}}).json);
  };
  save("old.json", scriptedRow(data, "lz4", 500, {1, 1, 1}));
  save("slow.json", scriptedRow(data, "lz4", 500, {1.25, 1.25, 1.25}));
  save("noisy.json", scriptedRow(data, "lz4", 500, {0.5, 1.25, 2}));
  save("broken.json", {{data, specs("lz4")[0]}, Status::Failed, "crashed"});
  save("other.json", scriptedRow(datasetOf(noise(1000)), "lz4", 500, {1, 1, 1}));

  EXPECT_THAT(parseCsv(run("compare old.json slow.json --csv -").output).at(1),
              testing::IsSupersetOf(
                  CsvRow{{"metric", "compress_mb_s"}, {"change_pct", "-20.00"}, {"verdict", "worse"}}));
  for (const auto& [rest, status] : {std::pair{"slow.json", 0},
                                     {"slow.json --fail-over 5%", 1},
                                     {"slow.json --fail-over 25%", 0},
                                     {"noisy.json --fail-over 5%", 0},
                                     {"broken.json --fail-over 5%", 1},
                                     {"slow.json --fail-over 0.05", 2},
                                     {"gone.json", 1}}) {
    EXPECT_EQ(run(std::string("compare old.json ") + rest).status, status) << rest;
  }
  EXPECT_THAT(run("compare old.json other.json").errors, HasSubstr("hashes of data differ"));
}

TEST_F(Cli, CompareNamesWhatIsAbsentAndWatchesWhatItIsTold) {
  const DatasetPtr data = datasetOf(prose(1000));
  const auto row = [&](const char* spec, double seconds) {
    return scriptedRow(data, spec, 500, {seconds, seconds, seconds});
  };
  const auto save = [&](const std::string& name, const std::vector<Row>& rows) {
    scratch.write(name, toJsonText({rows}).json);
  };
  save("old.json", {row("lz4", 1), row("zstd", 1), row("memcpy", 1)});
  Row hungry = row("lz4", 1);
  hungry.peakMemoryBytes = 210'000'000;
  CodecInfo newer = *hungry.spec.codec;
  newer.version = "99";
  hungry.spec.codec = std::make_shared<const CodecInfo>(newer);
  save("hungry.json", {hungry});
  save("slow.json", {row("lz4", 2), row("zstd", 1)});
  for (const auto& [name, seconds] : {std::pair{"surveyed.json", 2}, {"crawling.json", 9}}) {
    Row surveyed = row("lz4", seconds);
    surveyed.samples = {};
    surveyed.status = Status::Provisional;
    save(name, {surveyed});
  }
  save("broken.json", {row("lz4", 1), row("zstd", 1), {{data, specs("xz")[0]}, Status::Failed, "crashed"}});
  save("copy.json", {row("memcpy", 1)});

  const Finished compared = run("compare old.json hungry.json --csv -");
  EXPECT_EQ(parseCsv(compared.output).at(3).at("verdict"), "absent");
  EXPECT_THAT(compared.errors, AllOf(HasSubstr("2 rows are absent"), HasSubstr("to 99")));
  for (const auto& [rest, status] : {std::pair{"hungry.json --fail-over 5%", 1},
                                     {"hungry.json --fail-on ratio", 1},
                                     {"hungry.json --fail-over 5% --allow-absent", 0},
                                     {"hungry.json --fail-on memory --allow-absent", 1},
                                     {"broken.json --fail-over 5%", 1},
                                     {"hungry.json --fail-on absent", 1},
                                     {"slow.json --fail-on ratio,absent", 0},
                                     {"slow.json --fail-on compress", 1},
                                     {"surveyed.json --fail-over 5% --allow-absent", 0},
                                     {"crawling.json --fail-over 5% --allow-absent", 1},
                                     {"copy.json --fail-over 5%", 1},
                                     {"slow.json --fail-on speed", 2}}) {
    EXPECT_EQ(run(std::string("compare old.json ") + rest).status, status) << rest;
  }
}

TEST_F(Cli, ABaselineGivesEachRowItsSpeedFromPairs) {
  const Finished finished = run("bench text -c xz:1 --baseline lz4 --time 1s --json run.json --csv -");
  const std::vector<CsvRow> rows = parseCsv(finished.output);
  ASSERT_EQ(rows.size(), 3) << finished.errors;
  EXPECT_EQ(rows[0].at("compress_vs_baseline"), "1");
  EXPECT_LT(std::stod(rows[1].at("compress_vs_baseline")), 0.5);
  EXPECT_EQ(readRunFile(scratch.path("run.json")).rows.at(1).baseline, "lz4");
  EXPECT_EQ(run("bench text --baseline zstd:1..2").status, 2);
}
