#include <csignal>
#include <future>

#include "core/base/text.h"
#include "core/runs/run_source.h"
#include "tests/support/sweep_test.h"

TEST_F(Cli, MergedShardsHaveTheRowsAndSizesOfOneRun) {
  std::vector<float> wave(4000);
  for (size_t i = 0; i < wave.size(); ++i) wave[i] = std::sin(static_cast<float>(i) / 50);
  scratch.write("wave", {reinterpret_cast<const char*>(wave.data()), wave.size() * sizeof(float)});
  const std::string bench =
      "bench text wave --type float32 --error 1% -c lz4,tensor:2 --chunk 4KiB --chunk 8KiB --time 0 ";
  size_t rows = 0;
  for (const int i : {1, 2, 3}) {
    EXPECT_EQ(run(bench + fmt::format("--shard {0}/3 --json {0}.json", i)).status, 0);
    rows += loadRun(scratch.path(fmt::format("{}.json", i))).rows.size();
  }
  const Finished merged = run("merge 3.json 1.json 2.json --json all.json --csv -");
  EXPECT_EQ(std::pair(merged.status, merged.errors), std::pair(0, std::string()));
  EXPECT_EQ(sizesIn(merged), sizesIn(run(bench + "--csv -")));
  EXPECT_EQ(sizesIn(merged).size(), rows);

  const Finished some = run("merge 1.json gone.json 3.json --json some.json");
  EXPECT_EQ(some.status, 1);
  EXPECT_THAT(some.errors, AllOf(HasSubstr("gone.json"), HasSubstr("shard 2 of 3 is missing")));
  EXPECT_THAT(some.output, HasSubstr("Merged 2 runs"));
  EXPECT_EQ(sizesIn(run("merge some.json 2.json --csv -")), sizesIn(merged));
}

TEST_F(Cli, MergedShardsKeepTheirBaseline) {
  for (const int i : {1, 2})
    run(fmt::format("bench text -c zstd:1..2 --baseline lz4 --time 2s --shard {0}/2 --json {0}.json", i));
  const std::vector<CsvRow> rows = parseCsv(run("merge 1.json 2.json --csv -").output);
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].at("compress_vs_baseline"), "1");
  EXPECT_NE(rows[1].at("compress_vs_baseline"), "");
  EXPECT_NE(rows[2].at("compress_vs_baseline"), "");
}

TEST_F(Cli, AShardMayBeEmpty) {
  EXPECT_EQ(run("bench text -c lz4 --shard 5/5 --json 5.json").status, 0);
  EXPECT_TRUE(loadRun(scratch.path("5.json")).rows.empty());
  EXPECT_THAT(run("merge 5.json --json all.json").errors, HasSubstr("shards 1-4 of 5 are missing"));
}

TEST_F(Cli, AKilledShardKeepsItsRowsAndResumes) {
  const std::string bench = "bench text --time 0 " + waitingSweep("lz4,zstd:1..3");
  const std::string file = scratch.path("run.json");
  const HeldCodec held;
  auto killed = std::async(std::launch::async, [&] { return run(bench + " --shard 1/1 --json " + file); });
  EXPECT_TRUE(eventually([&] { return measuredIn(file).size() == 5; }));
  kill(processesWith("packscope-cli", "cmdline", file).at(0), SIGKILL);
  killed.wait();
  held.release();
  const std::map<std::string, double> before = measuredIn(file);
  EXPECT_THAT(run("merge run.json --json all.json").errors, HasSubstr("shard 1 of 1 is unfinished"));

  EXPECT_EQ(run(bench + " --shard 1/1 --json run.json --resume").status, 0);
  EXPECT_THAT(measuredIn(file), testing::IsSupersetOf(before));
  const Finished merged = run("merge run.json --csv -");
  EXPECT_EQ(merged.errors, "");
  EXPECT_EQ(sizesIn(merged), sizesIn(run(bench + " --csv -")));
}

