#include "core/worker/worker.h"
#include "tests/support/cli_test.h"
#include "tests/support/contents_test.h"

TEST_F(Cli, ADictionaryIsReportedAndSaved) {
  scratch.write("log", records(1000));
  const Finished finished =
      run("bench log --records lines -c dict2KiB+zstd:1..2 --save-dictionary d --time 0 --csv -");
  EXPECT_EQ(finished.status, 0) << finished.errors;
  const CsvRow row = parseCsv(finished.output).at(0);
  EXPECT_GT(std::stoi(row.at("setup_bytes")), 100);
  EXPECT_GT(std::stod(row.at("training_seconds")), 0);
  EXPECT_THAT(contentOf(scratch.path("d")),
              AllOf(testing::StartsWith("\x37\xA4\x30\xEC"), HasSubstr("warehouse")));
  EXPECT_EQ(run("bench log -c zstd --save-dictionary d").status, 2);
  EXPECT_EQ(run("bench log -c dict+zstd --save-dictionary log").status, 2);
}

TEST_F(Cli, ACheckpointIsCodedAgainstItsBaseTensorByTensor) {
  const auto checkpoint = [&](const std::string& name, const char* first, const char* second,
                              const std::string& bytes) {
    scratch.write(name, safetensors(entry(first, "U8", "[40000]", 0, 40'000) + ',' +
                                        entry(second, "U8", "[40000]", 40'000, 80'000),
                                    bytes));
  };
  checkpoint("old.safetensors", "a", "gone", noise(40'000, 1) + noise(40'000, 2));
  checkpoint("new.safetensors", "added", "a", noise(40'000, 2) + noise(40'000, 1).replace(0, 100, 100, 'x'));
  for (const char* cutting : {"", "--chunk 8KiB --threads 2", "--sample 40KiB"}) {
    const auto rows = parseCsv(
        run(fmt::format("bench new.safetensors --base old.safetensors -c lz4 --time 0 --csv - {}", cutting))
            .output);
    EXPECT_EQ(rows.at(1).at("spec"), "prev+lz4");
    EXPECT_NEAR(std::stod(rows[1].at("ratio")), 2, 0.15) << cutting;
    EXPECT_THAT(rows[1].at("note"), HasSubstr("old.safetensors"));
  }
  const auto own =
      parseCsv(run("bench new.safetensors --base old.safetensors -c prev+tensor:2 --time 0 --csv -").output);
  EXPECT_NEAR(std::stod(own.at(0).at("ratio")), 2, 0.02);
  for (const char* base : {"old", "new"})
    run(fmt::format("bench new.safetensors --base {0}.safetensors -c lz4 --time 0 --json {0}.json", base));
  const Finished compared = run("compare new.json old.json --fail-over 5% --fail-on ratio --allow-absent");
  EXPECT_EQ(compared.status, 0);
  EXPECT_THAT(compared.output + compared.errors, HasSubstr("another base"));
  EXPECT_THAT(run("bench new.safetensors --base text").errors, HasSubstr("no item with the name"));
  EXPECT_EQ(run("bench new.safetensors --base old.safetensors --csv old.safetensors").status, 2);
}

TEST_F(Cli, ThreadsAndStepsAreKeptInASavedRun) {
  const auto rows = parseCsv(
      run("bench text --chunk 1KiB -c dict+zstd --threads 1..2 --time 0 --csv - --json run.json").output);
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[2].at("contexts"), "2");
  EXPECT_EQ(rows[2].at("threads"), "1");
  const auto compared = parseCsv(run("compare run.json run.json --csv -").output);
  EXPECT_EQ(compared.at(0).at("contexts"), "1");
  EXPECT_EQ(compared.back().at("contexts"), "2");
  EXPECT_EQ(parseCsv(run("bench text -c lz4 --time 0 --csv -").output).at(0).at("contexts"), "");
  EXPECT_EQ(run("bench text --threads 0").status, 2);
}

TEST_F(Cli, AnotherBuildIsMeasuredInPairsWithItsTrueVersion) {
  writeOtherZstd(scratch);
  const auto rows = parseCsv(run("bench text -c zstd,lz4 --library New=other --time 2s --csv -").output);
  ASSERT_EQ(rows.size(), 4);
  EXPECT_NE(rows[0].at("library_version"), "9.9.9");
  EXPECT_EQ(rows[1].at("spec"), "zstd@new");
  EXPECT_EQ(rows[1].at("library_version"), "9.9.9");
  EXPECT_NE(rows[1].at("compress_vs_baseline"), "");
  EXPECT_EQ(rows[2].at("compress_vs_baseline"), "");
}

TEST_F(Cli, ABuildThatWouldFallBackIsRefused) {
  writeOtherZstd(scratch);
  EXPECT_THAT(run("bench text -c lz4@new --library new=other").errors, HasSubstr("no shared library of lz4"));
  EXPECT_THAT(run("bench text -c lz4 --library new=other").errors, HasSubstr("none of these codecs"));
  EXPECT_THAT(run("bench text -c zstd@new").errors, HasSubstr("--library new=PREFIX"));
  runCommand("mv other/lib/libzstd.so.1 other/lib/libzstd.so.2", scratch);
  const Finished renamed = run("bench text --library new=other");
  EXPECT_EQ(renamed.status, 1);
  EXPECT_THAT(renamed.errors, HasSubstr("has libzstd.so.2"));
  const auto system = Worker().librariesOf(catalog().require("zstd")->module).back().file;
  std::filesystem::create_symlink(system, scratch.path("other/lib/libzstd.so.1"));
  EXPECT_THAT(run("bench text --library new=other").errors, HasSubstr("uses anyway"));
}
