#include "tests/support/contents_test.h"

namespace {

class ErrorOption : public Cli {
 protected:
  ErrorOption() {
    std::vector<float> values(40'000);
    for (size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<float>(i) / 77);
    scratch.write("field.raw", packed(values));
    scratch.write("field.npy", npy("'<f4'", "(200, 200)", packed(values)));
    scratch.write("ids.npy", npy("'<i4'", "(999,)", counting<int32_t>(999)));
  }

  static std::vector<std::string> keysOf(const Finished& finished) {
    EXPECT_EQ(finished.status, 0) << finished.errors;
    return distinct(parseCsv(finished.output),
                    [](const CsvRow& row) { return row.at("spec") + '|' + row.at("error_bound"); });
  }
};

}  // namespace

TEST_F(ErrorOption, AddsALossyRowBesideTheLosslessOne) {
  const Finished finished = run(
      "bench field.npy -c lz4,tensor:2,round+zstd --error 1% --error 1e-3 --time 0 --csv - --json a.json");
  EXPECT_THAT(keysOf(finished), ElementsAre("lz4|", "tensor:2|", "tensor:2|1%", "tensor:2|0.001", "zstd|",
                                            "round+zstd|1%", "round+zstd|0.001", "memcpy|"));
  const std::vector<CsvRow> rows = parseCsv(finished.output);
  EXPECT_EQ(rows[1].at("max_error") + rows[1].at("psnr_db"), "");
  EXPECT_LE(std::stod(rows[3].at("max_error")), 0.001);
  EXPECT_GT(std::stod(rows[3].at("psnr_db")), 66);
  EXPECT_GT(std::stod(rows[3].at("ratio")), 2 * std::stod(rows[1].at("ratio")));
  EXPECT_THAT(keysOf(run("compare a.json a.json --csv -")), testing::Contains("tensor:2|1%"));
  EXPECT_THAT(run("bench field.npy -c tensor:2 --error 1% --time 0").output,
              AllOf(HasSubstr("field.npy, lossy within 1% of the range"), HasSubstr("tensor:2 ±1%"),
                    HasSubstr("max error")));
}

TEST_F(ErrorOption, OpensFilesAndSaysWhereItAddsNothing) {
  scratch.write("field.bin", contentOf(scratch.path("field.npy")));
  for (const char* input : {"field.bin", "field.raw --type float32"}) {
    EXPECT_THAT(keysOf(run(fmt::format("bench {} -c tensor:2 --error 1% --time 0 --csv -", input))),
                testing::Contains("tensor:2|1%"));
  }
  const Finished integers = run("bench ids.npy -c tensor:2,round+lz4 --error 1% --time 0 --csv -");
  EXPECT_THAT(keysOf(integers), ElementsAre("tensor:2|", "lz4|", "memcpy|"));
  EXPECT_THAT(integers.errors, AllOf(HasSubstr("no floats in ids.npy"), Not(HasSubstr("--type"))));
  EXPECT_THAT(run("bench field.raw -c tensor:2 --error 1% --time 0").errors, HasSubstr("--type float32"));
  EXPECT_THAT(run("bench field.npy -c tensor --error 1% --time 0").errors,
              HasSubstr("none of these specs takes a bound"));
}

TEST_F(ErrorOption, AWrongCallRunsNothing) {
  for (const auto& [arguments, words] : {std::pair{"bench field.npy -c round+zstd", "--error"},
                                         {"recommend field.npy --link 1gbe -c round+zstd", "--error"},
                                         {"bench field.npy --error 0", "above 0"},
                                         {"bench field.npy --error 1% --baseline round+lz4", "lossless"},
                                         {"send field.npy --to 127.0.0.1:1 --error 1%", "lossless only"}}) {
    const Finished finished = run(arguments);
    EXPECT_EQ(finished.status, 2) << arguments;
    EXPECT_THAT(finished.errors, HasSubstr(words));
  }
}

TEST_F(ErrorOption, LossIsAdvisedOnlyWithABound) {
  for (const std::string command : {"recommend", "transfer"}) {
    const std::string call = command + " field.npy --bandwidth 1Mb/s --latency 1us -c tensor:2,lz4 --time 1s";
    EXPECT_THAT(run(call).output, AllOf(HasSubstr("Use tensor 2"), Not(HasSubstr("lossy"))));
    const Finished lossy = run(call + " --error 1% --csv out.csv");
    EXPECT_THAT(lossy.output,
                AllOf(HasSubstr("Use tensor 2 ±1%"), HasSubstr("the best without loss, tensor 2,")));
    EXPECT_THAT(keysOf({0, contentOf(scratch.path("out.csv")), ""}),
                testing::IsSupersetOf({"tensor:2|", "tensor:2|1%", "none|"}));
  }
}

TEST_F(ErrorOption, RoundsTheBaseToo) {
  const Finished finished =
      run("bench field.npy --base field.npy -c round+zstd --error 0.0001 --time 0 --csv -");
  EXPECT_THAT(keysOf(finished),
              ElementsAre("zstd|", "round+zstd|0.0001", "prev+zstd|", "prev+round+zstd|0.0001", "memcpy|"));
  EXPECT_GT(std::stod(parseCsv(finished.output).at(3).at("ratio")), 1000);
}
