#include "core/cluster/slurm.h"

#include <csignal>
#include <future>

#include "core/base/text.h"
#include "tests/support/slurm_cluster.h"
#include "tests/support/sweep_test.h"

namespace {

class OnSlurm : public Cli {
 protected:
  void SetUp() override {
    if (!cluster.whyNot().empty()) GTEST_SKIP() << cluster.whyNot();
  }

  std::future<Finished> start(const std::string& errorsTo = "") const {
    return std::async(std::launch::async, [=, this] {
      return run(sweep + " --slurm 2 --share-nodes --json " + file + errorsTo);
    });
  }
  // Until all rows but the one that waits are saved, and only its task is left.
  bool awaitAllButOne() const {
    return eventually([&] {
      size_t rows = 0;
      std::error_code ignored;
      for (const auto& entry : std::filesystem::directory_iterator(file + ".shards", ignored)) {
        if (entry.path().extension() == ".json") rows += measuredIn(entry).size();
      }
      return rows == 5 && tasks().size() == 1;
    });
  }
  std::vector<int> tasks() const { return processesWith("packscope-cli", "cmdline", file + ".shards"); }
  void signalSubmitter(int signal) const {
    for (const int id : processesWith("packscope-cli", "cmdline", file + '\0')) kill(id, signal);
  }

  const SlurmCluster cluster;
  const std::string sweep = "bench text --time 0 --csv - " + waitingSweep("lz4,zstd:1..3");
  const std::string file = scratch.path("run.json");
};

}  // namespace

TEST_F(OnSlurm, GivesTheRowsOfOneRunAndThenMeasuresOnlyWhatIsMissing) {
  const std::string input = "-a 'b' $(touch ran);\n\xE9";
  const std::string output = "100%j \"$(touch ran)\".json";
  scratch.write(input, records(300));
  const auto bench = [&](const std::string& options) {
    return run(fmt::format("bench --batch 50 --time 0 --csv - {} -- text {}", options, shellWord(input)));
  };
  const std::string slurm = " --sbatch \"--comment='a b' -t 5\" --json " + shellWord(output) + " --slurm ";
  const Finished first = bench("-c lz4,zstd:1..2" + slurm + "2");
  EXPECT_EQ(first.status, 0) << first.errors;
  EXPECT_EQ(sizesIn(first), sizesIn(bench("-c lz4,zstd:1..2")));
  EXPECT_THAT(cluster.submissions(),
              ElementsAre(AllOf(HasSubstr("--exclusive --comment=a b -t 5"), HasSubstr("--array=1-2 "))));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("ran")));
  EXPECT_EQ(sizesIn(run("repeat --csv - " + shellWord(output))), sizesIn(first));
  EXPECT_EQ(readRunFile(scratch.path(output)).request.engine.refineBudget.count(), 0);
  const std::map<std::string, double> measured = measuredIn(scratch.path(output));

  EXPECT_EQ(bench("-c lz4,zstd:1..2" + slurm + "3").output, first.output);
  EXPECT_EQ(cluster.submissions().size(), 1);

  const Finished wider = bench("-c lz4,zstd:1..2,xz:9 --share-nodes" + slurm + "5");
  EXPECT_EQ(sizesIn(wider), sizesIn(bench("-c lz4,zstd:1..2,xz:9")));
  EXPECT_THAT(cluster.submissions().at(1), AllOf(HasSubstr("--array=1-2 "), Not(HasSubstr("--exclusive"))));
  EXPECT_THAT(measuredIn(scratch.path(output)), testing::IsSupersetOf(measured));
}

TEST_F(OnSlurm, MeasuresARebuiltPluginAgainAndKeepsTheFilesOtherRows) {
  std::filesystem::copy(buildFolder() / "tests/modules/runs.so", scratch.path());
  const std::string bench = "bench text --plugin runs.so --time 0 --json run.json --resume ";
  run(bench + "-c lz4 --sample 8KiB");
  const std::map<std::string, double> ofSample = measuredIn(file);
  run(bench + "-c xz");
  EXPECT_EQ(run(bench + "-c runs --slurm 1").status, 0);
  std::map<std::string, double> before = measuredIn(file);
  EXPECT_EQ(before.size(), ofSample.size() + 3);

  runCommand("echo >>runs.so", scratch);
  EXPECT_EQ(run(bench + "-c runs --slurm 1").status, 0);
  EXPECT_EQ(cluster.submissions().size(), 2);
  std::erase_if(before,
                [now = measuredIn(file)](const auto& row) { return now.at(row.first) == row.second; });
  EXPECT_THAT(before, ElementsAre(testing::Key(HasSubstr("\nruns\n"))));
}

TEST_F(OnSlurm, AKilledShardIsNamedAndMeasuredAgain) {
  const HeldCodec held;
  std::future<Finished> running = start();
  EXPECT_TRUE(awaitAllButOne());
  for (const int task : tasks()) kill(task, SIGKILL);
  const Finished first = running.get();
  held.release();
  EXPECT_EQ(first.status, 1);
  EXPECT_THAT(first.errors,
              AllOf(HasSubstr("of 2 did not finish"), HasSubstr(".log ends: Started on node.")));
  const std::map<std::string, double> kept = measuredIn(file);
  EXPECT_EQ(kept.size(), 5);

  const Finished second = start().get();
  EXPECT_EQ(second.status, 0) << second.errors;
  EXPECT_THAT(second.errors, HasSubstr("Submitted 1 of 2 shards"));
  EXPECT_EQ(sizesIn(second), sizesIn(run(sweep)));
  EXPECT_THAT(measuredIn(file), testing::IsSupersetOf(kept));
}

