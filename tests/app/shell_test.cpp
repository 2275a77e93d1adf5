#include "core/base/text.h"
#include "tests/support/cli_test.h"

using testing::Contains;

TEST_F(Cli, CompletionKnowsCommandsOptionsAndTheirValues) {
  const auto offered = [&](const std::string& words) {
    return split(trimmed(run("--complete " + words).output), '\n');
  };
  EXPECT_THAT(offered("rec"), ElementsAre("recommend", "recipe", "record"));
  EXPECT_THAT(offered("bench --ti"), ElementsAre("--time", "--timeout"));
  EXPECT_THAT(offered("bench x -c snappy,lz4"), ElementsAre("snappy,lz4", "snappy,lz4hc"));
  EXPECT_THAT(offered("transfer x --link 10g"), Contains("10gbe"));
  EXPECT_THAT(offered("bench cn"), ElementsAre("cnn-training", "<file>"));
  EXPECT_THAT(offered("bench x --json ''"), ElementsAre("<file>"));
  EXPECT_THAT(offered("bench x --time ''"), ElementsAre(""));
}

TEST_F(Cli, TheManPageHasEveryCommandAndOption) {
  std::string page = run("--man").output;
  std::erase(page, '\\');
  for (const std::string& command : split(trimmed(run("--complete ''").output), '\n')) {
    EXPECT_THAT(page, HasSubstr(".SS " + command + '\n'));
    for (const std::string& option : split(trimmed(run("--complete " + command + " --").output), '\n')) {
      if (option != "--help") {
        EXPECT_THAT(page, HasSubstr(option + "fR"));
      }
    }
  }
}

TEST_F(Cli, AnyTextSurvivesAsAWordOfTheShell) {
  for (const std::string text :
       {"plain", "", "a b", "it's", "$(touch x)`y`", "*", "~", "a\nb", "\\", "数据;&|<>"})
    EXPECT_EQ(runCommand("printf '[%s]' " + shellWord(text), scratch).output, '[' + text + ']');
}

TEST_F(Cli, BenchTakesSeveralChunkSizesEachWithItsOwnFrontier) {
  const auto rows =
      parseCsv(run("bench text -c zstd:1 --chunk 1KiB --chunk whole --chunk 1024 --time 0 --csv -").output);
  ASSERT_EQ(rows.size(), 4);
  EXPECT_THAT(rows[0], testing::IsSupersetOf(CsvRow{{"chunk_bytes", "1024"}, {"pareto", "true"}}));
  EXPECT_THAT(rows[2], testing::IsSupersetOf(CsvRow{{"chunk_bytes", "0"}, {"pareto", "true"}}));
}
