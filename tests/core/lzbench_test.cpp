#include "core/runs/lzbench.h"

#include "core/runs/comparison.h"
#include "core/runs/run_file.h"
#include "core/runs/run_source.h"
#include "core/tables/result_tables.h"
#include "core/words/run_words.h"
#include "tests/support/core_test.h"

namespace {

const std::string header =
    "Compressor name,Compression speed,Decompression speed,Original size,Compressed size,Ratio,Filename\n";

std::string csvOf(const std::string& text) {
  return toCsv(benchTable(resultsOf(rowsFromLzbench(text, catalog()))));
}

}  // namespace

TEST(Lzbench, ItsOutputBecomesARunThatCanBeSaved) {
  const std::filesystem::path sample = sourceFolder() / "tests/samples/lzbench.csv";
  ASSERT_TRUE(looksLikeRun(sample));
  const packscope::Run run = loadRun(sample);
  const std::string csv = toCsv(benchTable(resultsOf(run.rows)));
  const auto rows = parseCsv(csv);
  std::vector<std::string> texts;
  for (const CsvRow& row : rows) texts.push_back(row.at("spec"));
  EXPECT_THAT(
      texts, ElementsAre("memcpy", "lz4", "lz4:acceleration=17", "zstd:-5", "zstd:3", "density:1", "zstd:3"));
  EXPECT_THAT(rows[4], testing::IsSupersetOf(CsvRow{{"dataset", "one.bin"},
                                                    {"library_version", "1.5.7"},
                                                    {"level", "3"},
                                                    {"ratio", "4"},
                                                    {"compress_mb_s", "250.5"},
                                                    {"decompress_mb_s", "1000"},
                                                    {"peak_memory_bytes", ""},
                                                    {"compress_spread_pct", ""},
                                                    {"status", "provisional"},
                                                    {"note", "measured by lzbench"}}));
  EXPECT_EQ(rows[5].at("status"), "failed");
  EXPECT_EQ(run.rows[4].spec.codec->marker, catalog().require("zstd")->marker);

  const Scratch scratch;
  EXPECT_EQ(toCsv(benchTable(resultsOf(loadRun(scratch.write("run.json", toJsonText(run).json)).rows))), csv);
}

TEST(Lzbench, TimesOlderNamesAndSpreadsheetsGiveTheSameRows) {
  const std::string clean = csvOf(header + "zstd 1.5.7 --fast --5,500.50,2000.00,1001000,400000,39.96,f\n");
  EXPECT_EQ(csvOf(header + "zstd_fast 1.5.7 --5,500.50,2000.00,1001000,400000,39.96,f\n"), clean);
  EXPECT_EQ(csvOf("My results\r\n\r\nFILENAME;compressor name;compression speed;decompression speed;original "
                  "size;compressed size\r\n"
                  ";;;;;\r\nf;ZSTD 1.5.7 --5;500,5;2000;1001000;400000\r\n"),
            clean);
  EXPECT_EQ(csvOf("Compressor name,Compression time in us,Decompression time in us,Original size,Compressed "
                  "size,Ratio,Filename\n"
                  "zstd 1.5.7 --5,2000,500.5,1001000,400000,39.96,f\n"),
            clean);
}

TEST(Lzbench, WhatIsWrongIsNamed) {
  EXPECT_REFUSED(csvOf(header), "no results");
  EXPECT_REFUSED(csvOf(header + "lz4 1.9.4,1,2,100.000,999,1,f\n"), "'100.000', not a whole number");
  EXPECT_REFUSED(csvOf(header + "lz4 1.9.4,1.200,2,100,50,50,f\n"), "'1.200'");
  EXPECT_REFUSED(csvOf(header + "lz4 1.9.4,fast,2,100,50,50,f\n"),
                 "line 2: the figure for compression is 'fast'");
  EXPECT_REFUSED(csvOf(header + "lz4 1.9.4,500.1"), "line 2 names no file");
  EXPECT_REFUSED(csvOf(header + "lz4 1.9.4,1,2,100,50,50,f\nlz4 1.9.4,1,2,100,60,60,f\n"),
                 "line 3: lz4 has another size");
  EXPECT_REFUSED(
      csvOf("Compressor name,Compression speed,Decompression speed,Compressed size,Ratio,Filename\n"),
      "Original size");
  const Scratch scratch;
  EXPECT_FALSE(looksLikeRun(scratch.write("data.csv", "name,size\na,1\n")));
}

TEST(Comparison, RowsMatchHoweverTheyWereSpelled) {
  const DatasetPtr data = datasetOf(prose(1000), "f");
  const packscope::Run ours{
      {scriptedRow(data, "zstd", 250, {1e-5}), scriptedRow(data, "lz4:acceleration=17", 500, {1e-5})}};
  const packscope::Run theirs{rowsFromLzbench(
      header + "zstd 1.5.7 -3,200,1,1000,200,20,d/f\nlz4fast 1.9.2 -17,100,1,1000,500,50,d/f\n", catalog())};
  const Comparison imported(ours, theirs);
  ASSERT_EQ(imported.matches.size(), 2);
  EXPECT_DOUBLE_EQ(imported.matches[0].change(Metric::Ratio).fraction, 0.25);
  EXPECT_THAT(warningsOn(imported), testing::Contains(HasSubstr("lzbench")));

  const Comparison renamed(ours, {{scriptedRow(datasetOf(prose(1000), "copy"), "zstd:3", 250, {2e-5})}});
  ASSERT_EQ(renamed.matches.size(), 2);
  EXPECT_TRUE(renamed.matches[1].isAbsent);
  EXPECT_EQ(renamed.matches[0].change(Metric::CompressSpeed).fraction, -0.5);
}

TEST(Lzbench, ItsOptionsBecomeOurParameters) {
  std::string text = header;
  for (const char* name : {"brotli 1.2.0 -d24 -5", "brotli 1.2.0 -d22 -5", "zstd 1.5.7 --long -d24 -19",
                           "lz4 1.10.0 --fast -1", "zstd\u00a01.5.7\u00a0-3", "bsc 3.3.12 -m0 -e2"})
    text += name + std::string(",100,200,1000,500,50,f\n");
  const Scratch scratch;
  const packscope::Run theirs =
      loadRun(scratch.write("run.json", toJsonText({rowsFromLzbench(text, catalog())}).json));
  std::vector<std::string> texts;
  for (const Row& row : theirs.rows) texts.push_back(row.spec.text);
  EXPECT_THAT(texts, ElementsAre("brotli:5:window=24", "brotli:5:window=22", "zstd:19:window=24:long=on",
                                 "lz4:acceleration=1", "zstd:3", "bsc_m0_e2"));

  const DatasetPtr data = datasetOf(prose(1000), "f");
  std::vector<Row> ours;
  for (const char* spec : {"brotli:5:window=24", "brotli:5", "zstd:19:long=on:window=24", "lz4", "zstd"})
    ours.push_back(scriptedRow(data, spec, 500, {1e-5}));
  EXPECT_EQ(std::ranges::count_if(Comparison({ours}, theirs).matches, &Match::isAbsent), 0);
}
