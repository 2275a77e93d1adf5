#include <csignal>
#include <future>

#include "core/remote/remote_machine.h"
#include "core/runs/run_file.h"
#include "core/transfer/study.h"
#include "tests/support/cli_test.h"
#include "tests/support/ssh_server.h"
#include "tests/support/sweep_test.h"

namespace {

class Remote : public Cli {
 protected:
  void SetUp() override {
    if (!server.whyNot().empty()) GTEST_SKIP() << server.whyNot();
  }

  // A program that says that it is `version`, and then runs `rest` as the far end.
  std::string pretender(const std::string& rest, const char* version = PACKSCOPE_VERSION) const {
    const std::string path = scratch.write(
        "pretender",
        fmt::format("#!/bin/sh\n[ $1 = --version ] && exec echo Packscope {}\n{}\n", version, rest));
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return "far=" + path;
  }

  // One row that ends, and one that hangs.
  std::vector<RowKey> planOn(RemoteMachine& machine) const {
    const Catalog there =
        machine.describe({{(buildFolder() / "tests/modules/faulty.so").string()}}, {}).catalog;
    const auto data = std::make_shared<const Dataset>(machine.loadInput(text, {}).datasets.at(0));
    return planRows({data}, parseSpecs("lz4,faulty:fault=hang", there), 0);
  }

  const EngineSettings bothAtOnce{.refineBudget = Seconds(0), .jobs = 2};
  const SshServer server;
  const std::string text = scratch.path("text");
};

}  // namespace

TEST_F(Remote, GivesTheRowsThatThisMachineWould) {
  const std::string name = "-a 'b' $(touch x);\n\xE9";
  scratch.write(name, records(300));
  const std::string options = " --batch 50 -c lz4,dict+zstd,zstd:1..2 --time 0.3s --csv - $PWD/-a*";
  const std::vector<CsvRow> here = parseCsv(run("bench" + options).output);
  const Finished finished = run("bench --on far --json run.json" + options);
  EXPECT_EQ(finished.status, 0) << finished.errors;
  const std::vector<CsvRow> there = parseCsv(finished.output);
  ASSERT_EQ(there.size(), 5);
  for (size_t i = 0; i < there.size(); ++i) {
    for (const char* column : {"dataset", "spec", "cutting", "compressed_bytes", "library_version"})
      EXPECT_EQ(there[i].at(column), here.at(i).at(column));
    EXPECT_EQ(there[i].at("machine"), "far");
    EXPECT_EQ(here[i].at("machine"), "");
  }
  const Row saved = readRunFile(scratch.path("run.json")).rows.at(0);
  EXPECT_EQ(saved.dataset->siteName(), "far");
  EXPECT_TRUE(saved.chunks);
  EXPECT_THAT(run("repeat run.json").errors, HasSubstr("add --on far;"));
  EXPECT_EQ(sizesIn(run("repeat run.json --on far --time 0 --csv -")), sizesIn(finished));
  EXPECT_TRUE(eventually([&] { return server.farEnds().empty(); }));
}

TEST_F(Remote, MeasuresAndListsARegion) {
  const std::string options = " $PWD/text --region 1kB:9kB --region 5kB: --csv -";
  EXPECT_EQ(run("inspect --on far" + options).output, run("inspect" + options).output);
  const CsvRow there = parseCsv(run("bench --on far -c lz4 --time 0 --json run.json" + options).output).at(0);
  EXPECT_EQ(there.at("dataset"), "text[1000B:9000B][5000B:]");
  for (const char* command :
       {"bench text --region 6kB:9kB -c lz4 --time 0 --csv -", "repeat run.json --on far --csv -"})
    EXPECT_EQ(parseCsv(run(command).output).at(0).at("compressed_bytes"), there.at("compressed_bytes"));
}

TEST_F(Remote, ListsInspectsAndRecommends) {
  EXPECT_EQ(run("codecs --on far --csv -").output, run("codecs --csv -").output);
  runCommand("tar cf both.tar text", scratch);
  EXPECT_EQ(run("inspect --on far $PWD/both.tar").output, run("inspect $PWD/both.tar").output);
  scratch.write("large", prose(2'000'000));
  const Finished found =
      run("recommend --on far $PWD/large --for storage --cpu-price 0 -c lz4,zlib --time 3s --csv -");
  EXPECT_EQ(parseCsv(found.output).at(0).at("spec"), "zlib") << found.errors;
  EXPECT_THAT(run("bench --on far absent").errors, HasSubstr("on far: "));

  const RemoteMachine::Folder folder = RemoteMachine({"far"}).listFolder(scratch.path(), {});
  EXPECT_EQ(std::ranges::find(folder.entries, "large", &RemoteMachine::Folder::Entry::name)->bytes,
            2'000'000);
}