TEST_F(OnSlurm, CtrlCCancelsTheArrayAndKeepsWhatWasMeasured) {
  const HeldCodec held;
  std::future<Finished> running = start();
  EXPECT_TRUE(awaitAllButOne());
  signalSubmitter(SIGINT);
  const Finished stopped = running.get();
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.errors, AllOf(HasSubstr("Cancelled job"), HasSubstr("1 row not measured")));
  EXPECT_EQ(runCommand("squeue -h", scratch).output, "");
  EXPECT_THAT(tasks(), ElementsAre());
  EXPECT_EQ(measuredIn(file).size(), 5);
}

TEST_F(OnSlurm, ASecondCallWaitsForTheArrayOfOneThatWasKilled) {
  const HeldCodec held;
  std::future<Finished> running = start();
  EXPECT_TRUE(awaitAllButOne());
  EXPECT_THAT(start().get().errors, HasSubstr("another Packscope is measuring"));
  signalSubmitter(SIGKILL);
  running.wait();
  const std::string errors = scratch.write("errors", "");
  running = start(" 2>errors");
  EXPECT_TRUE(eventually([&] { return contentOf(errors).find("waiting for it") != std::string::npos; }));
  held.release();
  const Finished second = running.get();
  EXPECT_EQ(second.status, 0) << contentOf(errors);
  EXPECT_EQ(sizesIn(second), sizesIn(run(sweep)));
  EXPECT_EQ(cluster.submissions().size(), 1);
}

TEST_F(OnSlurm, NamesTheCauseOfAFailure) {
  const std::string bench = "bench -c lz4 --time 0 --slurm 1 ";
  const Finished refused = run(bench + "text --sbatch '-p absent'");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.errors, HasSubstr("invalid partition"));

  const Finished unseen = run(bench + "text --json " + cluster.hiddenFolder() + "/run.json");
  EXPECT_EQ(unseen.status, 1);
  EXPECT_THAT(unseen.errors, HasSubstr("the nodes cannot see"));

  // sbatch cannot spell this folder, so the script opens the log.
  std::filesystem::copy(scratch.path("text"), cluster.hiddenFolder());
  EXPECT_THAT(run(bench + cluster.hiddenFolder() + "/text --json 'a\\b.json'").errors,
              AllOf(HasSubstr(".log ends"), HasSubstr("hidden/text")));
}

// Several clusters need Slurm's database, so scripts stand in for it. The array lands on beta, and alpha has
// another job of the same number.
TEST_F(Cli, SlurmsProgramsAreToldTheClusterThatHasTheArray) {
  scratch.write("bin/sbatch", R"(#!/bin/sh
for script; do :; done
echo "$script" >queued; echo sbatch >>calls
[ -e answer-is-lost ] && exit 1
echo '7;beta')");
  scratch.write("bin/squeue", R"sh(#!/bin/sh
case "$*" in *alpha*) echo 'CLUSTER: alpha'; echo '7|RUNNING|None|other.sh';; esac
case "$*" in *beta*) echo 'CLUSTER: beta'; [ -e queued ] && echo "7|RUNNING|None|$(cat queued)";; esac
true)sh");
  scratch.write("bin/scancel", "#!/bin/sh\necho scancel \"$@\" >>calls; rm queued");
  const std::string start = R"(chmod +x bin/*; PATH=$PWD/bin:$PATH; rm -rf calls *.shards
until_it() { signal=$1 words=$2; shift 2; : >errors
  packscope-cli bench text -c lz4 --slurm 1 "$@" >/dev/null 2>errors &
  while kill -0 $! && ! grep -q "$words" errors; do sleep 0.02; done; kill -$signal $!; wait; }
)";
  for (const char* first :
       {"until_it KILL Submitted --sbatch=--cluster=beta", "until_it KILL Submitted --sbatch='-M alpha,beta'",
        "touch answer-is-lost; until_it KILL never --sbatch='--cluster alpha,beta'"}) {
    EXPECT_EQ(runCommand(start + first + "; until_it TERM 'waiting for it'; cat calls", scratch).output,
              "sbatch\nscancel --clusters=beta 7\n")
        << first;
  }
}

TEST(Sbatch, GetsWordsAsAShellWouldSplitThem) {
  EXPECT_THAT(shellWords(R"( -p  'a b'"c\"" $HOME\ * '' )"), ElementsAre("-p", "a bc\"", "$HOME *", ""));
  for (const char* own : {"--oversubscribe", "-s", "--exclusive=user"})
    EXPECT_THAT(Slurm({own}).sbatchCall("job", {1}, "log"), Not(testing::Contains("--exclusive")));
  EXPECT_THAT(Slurm().sbatchCall("job", {1, 2, 3, 7}, "5%/"),
              testing::IsSupersetOf({"--exclusive", "--array=1-3,7", "--output=5%%/%a.log"}));
}
