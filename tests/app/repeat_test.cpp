#include "core/base/json.h"
#include "tests/support/sweep_test.h"

namespace {

class Repeating : public Cli {
 protected:
  std::vector<std::string> sortedSizes(const std::string& command) const {
    const Finished finished = run(command + " --csv -");
    EXPECT_EQ(finished.status, 0) << finished.errors;
    EXPECT_THAT(finished.errors, Not(HasSubstr("changed")));
    std::vector<std::string> sizes = sizesIn(finished);
    std::ranges::sort(sizes);
    return sizes;
  }

  void expectEnd(const std::string& command, int status, const std::string& words) const {
    const Finished finished = run(command);
    EXPECT_EQ(finished.status, status) << finished.errors;
    EXPECT_THAT(finished.errors, HasSubstr(words));
  }
};

}  // namespace

TEST_F(Repeating, GivesTheRowsOfInputsThatWereReadInDifferentWays) {
  std::filesystem::create_directory(scratch.path("logs"));
  scratch.write("logs/a.log", records(300));
  scratch.write("logs/b.txt", records(100));
  std::vector<float> wave(8192);
  for (size_t i = 0; i < wave.size(); ++i) wave[i] = std::sin(static_cast<float>(i) / 50);
  scratch.write("wave\xE9", {reinterpret_cast<const char*>(wave.data()), wave.size() * 4});
  scratch.write("old", 'x' + prose(50'000).substr(1));
  run("bench logs --each --select '*.log' --batch 50 -c dict+zstd --time 0 --json 1.json");
  run("bench wave* --type float32 --sample 16KiB --error 1% -c round+lz4 --chunk 4KiB --chunk whole --time 0 "
      "--json 2.json");
  run("bench text --base old -c prev+zstd --threads 1,2 --time 0 --timeout 77s --json 3.json");
  const std::vector<std::string> merged = sortedSizes("merge 1.json 2.json 3.json --json all.json");
  EXPECT_EQ(merged.size(), 12);
  EXPECT_EQ(sortedSizes("repeat all.json --json again.json"), merged);
  const packscope::Run again = readRunFile(scratch.path("again.json"));
  EXPECT_TRUE(again.wholeRequest() == readRunFile(scratch.path("all.json")).wholeRequest());
  EXPECT_EQ(again.request.engine.timeout.count(), 77);
}

TEST_F(Repeating, ShardsAndResumedRunsHoldTheirRequests) {
  const std::string bench = "bench text -c lz4,zstd:1..3 --time 0 --jobs 1 ";
  const std::vector<std::string> ofShard = sortedSizes(bench + "--shard 1/2 --json 1.json");
  EXPECT_EQ(sortedSizes("repeat 1.json"), ofShard);
  run(bench + "--sample 8KiB --json run.json");
  run(bench + "--json run.json --resume");
  EXPECT_EQ(sortedSizes("repeat run.json"), sortedSizes("merge run.json"));
  for (const char* file : {"1.json", "run.json"})
    EXPECT_EQ(readRunFile(scratch.path(file)).request.engine.jobs, 1);
}

TEST_F(Repeating, KeepsTheBaselineAndTakesOtherLimits) {
  run("bench text -c lz4 --baseline snappy --time 0.2s --json run.json");
  EXPECT_THAT(run("repeat run.json --timeout 9s --json again.json").output, HasSubstr("over that of snappy"));
  const EngineSettings limits = readRunFile(scratch.path("again.json")).request.engine;
  EXPECT_EQ(std::pair(limits.refineBudget.count(), limits.timeout.count()), std::pair(0.2, 9.0));
}

TEST_F(Repeating, FindsMovedInputsAndSaysWhichHaveChanged) {
  runCommand(
      "mkdir -p there/data && cp text there/data && cd there && "
      "packscope-cli bench data/text - <../text -c lz4 --time 0 --json ../run.json && cd .. && "
      "mv there/data . && rmdir there && echo other >text",
      scratch);
  expectEnd("repeat run.json", 1, "--input stdin=PATH");
  EXPECT_EQ(sortedSizes("repeat run.json --input stdin=data/text"), sortedSizes("merge run.json"));
  expectEnd("repeat run.json --input stdin=text", 0, "warning: the bytes of stdin have changed");
  expectEnd("repeat run.json --input typo=text", 2, "no input 'typo'");
  expectEnd("repeat run.json --input stdin=text --csv data/text", 2, "data/text");
  EXPECT_EQ(contentOf(scratch.path("data/text")), prose(50'000));
}

TEST_F(Repeating, LoadsNoCodeAndCallsNoHostThatOnlyTheRunNames) {
  std::filesystem::copy(buildFolder() / "tests/modules/runs.so", scratch.path());
  const std::string library = "--library new=" + writeOtherZstd(scratch);
  run("bench text --plugin runs.so -c runs,zstd@new --time 0 --json run.json " + library);
  expectEnd("repeat run.json", 2, "add --plugin runs.so " + library);
  expectEnd("repeat run.json --plugin runs.so", 2, "rows of zstd@new,");
  EXPECT_EQ(sortedSizes("repeat run.json --plugin runs.so " + library), sortedSizes("merge run.json"));

  run("bench text -c lz4 --time 0 --json far.json");
  Json theirs = Json::parse(contentOf(scratch.path("far.json")));
  theirs["request"].update({{"json", "written"}, {"csv", "written"}, {"plugin", {"absent.so"}}});
  theirs["request"]["inputs"][0]["on"] = "far";
  scratch.write("far.json", toText(theirs));
  expectEnd("repeat far.json", 2, "add --on far; or --input text=PATH");
  EXPECT_EQ(sortedSizes("repeat far.json --input text=text").size(), 2);
  EXPECT_FALSE(std::filesystem::exists(scratch.path("written")));
}

TEST_F(Repeating, TakesOlderRunsAsFarAsTheyTell) {
  const std::string samples = (sourceFolder() / "tests/samples/").string();
  const std::string old = samples + "run-of-release-0.3.json";
  expectEnd("repeat " + old, 1, "--input logs=PATH");
  std::filesystem::create_directory(scratch.path("logs"));
  std::string lines;
  for (int i = 1; i <= 2000; ++i) lines += fmt::format("{}\n", i);
  scratch.write("logs/a.log", lines);
  scratch.write("logs/b.txt", "left out");
  EXPECT_THAT(run("repeat --time 0 " + old).errors, Not(HasSubstr("packscope:")));
  EXPECT_EQ(parseCsv(run("repeat --time 0 --csv - " + old).output).at(0).at("cutting"), "50 lines");
  EXPECT_EQ(sortedSizes("repeat --time 0 " + samples + "run-format-1.json").size(), 3);
  expectEnd("repeat " + samples + "lzbench.csv", 1, "is lzbench's");
}
