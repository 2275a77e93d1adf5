#include "core/runs/run_file.h"
#include "tests/support/cli_test.h"

TEST_F(Cli, CompareFailsOnlyBeyondTheNoiseAndTheAllowance) {
  const DatasetPtr data = datasetOf(prose(1000));
  const auto save = [&](const std::string& name, const Row& row) {
    scratch.write(name, toJsonText({{row}}).json);
  };
  save("old.json", scriptedRow(data, "lz4", 500, {1, 1, 1}));
  save("slow.json", scriptedRow(data, "lz4", 500, {1.25, 1.25, 1.25}));
  save("noisy.json", scriptedRow(data, "lz4", 500, {0.5, 1.25, 2}));
  save("broken.json", {data, specs("lz4")[0], 0, Status::Failed, "crashed"});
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
