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
  EXPECT_THAT(integers.errors, AllOf(HasSubstr("for ids.npy. It has no floats"), Not(HasSubstr("--type"))));
  EXPECT_THAT(run("bench field.raw -c tensor:2 --error 1% --time 0").errors, HasSubstr("--type float32"));
  EXPECT_THAT(run("bench field.npy -c tensor --error 1% --time 0").errors,
              HasSubstr("none of these specs takes a bound"));
}

TEST_F(ErrorOption, SaysWhenARangeIsOnlyASamples) {
  const std::string command = "bench field.npy -c tensor:2 --error 1% --time 0";
  EXPECT_THAT(run(command + " --sample 40kB").errors, HasSubstr("the sample's ranges"));
  EXPECT_THAT(run(command).errors, Not(HasSubstr("the sample's ranges")));
}

TEST_F(ErrorOption, NamesTheItemAndWhatStaysExact) {
  std::vector<float> values(4000);
  for (size_t i = 0; i < values.size(); ++i) values[i] = i % 10 ? 280 + static_cast<float>(i) / 400 : -9999;
  scratch.write("two.safetensors", safetensors(entry("T", "F32", "[4000]", 0, 16'000) + ',' +
                                                   entry("lon", "F32", "[1000]", 16'000, 20'000),
                                               packed(values) + counting<float>(1000)));
  const Finished finished =
      run("bench two.safetensors -c tensor:2 --error 1% --time 0 --csv - --json a.json");
  EXPECT_THAT(finished.errors,
              AllOf(HasSubstr("T has 400 values such as -9999"), HasSubstr("T may move by 0.0999."),
                    HasSubstr("Coordinates stay exact: lon")));
  for (const std::string& table : {finished.output, run("merge a.json --csv -").output}) {
    const CsvRow row =
        std::ranges::max(parseCsv(table), {}, [](const CsvRow& one) { return one.at("error_bound"); });
    EXPECT_EQ(row.at("error_item"), "T");
    EXPECT_NEAR(std::stod(row.at("absolute_bound")), 0.1, 0.001);
  }
  const std::vector<CsvRow> items = parseCsv(run("inspect two.safetensors --error 1%,T=0.5 --csv -").output);
  EXPECT_EQ(items.at(0).at("absolute_bound") + '|' + items.at(0).at("outliers") + '|' +
                items.at(1).at("absolute_bound"),
            "0.5|400|0");
}

TEST_F(ErrorOption, TakesNoHeaderForFloats) {
  const std::string values = contentOf(scratch.path("field.raw"));
  scratch.write("counted.raw", packed<int32_t>({200, 200}) + values);
  scratch.write("titled.raw", "Temperatures, 200 by 200 floats\n" + values);
  scratch.write("odd.raw", "T" + values);
  for (const std::string input : {"field.npy", "counted.raw", "titled.raw", "odd.raw"}) {
    const Finished finished =
        run("bench " + input + " --type float32 -c tensor:2 --error 1% --time 0 --csv -");
    EXPECT_THAT(keysOf(finished), ElementsAre("tensor:2|", "memcpy|"));
    EXPECT_THAT(finished.errors, HasSubstr("It stays lossless, since"));
  }
}

TEST_F(ErrorOption, AWrongCallRunsNothing) {
  for (const auto& [arguments, words] :
       {std::pair{"bench field.npy -c round+zstd", "--error"},
        {"recommend field.npy --link 1gbe -c round+zstd", "--error"},
        {"bench field.npy --error 1%,feld=0", "matches no item; there are field"},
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
    const std::string call = command + " field.npy --bandwidth 1Mb/s --latency 1us -c tensor:2,lz4 --time 4s";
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