TEST_F(Remote, NamesTheRemedyForAHostThatDoesNotWork) {
  for (const auto& [host, remedy] :
       std::vector<std::pair<std::string, const char*>>{{"nowhere", "Check its spelling"},
                                                        {"stranger", "Run 'ssh stranger' once"},
                                                        {"impostor", "may be another machine"},
                                                        {"locked", "ssh-copy-id locked"},
                                                        {"far=no-such-program", "Install Packscope"},
                                                        {pretender("", "0.2.0"), "has Packscope 0.2.0"}}) {
    const Finished finished = run("bench text --on " + host);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.errors, HasSubstr(remedy));
  }
  EXPECT_REFUSED(RemoteMachine(Host::parse(pretender("cat >/dev/null")), Seconds(1)).describe({}, {}),
                 "does not answer");
}

TEST_F(Remote, TakesNoBannerOrLoginScriptForTheCause) {
  const std::string banner = "Chatter: Permission denied (publickey) means that your key has expired\n";
  const std::string chatter =
      "echo Packscope 9 is chatter; echo 'Chatter: error while loading modules' >&2; printf Chatter\n";
  const auto expectCause = [&](const std::string& host, const char* cause) {
    EXPECT_THAT(run("bench text --on " + host).errors, AllOf(HasSubstr(cause), Not(HasSubstr("hatter"))));
  };
  server.setBannerAndLoginScript(banner, chatter);
  EXPECT_EQ(run("codecs --on far").status, 0);
  expectCause("far=no-such-program", "Install Packscope");
  expectCause("far=/bin/false", "ended with status 1");
  expectCause(pretender("echo out of luck >&2; exit 1"), "out of luck");
  expectCause(pretender("echo '{\"protocol\": 2}'; read request; kill -9 $$"), "was lost");
  server.setBannerAndLoginScript(banner, chatter + "exit 3");
  expectCause("far", "login on far ended with status 3");
}

TEST_F(Remote, KeepsHostsAndPathsAsText) {
  for (const char* host : {"-oProxyCommand=id", "'far;id'", "'$(id)'", "me@-far", "'far far'"})
    EXPECT_EQ(run(fmt::format("bench text --on={}", host)).status, 2) << host;
  EXPECT_THAT(run("bench text --on \"far=x; touch $PWD/ran\"").errors, HasSubstr("has no x; touch"));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("ran")));
  EXPECT_THAT(run("bench - --on far <text").errors, HasSubstr("never travels"));
}

