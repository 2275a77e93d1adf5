#include "core/recommend/as_stored.h"
#include "core/recommend/candidates.h"
#include "core/recommend/search.h"
#include "core/words/advice_words.h"
#include "tests/support/cli_test.h"

namespace {

// Of one MB: xz is small and slow both ways, zstd slow only to compress, and lz4 quick.
Findings threeCodecsOn(const DatasetPtr& data) {
  const auto row = [&](const char* spec, uint64_t bytes, double compress, double decompress) {
    return scriptedRow(data, spec, bytes, {compress, compress, compress}, decompress);
  };
  return {data,
          {row("xz", 200'000, 0.5, 0.02), row("zstd:19", 240'000, 0.5, 0.001),
           row("lz4", 500'000, 0.002, 0.0002)}};
}

DatasetPtr oneMB() { return datasetOf(prose(1'000'000)); }

DatasetPtr storedAs(const char* method, uint64_t bytes, const char* type = "bytes") {
  Dataset data = *oneMB();
  data.items = {{{.type = type, .bytes = data.measuredBytes, .storedBytes = bytes, .storedAs = method},
                 0,
                 1,
                 data.measuredBytes}};
  data.storedBytes = bytes;
  return std::make_shared<const Dataset>(data);
}

Question onLink(Goal goal, double bytesPerSecond) {
  return {{customLink(bytesPerSecond, 0), findBus("none")}, goal};
}

}  // namespace

TEST(Goals, ADownloadPaysOnlyForTheLinkAndForDecompressing) {
  const Findings measured = threeCodecsOn(oneMB());
  EXPECT_EQ(Recommendation(onLink(Goal::Transfer, 1e7), measured).best().spec(), "lz4");
  const Recommendation download(onLink(Goal::Download, 1e7), measured);
  EXPECT_EQ(download.best().spec(), "zstd:19");
  EXPECT_NEAR(download.costOf(download.best()), 0.024 + 0.001, 1e-6);
  // xz saves 40 kB for 19 ms, which pays below 2.1 MB/s, further than the search looks.
  EXPECT_DOUBLE_EQ(download.bandwidths.from, 2.5e6);
  EXPECT_EQ(Recommendation(onLink(Goal::Download, 1e6), measured).best().spec(), "xz");
}

TEST(Goals, StorageIsBytesKeptPlusWritingOnceAndReadingOften) {
  const Findings measured = threeCodecsOn(oneMB());
  Question question{.goal = Goal::Storage, .storage = {10, 3, 20, 0.036}};
  const Recommendation cold(question, measured);
  ASSERT_EQ(cold.best().spec(), "xz");
  // A TB is a million of these, and a core costs 0.00001 a second.
  const auto [keeping, writing, reading] = cold.storageCostOf(cold.best());
  EXPECT_NEAR(keeping, 0.2 * 20 * 10, 1e-3);
  EXPECT_NEAR(writing, 5, 1e-3);
  EXPECT_NEAR(reading, 0.6, 1e-3);
  EXPECT_NEAR(cold.costOf(cold.best()), 45.6, 1e-3);
  EXPECT_NEAR(cold.costOf(cold.study.raw()), 200, 1e-3);

  // zstd keeps for 8 more and reads for 0.19 less each time, so they meet at 42 reads.
  EXPECT_EQ(cold.reads.from, 0);
  EXPECT_NEAR(cold.reads.to, 45, 3);
  question.storage.reads = 100;
  EXPECT_EQ(Recommendation(question, measured).best().spec(), "zstd:19");
  question.storage.months = 0.1;
  EXPECT_EQ(Recommendation(question, measured).best().spec(), "lz4");
  question.storage.pricePerCoreHour = 0;
  question.route.volumeBytes = 5'000'000'000'000;
  const Recommendation freeCores(question, measured);
  EXPECT_NEAR(freeCores.costOf(freeCores.best()), 5 * 0.2 * 20 * 0.1, 1e-4);
}

TEST(Goals, RulesHoldForRawToo) {
  const Findings measured = threeCodecsOn(oneMB());
  Question question = onLink(Goal::Transfer, 1e11);
  EXPECT_EQ(Recommendation(question, measured).best().spec(), "none");
  question.requirements = {parseRequirement("ratio>=3"), parseRequirement("decompress>=500MB/s")};
  const Recommendation ruled(question, measured);
  EXPECT_EQ(ruled.best().spec(), "zstd:19");
  EXPECT_EQ(ruled.runnerUp(), nullptr);
  EXPECT_EQ(ruled.ruledOut.size(), 2);

  question.requirements = {parseRequirement("ratio>=6")};
  const Recommendation none(question, measured);
  EXPECT_FALSE(none.hasAnswer());
  EXPECT_THAT(adviceOn(none), HasSubstr("The nearest, xz, misses ratio ≥ 6"));
}

TEST(Goals, AFormatAllowsWhatItsRecipeCanApply) {
  const auto allowedBy = [](const char* format, const DatasetPtr& data) {
    std::vector<std::string> allowed;
    for (const Spec& spec : specs("zlib,xz,snappy,shuffle4+zlib,shuffle2+zlib,dict+zstd")) {
      if (Question{.format = parseRecipeTarget(format)}.allows({data, spec})) allowed.push_back(spec.text);
    }
    return allowed;
  };
  const DatasetPtr floats = storedAs("raw", 1'000'000, "float32");
  EXPECT_THAT(allowedBy("hdf5", floats), ElementsAre("zlib", "shuffle4+zlib"));
  EXPECT_THAT(allowedBy("zarr", floats), testing::IsSupersetOf({"xz", "shuffle4+zlib"}));
  Dataset pages = *storedAs("snappy pages of float", 900'000);
  EXPECT_THAT(allowedBy("parquet", std::make_shared<const Dataset>(pages)),
              testing::IsEmpty());  // The file's own.
  pages.cutting = parseCutting("as parquet");
  EXPECT_THAT(allowedBy("parquet", std::make_shared<const Dataset>(pages)), ElementsAre("zlib", "snappy"));
}

TEST(Goals, AnOpenSearchKeepsToFiltersThatEveryPackageHas) {
  for (const auto& [format, isTried] : {std::pair{"hdf5", false}, {"netcdf", false}, {"zarr", true}}) {
    const std::vector<Spec> tried = plainCandidates(catalog(), parseRecipeTarget(format));
    EXPECT_EQ(std::ranges::count(tried, "zstd:3", &Spec::text), isTried) << format;
  }
}

TEST(Goals, TheFilesAsTheyAreStoredAreARival) {
  const Question storage{.goal = Goal::Storage};
  const DatasetPtr tight = storedAs("shuffle+deflate:9 in chunks of 10x10", 210'000);
  EXPECT_EQ(storedMethodOf(*tight), "shuffle+deflate:9");
  EXPECT_EQ(likeStoredMethod(*tight, catalog()).value_or(Spec()).text, "shuffle+zlib");
  for (const auto& [method, like] : {std::pair{"GZIP_2 in chunks of 1x9", "shuffle+zlib"},
                                     {"rows of a table, big-endian, then gzip", "zlib"},
                                     {"packscope_tensor:2+crc32c", "tensor:2"}})
    EXPECT_EQ(likeStoredMethod(*storedAs(method, 1000), catalog()).value_or(Spec()).text, like);
  Findings measured = threeCodecsOn(tight);
  measured.storedDecoding = Findings::StoredDecoding{4e-9, specs("zlib")[0]};
  EXPECT_TRUE(Recommendation(storage, measured).isFineAsStored);

  // Where the link is quick, the time to decode them tells against them.
  const Recommendation quick(onLink(Goal::Download, 1e9), measured);
  EXPECT_FALSE(quick.isFineAsStored);
  EXPECT_NEAR(quick.costOf(quick.asStored()), 0.004, 1e-4);
  Question ruled = storage;
  ruled.requirements = {parseRequirement("decompress>=500MB/s")};
  EXPECT_FALSE(Recommendation(ruled, measured).isFineAsStored);

  const Recommendation loose(storage, threeCodecsOn(storedAs("JPEG 2000", 800'000)));
  EXPECT_NEAR(loose.costOf(loose.asStored()), 20 * 12, 1e-3);  // The volume is what it takes now.
  EXPECT_THAT(adviceOn(loose), HasSubstr("without its decoding"));
  EXPECT_FALSE(Recommendation(storage, threeCodecsOn(storedAs("raw", 1'000'000))).storedLane);
}

TEST(Goals, ASmallGainIsNotWorthRewritingRawFilesEither) {
  const DatasetPtr raw = storedAs("raw", 1'000'000);
  const Question storage{.goal = Goal::Storage, .storage = {.pricePerCoreHour = 0}};
  const Recommendation slight(storage,
                              {raw, {scriptedRow(raw, "lz4", 970'000, {0.001, 0.001, 0.001}, 0.001)}});
  EXPECT_THAT(adviceOn(slight), testing::StartsWith("Leave it as it is stored (raw)"));
  EXPECT_EQ(howToApply(slight, catalog()), "");
  EXPECT_FALSE(Recommendation(storage, threeCodecsOn(raw)).isFineAsStored);
}

TEST(Goals, PricesAreReadAsPeopleTypeThem) {
  EXPECT_EQ(parseAmount(" $0.05"), 0.05);
  EXPECT_EQ(parseAmount("1,000"), 1000);
  EXPECT_DOUBLE_EQ(parseStoragePrice("0.02/GB"), 20);
  EXPECT_REFUSED(parseAmount("0,05"), "such as 20 or 0.05");
  EXPECT_REFUSED(parseAmount("nan"), "should be a number");
  EXPECT_REFUSED(parseMonths("0"), "cannot be zero");
}

// With free cores only the sizes count, so the answer does not depend on the clock.
TEST_F(Cli, RecommendAnswersForStorageWithinAFormat) {
  if (skippedWithout("bzip2")) return;
  scratch.write("text", prose(60'000));
  const std::string command = "recommend text --for storage --cpu-price 0 -c lz4,zlib:9,bzip2 --time 3s ";
  const std::vector<CsvRow> rows = parseCsv(run(command + "--volume 2TB --csv -").output);
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].at("spec"), "bzip2");
  EXPECT_NEAR(std::stod(rows[0].at("cost")) * std::stod(rows[0].at("ratio")), 2 * 20 * 12, 0.1);
  EXPECT_THAT(run(command + "--format parquet").output,
              HasSubstr("packscope-cli recipe zlib:9 --for parquet"));

  const Finished unmet = run(command + "--require 'ratio>=1000'");
  EXPECT_EQ(unmet.status, 1);
  EXPECT_THAT(unmet.errors, HasSubstr("The nearest, bzip2"));
  EXPECT_EQ(run(command + "--link 1gbe").status, 2);
  EXPECT_EQ(run("recommend text --link 1gbe --months 3").status, 2);
}