TEST_F(Cli, ResumeKeepsTheRowsOfTheSameBytes) {
  const std::string bench = "bench text --time 0 --json run.json --resume --csv - -c ";
  const std::string file = scratch.path("run.json");
  EXPECT_EQ(run(bench + "lz4,xz").status, 0);
  const std::map<std::string, double> first = measuredIn(file);
  const Finished other = run(bench + "zstd,lz4");
  EXPECT_EQ(sizesIn(other), sizesIn(run("bench text --time 0 --csv - -c zstd,lz4")));
  EXPECT_THAT(other.errors, HasSubstr("also keeps 1 row"));
  EXPECT_THAT(measuredIn(file), AllOf(testing::SizeIs(4), testing::IsSupersetOf(first)));

  scratch.write("text", noise(50'000));
  EXPECT_THAT(run(bench + "lz4").errors, HasSubstr("for other bytes, and are kept as 'text (earlier)'"));
  EXPECT_EQ(measuredIn(file).size(), 6);

  scratch.write("run.json", "{");
  EXPECT_THAT(run(bench + "lz4").errors, HasSubstr("cannot resume from run.json"));
  EXPECT_EQ(contentOf(file), "{");
}

TEST_F(Cli, ResumeKeepsTheRowsOfEachWayToReadAnInputAndFindsThemAgain) {
  scratch.write("data/a", prose(40'000));
  scratch.write("data/b", noise(40'000));
  scratch.write("old/a", noise(40'000));
  const std::string bench = "bench data -c lz4 --time 0 --json run.json --resume --csv - ";
  const std::vector<std::string> ways{"",
                                      "--select a",
                                      "--select b",
                                      "--sample 8KiB",
                                      "--sample 16KiB",
                                      "--type float32",
                                      "--type int32",
                                      "--base old"};
  const auto surveys = [&] {
    std::multiset<double> times;
    for (const auto& [id, seconds] : measuredIn(scratch.path("run.json"))) times.insert(seconds);
    return times;
  };
  std::vector<std::string> tables;
  size_t rows = 0;
  for (const std::string& way : ways) {
    rows += parseCsv(tables.emplace_back(run(bench + way).output)).size();
    EXPECT_EQ(surveys().size(), rows) << way;
  }
  const std::multiset<double> all = surveys();
  for (size_t i = 0; i < ways.size(); ++i) {
    EXPECT_EQ(run(bench + ways[i]).output, tables[i]);
    EXPECT_EQ(surveys(), all) << ways[i];
  }
  EXPECT_THAT(run("merge run.json --csv -").output, HasSubstr("data (earlier, --select a)"));
}

TEST_F(Cli, ResumeKnowsACodecByItsBytes) {
  writeOtherZstd(scratch);
  std::filesystem::copy(buildFolder() / "tests/modules/runs.so", scratch.path());
  const std::string bench =
      "bench text --plugin runs.so --library new=other --time 0 --json run.json --resume -c ";
  const auto measuredAgainBy = [&](const std::string& codecs) {
    const std::map<std::string, double> before = measuredIn(scratch.path("run.json"));
    EXPECT_EQ(run(bench + codecs).status, 0);
    std::vector<std::string> again;
    for (const auto& [id, seconds] : measuredIn(scratch.path("run.json"))) {
      if (before.at(id) != seconds) again.push_back(split(id, '\n')[1]);
    }
    return again;
  };
  run(bench + "runs,runs:shortest=5,zstd@new,lz4");
  EXPECT_THAT(measuredAgainBy("runs,zstd@new,lz4"), ElementsAre());
  runCommand("echo >>runs.so", scratch);
  EXPECT_THAT(measuredAgainBy("runs,zstd@new,lz4"), ElementsAre("runs"));
  // The file now has rows of both builds.
  EXPECT_THAT(measuredAgainBy("runs,runs:shortest=5,zstd@new"), ElementsAre("runs:shortest=5"));
  runCommand("echo >>$(ls other/lib/*)", scratch);
  EXPECT_THAT(measuredAgainBy("runs,zstd@new,lz4"), ElementsAre("zstd@new"));
}

TEST_F(Cli, ASecondWriterOfARunIsRefused) {
  const HeldCodec held;
  auto first = std::async(std::launch::async, [&] {
    return run("bench text --time 0 --json run.json --resume " + waitingSweep("lz4"));
  });
  EXPECT_TRUE(eventually([&] { return measuredIn(scratch.path("run.json")).size() == 2; }));
  runCommand("ln -s run.json link.json; cp run.json copy.json", scratch);
  for (const char* call : {"bench text -c xz --time 0 --resume --json link.json",
                           "bench text --time 0 --json run.json", "merge copy.json --json run.json"}) {
    const Finished second = run(call);
    EXPECT_EQ(second.status, 1);
    EXPECT_THAT(second.errors, HasSubstr("another Packscope is measuring"));
  }
  held.release();
  EXPECT_EQ(first.get().status, 0);
  EXPECT_EQ(runCommand("ls -A | grep lock", scratch).output, "");
}

TEST_F(Cli, SharingOutASweepRefusesWhatCannotWork) {
  runCommand("mkfifo pipe", scratch);
  for (const auto& [call, cause] : std::vector<std::pair<const char*, const char*>>{
           {"bench text --shard 0/2", "from 1 to 2"},
           {"bench text --shard 3/2", "from 1 to 2"},
           {"bench text --shard 2", "such as 2/8"},
           {"bench text --resume", "needs --json"},
           {"bench text --slurm 2 --shard 1/2", "no --shard"},
           {"bench text --slurm 2 --on far", "no --on"},
           {"bench - --slurm 2 <text", "standard input"},
           {"bench pipe --slurm 2", "pipe or device"},
           {"bench . --slurm 2", "would change the input"},
           {"bench text --sbatch=-t1", "need --slurm"},
           {"bench text --slurm 2 --sbatch \"-J 'a\"", "not closed"},
           {"bench text --slurm 2 --sbatch --array=1", "leave out --array"},
           {"merge text", "needs --json"},
           {"merge text --json text", "would destroy"}}) {
    const Finished finished = run(call);
    EXPECT_EQ(finished.status, 2) << call;
    EXPECT_THAT(finished.errors, HasSubstr(cause));
  }
  for (int again = 0; again < 2; ++again) {
    EXPECT_THAT(runCommand("PATH=${PATH%%:*} packscope-cli bench text -c lz4 --slurm 2", scratch).errors,
                AllOf(HasSubstr("cannot start sbatch"), HasSubstr("login node")));
  }
}