TEST_F(Remote, TakesWhatTheOtherEndSendsAsInput) {
  const auto refusalOf = [&](const std::string& sends) {
    return run("bench text --on " +
               pretender("echo '{\"protocol\": 2}'; read request; " + sends + "; cat >/dev/null"))
        .errors;
  };
  EXPECT_THAT(refusalOf("echo nonsense"), HasSubstr("far sent what Packscope cannot use"));
  EXPECT_THAT(refusalOf(R"(echo '{"id": 1, "answer": [7]}')"),
              HasSubstr("far sent what Packscope cannot use"));
  EXPECT_THAT(refusalOf("yes [ | head -n 100000 | tr -d '\\n'; echo"), HasSubstr("nested too deeply"));
  EXPECT_THAT(refusalOf("cat /dev/zero"), HasSubstr("past the limit"));
  EXPECT_THAT(refusalOf(R"(printf '%s\n' '{"id": 1, "error": "\u001b[2J"}')"), HasSubstr("on far: ?[2J"));
}

TEST_F(Remote, StopEndsTheWorkersThere) {
  const auto machine = std::make_shared<RemoteMachine>(Host{"far"});
  const std::vector<RowKey> keys = planOn(*machine);
  std::stop_source stop;
  const std::vector<Row> rows = measure(
      keys, bothAtOnce, {.onRow = [&](const Row& /*row*/) { stop.request_stop(); }}, stop.get_token());
  EXPECT_EQ(rows[0].status, Status::Provisional);
  EXPECT_EQ(rows[1].status, Status::Cancelled);
  EXPECT_TRUE(eventually([&] { return server.farEnds().size() == 1; }));
}

TEST_F(Remote, ADroppedConnectionKeepsWhatArrivedLeavesNothingAndResumes) {
  for (const int signal : {SIGKILL, SIGSTOP}) {
    const auto machine = std::make_shared<RemoteMachine>(Host{"far"}, Seconds(signal == SIGSTOP ? 6 : 60));
    std::vector<RowKey> keys = planOn(*machine);
    ResultStore store;
    std::string why;
    const auto drop = [&](const Row& /*row*/) { kill(server.clients().at(0), signal); };
    measureInto(store, keys, bothAtOnce,
                {.onRow = drop, .onLost = [&](const std::string& said) { why = said; }});
    EXPECT_THAT(why, HasSubstr("the connection to far was lost"));
    EXPECT_TRUE(eventually([&] { return server.farEnds().empty(); }));
    const double surveyed = store.find(keys[0])->survey.compress;
    ASSERT_GT(surveyed, 0);

    keys[1].spec = specs("zstd")[0];
    measureInto(store, keys, {Seconds(0)});
    EXPECT_EQ(store.find(keys[0])->survey.compress, surveyed);
    EXPECT_EQ(store.find(keys[1])->status, Status::Provisional);
  }
}

TEST_F(Remote, BenchResumesAfterADroppedConnection) {
  const auto saved = [&] { return measuredIn(scratch.path("run.json")); };
  const std::string hold = scratch.write("far/wait-now", "");
  // The far end takes its temporary folder from a wrapper, since ssh passes no variable on.
  const std::string host = pretender(fmt::format("TMPDIR={} exec packscope-cli \"$@\"", scratch.path("far")));
  const std::string command = fmt::format(
      "bench $PWD/text --on {} --time 0 --json run.json --resume --csv - {}", host, waitingSweep("lz4"));
  auto first = std::async(std::launch::async, [&] { return run(command); });
  EXPECT_TRUE(eventually([&] { return saved().size() == 2; }));
  kill(server.clients().at(0), SIGKILL);
  const Finished dropped = first.get();
  EXPECT_EQ(dropped.status, 1);
  EXPECT_THAT(dropped.errors, AllOf(HasSubstr("was lost"), HasSubstr("--resume")));
  const std::map<std::string, double> arrived = saved();

  std::filesystem::remove(hold);
  const Finished resumed = run(command);
  EXPECT_EQ(resumed.status, 0) << resumed.errors;
  EXPECT_EQ(saved().size(), 3);
  EXPECT_THAT(saved(), testing::IsSupersetOf(arrived));
  for (const CsvRow& row : parseCsv(resumed.output)) EXPECT_EQ(row.at("machine"), "far");
}

TEST_F(Remote, ShardsOfTwoHostsJoinAndWholeRunsStayApart) {
  const std::string bench = "bench $PWD/text -c lz4,zstd --time 0 ";
  run(bench + "--on one --shard 1/2 --json 1.json");
  run(bench + "--on two --shard 2/2 --json 2.json");
  EXPECT_EQ(sizesIn(run("merge 1.json 2.json --csv -")), sizesIn(run(bench + "--csv -")));
  run(bench + "--on one --json 1.json");
  run(bench + "--on two --json 2.json");
  const std::vector<CsvRow> apart = parseCsv(run("merge 1.json 2.json --csv -").output);
  ASSERT_EQ(apart.size(), 6);
  EXPECT_EQ(apart[0].at("machine") + apart[3].at("machine"), "onetwo");
}

TEST_F(Remote, DoesNotResumeOnOtherBytes) {
  const auto machine = std::make_shared<RemoteMachine>(Host{"far"});
  const std::vector<RowKey> keys = planOn(*machine);
  kill(server.clients().at(0), SIGKILL);
  scratch.write("text", noise(1000));
  EXPECT_TRUE(eventually([&] {
    std::string why;
    measure({keys[0]}, {}, {.onLost = [&](const std::string& said) { why = said; }});
    return why.find("has changed") != std::string::npos;
  }));
}

TEST_F(Remote, ATransferCanEndOnTheOtherMachine) {
  const Finished finished = run("transfer $PWD/text --far-end far -c lz4 --link 1gbe --time 0 --csv -");
  EXPECT_EQ(parseCsv(finished.output).at(1).at("far_machine"), "far") << finished.errors;
  scratch.write("other", noise(50'000));
  EXPECT_THAT(run("transfer text --far-end far --far-input $PWD/other --link 1gbe").errors,
              HasSubstr("other bytes"));
}

TEST(FarEnd, EachMachineCompressesWhatItSendsAndDecompressesWhatItGets) {
  const Scratch scratch;
  Dataset trace =
      loadDataset(scratch.writeTrace("t", "end_us,call,bytes\n1,h2d,1000\n2,d2h,1000\n", prose(2000)));
  const auto near = std::make_shared<const Dataset>(trace);
  trace.site = {"far", thisMachine()};
  const auto far = std::make_shared<const Dataset>(trace);
  const auto rowOn = [](const DatasetPtr& dataset, float up, float down) {
    Row row{{dataset, specs("lz4")[0]}};
    row.record(
        {.timing = {up + down, (up + down) / 10}, .chunks = {{100, up, up / 10}, {100, down, down / 10}}});
    return row;
  };
  const Route route{.link = customLink(1e15, 0), .bus = findBus("none"), .farEnd = far};
  const Study study(near, 0, {rowOn(near, 1, 2), rowOn(far, 30, 400)}, route);
  EXPECT_NEAR(study.lanes.at(1).seconds.median, 1 + 3 + 400 + 0.2, 1e-3);
  EXPECT_EQ(Study(near, 0, {rowOn(near, 1, 2)}, route).lanes.size(), 1);
}
