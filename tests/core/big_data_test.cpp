#include "core/base/hash.h"
#include "core/datasets/loader.h"
#include "tests/support/cli_test.h"

namespace {

namespace fs = std::filesystem;

// The files are sparse, so they cost no disk.
class BigData : public Cli {
 protected:
  std::string bigFile(uint64_t bytes) const {
    const std::string path = scratch.write("big", prose(100'000));
    fs::resize_file(path, bytes);
    return path;
  }
  DatasetPtr whole(uint64_t bytes) const {
    return std::make_shared<const Dataset>(loadDataset(bigFile(bytes), {wholeInput}));
  }
};

}  // namespace

TEST_F(BigData, AFileInPlaceHasTheHashAndSizesOfItsCopy) {
  const DatasetPtr dataset = whole(257 * MiB + 5);
  ASSERT_TRUE(dataset->isInPlace);
  const DatasetPtr copy = datasetOf(contentOf(scratch.path("big")));
  EXPECT_EQ(dataset->hash, copy->hash);
  EXPECT_EQ(survey(dataset, "lz4", 4 * MiB)[0].compressedBytes,
            survey(copy, "lz4", 4 * MiB)[0].compressedBytes);
}

TEST_F(BigData, AFileLargerThanTheMemoryLimitRunsInChunks) {
  SKIP_UNDER_A_SANITIZER;
  bigFile(700 * MiB);
  const auto limited = [&](const std::string& rest) {
    return parseCsv(
        runCommand("ulimit -d 500000; packscope-cli bench big --sample all --time 0 --jobs 1 --csv - " + rest,
                   scratch)
            .output);
  };
  EXPECT_THAT(limited("-c lz4 --chunk 4MiB").at(0),
              testing::IsSupersetOf(
                  CsvRow{{"status", "provisional"}, {"original_bytes", std::to_string(700 * MiB)}}));
  const auto unchunked = limited("-c lz4");
  EXPECT_EQ(unchunked.at(0).at("status"), "failed");
  EXPECT_THAT(unchunked.at(0).at("note"), AllOf(HasSubstr("out of memory"), HasSubstr("use chunks")));
}

TEST_F(BigData, RunningOutOfMemoryCostsOneRow) {
  SKIP_UNDER_A_SANITIZER;
  const auto rows = parseCsv(
      runCommand(
          "ulimit -d 200000; packscope-cli bench text -c stream+xz:9,lz4,zstd --time 0 --jobs 1 --csv -",
          scratch)
          .output);
  EXPECT_EQ(rows.at(0).at("status"), "failed");
  EXPECT_THAT(rows.at(0).at("note"), HasSubstr("memory"));
  EXPECT_EQ(rows.at(1).at("status"), "provisional");
  EXPECT_EQ(rows.at(2).at("status"), "provisional");
}

TEST_F(BigData, ACodecWithASmallerLimitSuggestsChunks) {
  const Row row = survey(whole(257 * MiB), "shuffle4+faulty")[0];
  EXPECT_EQ(row.status, Status::Unsupported);
  EXPECT_THAT(row.problem, HasSubstr("use chunks"));
}

TEST_F(BigData, AFileThatShrinksDuringARunFailsOnlyTheRowsAfter) {
  const DatasetPtr dataset = whole(257 * MiB);
  const EngineListener shrink{.onRow = [&](const Row& /*row*/) { fs::resize_file(dataset->source, 10); }};
  const std::vector<Row> rows =
      measure(planRows({dataset}, specs("memcpy,zstd:1"), 4 * MiB), {.jobs = 1}, shrink);
  EXPECT_EQ(rows[0].status, Status::Provisional);
  EXPECT_EQ(rows[1].status, Status::Failed);
  EXPECT_THAT(rows[1].problem, HasSubstr("shrank"));
}

TEST_F(BigData, AChangeAfterReadingIsNamedAndDoesNotReachTheCopy) {
  scratch.write("folder/a", "aaaa");
  const auto file = std::make_shared<const Dataset>(loadDataset(scratch.path("text")));
  const Dataset folder = loadDataset(scratch.path("folder"));
  EXPECT_FALSE(changeSinceReading(*file) || changeSinceReading(folder));

  fs::resize_file(file->source, 10);
  EXPECT_THAT(changeSinceReading(*file).value(), HasSubstr("text shrank"));
  fs::remove(file->source);
  EXPECT_THAT(changeSinceReading(*file).value(), HasSubstr("text vanished"));
  scratch.write("folder/b", "b");
  EXPECT_THAT(changeSinceReading(folder).value(), HasSubstr("folder changed"));
  EXPECT_EQ(survey(file, "memcpy")[0].compressedBytes, 50'000);
}

TEST_F(BigData, ADeviceAndALoopOfLinksAreNamed) {
  fs::create_symlink("loop", scratch.path("loop"));
  const Finished finished = run("bench /dev/zero loop text -c lz4 --time 0 --csv -");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.errors, AllOf(HasSubstr("is a device"), HasSubstr("symbolic links")));
  EXPECT_EQ(parseCsv(finished.output).at(0).at("dataset"), "text");
}
