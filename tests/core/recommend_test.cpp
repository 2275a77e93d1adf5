#include <cmath>
#include <fstream>

#include "core/codecs/filter.h"
#include "core/recommend/search.h"
#include "core/words/advice_words.h"
#include "tests/support/cli_test.h"

namespace {

// Counting 32-bit numbers: nothing repeats until a filter has been over them.
std::string counter(size_t words) {
  std::string bytes(words * 4, '\0');
  for (uint32_t i = 0; i < words; ++i) std::memcpy(&bytes[size_t{i} * 4], &i, 4);
  return bytes;
}

}  // namespace

TEST(Filters, ComposeWithAnyCodecAndAreVerified) {
  const DatasetPtr data = datasetOf(counter(25'000) + "odd");
  std::string text = "lz4";
  for (const Filter& filter : allFilters()) text += fmt::format(",{}+lz4", filter.name);
  const std::vector<Row> rows = survey(data, text, 30'001);
  for (const Row& row : rows) EXPECT_EQ(row.status, Status::Provisional) << row.spec.text << row.problem;
  EXPECT_LT(rows[2].compressedBytes, rows[0].compressedBytes / 5);
  EXPECT_THAT(textsOf(specs("Shuffle4 + zstd:1..2")), ElementsAre("shuffle4+zstd:1", "shuffle4+zstd:2"));
  EXPECT_REFUSED(specs("shufle4+lz4"), "did you mean 'shuffle4'");
}

TEST(Recommendation, NamesTheRunnerUpTheMarginAndTheRange) {
  const DatasetPtr data = datasetOf(prose(1'000'000));
  const Recommendation found(
      {{customLink(1e7, 0)}},
      {data,
       {scriptedRow(data, "xz", 200'000, {0.2}), scriptedRow(data, "lz4", 500'000, {0.004, 0.004, 0.004})}});
  EXPECT_EQ(found.best().spec(), "lz4");
  EXPECT_EQ(found.runnerUp()->spec(), "none");
  EXPECT_THAT(limitsOf(found), HasSubstr("takes 82% longer"));
  EXPECT_NEAR(found.bandwidths.to, 0.92e8, 4e6);
  EXPECT_DOUBLE_EQ(found.bandwidths.from, 2.5e6);
}

// On this link a byte saved outweighs any codec's time, so the answer does not depend on the clock.
TEST(Recommend, ASlowLinkGetsTheSmallest) {
  const Recommendation found = recommend({.dataset = datasetOf(counter(20'000)),
                                          .catalog = catalog(),
                                          .question = {{customLink(10, 0)}},
                                          .budget = Seconds(600),
                                          .specs = specs("lz4,zlib:1,delta4+zlib:9,faulty:fault=crash"),
                                          .chunkBytes = 0});
  EXPECT_EQ(found.best().spec(), "delta4+zlib:9");
  EXPECT_EQ(found.study.lanes.size(), 3);  // lz4 only stores this.
}

TEST(Recommend, WhatWasMeasuredBeforeIsAFinalist) {
  const DatasetPtr data = datasetOf(counter(20'000));
  const Recommendation found = recommend({.dataset = data,
                                          .catalog = catalog(),
                                          .question = {{customLink(10, 0)}},
                                          .specs = specs("zlib:1"),
                                          .chunkBytes = 0,
                                          .known = survey(data, "delta4+zlib:9", 0)});
  EXPECT_EQ(found.best().spec(), "delta4+zlib:9");
}

TEST(Recommendation, SaysWhatIsTooCloseToCallAndWhatIsExtrapolated) {
  const DatasetPtr data = datasetOf(prose(1'000'000));
  const auto row = [&](const char* spec, double seconds) {
    return scriptedRow(data, spec, 100'000, {seconds, seconds, seconds});
  };
  const Recommendation found({{.link = customLink(1e6, 0), .threads = 100'000}},
                             {data, {row("lz4", 0.1), row("snappy", 0.102), row("xz", 0.2)}});
  EXPECT_THAT(limitsOf(found), AllOf(HasSubstr("Too close to call: snappy."), HasSubstr("extrapolates")));
}

TEST(Recommend, LeavesOutWhatOnlyStoresAndWhatFailsLater) {
  const auto search = [](const std::string& bytes, const char* specText,
                         const std::function<void(const Progress&)>& onProgress) {
    return recommend({.dataset = datasetOf(bytes),
                      .catalog = catalog(),
                      .question = {{customLink(1e6, 0)}},
                      .budget = Seconds(4),
                      .specs = specs(specText),
                      .chunkBytes = 0},
                     onProgress);
  };
  EXPECT_EQ(search(prose(20'000), "zlib:0,zlib:1", {}).study.lanes.size(), 2);

  const std::filesystem::path signal = std::filesystem::temp_directory_path() / "fail-now";
  const Recommendation found =
      search(noise(20'000), "faulty:fault=later,faulty", [&](const Progress& progress) {
        if (progress.done == 2) std::ofstream{signal};
      });
  std::filesystem::remove(signal);
  EXPECT_EQ(found.findings.failed.at(0).spec.text, "faulty:fault=later");
  EXPECT_EQ(found.study.lanes.size(), 2);
}

TEST_F(Cli, RecommendPutsNoneFirstForNoise) {
  scratch.write("noise", noise(1'500'000));
  const Finished finished = run("recommend noise --link 1gbe --time 1s --csv -");
  EXPECT_EQ(finished.status, 0);
  const std::vector<CsvRow> rows = parseCsv(finished.output);
  ASSERT_GE(rows.size(), 2);
  EXPECT_EQ(rows[0].at("spec"), "none");
  EXPECT_GE(std::stod(rows[1].at("margin_pct")), 0);
}
