// sz3 and sperr, which are HDF5 filters. tests/core/error_bound_test.cpp holds them to their bounds.
#include "tests/support/contents_test.h"

namespace {

class LossyFilters : public Cli {
 protected:
  void SetUp() override {
    if (skippedWithout("sz3") || skippedWithout("sperr")) GTEST_SKIP();
  }

  template <class Value>
  void writeField(const std::string& name, const std::string& shape, size_t count, Value valueAt) const {
    std::vector<float> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = static_cast<float>(valueAt(i));
    scratch.write(name, npy("'<f4'", shape, packed(values)));
  }

  static double smooth(size_t plane, size_t row, size_t column) {
    return std::sin(column / 9.0 + plane / 20.0) * std::cos(row / 7.0) + std::sin(plane / 11.0);
  }
  void writeVolume() const {
    writeField("volume.npy", "(20, 36, 70)", 20 * 36 * 70,
               [](size_t i) { return smooth(i / 70 / 36, i / 70 % 36, i % 70); });
  }

  CsvRow rowOf(const std::string& input, const std::string& spec) const {
    const Finished finished = run(fmt::format("bench {} -c {} --error 0.1% --time 0 --csv -", input, spec));
    EXPECT_EQ(finished.status, 0) << finished.errors;
    return parseCsv(finished.output).at(0);
  }
  double ratioOf(const std::string& input, const std::string& spec) const {
    return std::stod(rowOf(input, spec).at("ratio"));
  }
};

}  // namespace

TEST_F(LossyFilters, HaveOnlyLossyRows) {
  writeVolume();
  const std::vector<CsvRow> rows = parseCsv(run("bench volume.npy --error 1% --time 0 --csv -").output);
  EXPECT_THAT(distinct(rows, [](const CsvRow& row) { return row.at("spec") + '|' + row.at("error_bound"); }),
              AllOf(testing::IsSupersetOf({"sz3|1%", "sperr|1%"}), Not(testing::Contains("sz3|"))));
  const Finished lossless = run("bench volume.npy -c sperr");
  EXPECT_EQ(lossless.status, 2);
  EXPECT_THAT(lossless.errors, HasSubstr("needs a bound"));
}

// With the dimensions in the wrong order, a third one would cost ratio.
TEST_F(LossyFilters, GainFromTheThirdDimensionOfASmoothVolume) {
  writeVolume();
  for (const std::string codec : {"sz3", "sperr"})
    EXPECT_GT(ratioOf("volume.npy", codec), 1.5 * ratioOf("volume.npy", codec + ":planes=off")) << codec;
}

TEST_F(LossyFilters, Sz3IsNotToldOfPlanesThatHaveNothingInCommon) {
  writeField("stack.npy", "(20, 36, 70)", 20 * 36 * 70,
             [](size_t i) { return smooth(i / 70 / 36 * (i / 70 / 36) * 37, i / 70 % 36, i % 70); });
  EXPECT_GE(ratioOf("stack.npy", "sz3"),
            std::max(ratioOf("stack.npy", "sz3:planes=on"), ratioOf("stack.npy", "sz3:planes=off")));
}

TEST_F(LossyFilters, TakeAVectorsComponentsApart) {
  const auto component = [](size_t which, size_t i) { return smooth(which * 30, i / 90, i % 90); };
  writeField("together.npy", "(80, 90, 3)", 80 * 90 * 3, [&](size_t i) { return component(i % 3, i / 3); });
  writeField("apart.npy", "(240, 90)", 80 * 90 * 3, [&](size_t i) { return component(i / 7200, i % 7200); });
  for (const std::string codec : {"sz3", "sperr"})
    EXPECT_GT(ratioOf("together.npy", codec), 0.9 * ratioOf("apart.npy", codec)) << codec;
}

TEST_F(LossyFilters, TakeChunksThatEndWithinARow) {
  writeVolume();
  for (const std::string codec : {"sz3", "sperr"}) {
    for (const char* chunk : {"50000", "4KiB", "3x15x17"})
      EXPECT_EQ(rowOf(fmt::format("volume.npy --chunk {}", chunk), codec).at("status"), "provisional")
          << chunk;
  }
}

TEST_F(LossyFilters, SperrSaysThatItTakesNoSingleRow) {
  writeField("series.npy", "(5000,)", 5000, [](size_t i) { return smooth(0, 0, i); });
  EXPECT_EQ(rowOf("series.npy", "sperr").at("status"), "unsupported");
  EXPECT_GT(ratioOf("series.npy", "sz3"), 5);
}

TEST_F(LossyFilters, AFilterOnThePluginPathComesFirstAndABrokenOneCostsOnlyItsRow) {
  writeVolume();
  scratch.write("filters/libh5sz3.so", "no library");
  const std::vector<CsvRow> rows = parseCsv(runCommand("HDF5_PLUGIN_PATH=$PWD/filters packscope-cli bench "
                                                       "volume.npy -c sz3,sperr --error 1% --time 0 --csv -",
                                                       scratch)
                                                .output);
  EXPECT_THAT(rows.at(0).at("note"), HasSubstr("filters/libh5sz3.so"));
  EXPECT_EQ(rows.at(1).at("status"), "provisional");
}
