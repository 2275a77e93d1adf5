#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/base/error.h"
#include "core/datasets/loader.h"
#include "core/transfer/study.h"
#include "core/wire/client.h"
#include "core/wire/rounds.h"
#include "core/wire/server.h"
#include "core/worker/installed_codecs.h"
#include "tests/support/cli_test.h"

using namespace packscope::wire;

namespace {

const Address anyLoopbackPort{"127.0.0.1", 0};

class Wire : public testing::Test {
 protected:
  void serve(ServerSettings settings = {}, const Catalog& codecs = catalog()) {
    settings.address = anyLoopbackPort;
    if (settings.token.empty()) settings.token = settings_.hello.token = "shared";
    settings_.to = server_.emplace(settings, codecs).address();
    serving_ = std::jthread([this](const std::stop_token& stop) { server_->run(stop); });
  }

  Trial send(const DatasetPtr& dataset, const std::string& spec) {
    return Client(settings_, dataset, {}).tryOut(spec == "none" ? nullptr : specs(spec).data());
  }

  std::unique_ptr<FrameStream> connect() {
    return std::make_unique<FrameStream>(connectTo(settings_.to, Seconds(60), {}), Seconds(60));
  }

  std::unique_ptr<FrameStream> greet(const std::string& spec) {
    auto stream = connect();
    stream->send(FrameType::Hello, Hello{settings_.hello.token, spec}.encode());
    stream->receive(FrameType::Welcome, largestHello);
    return stream;
  }

  void expectItGoesOnServing() { EXPECT_EQ(send(text_, "none").wireBytes, text_->measuredBytes); }

  const DatasetPtr text_ = datasetOf(prose(100'000));
  ClientSettings settings_{.chunkBytes = 16 * KiB, .engine = {.refineBudget = Seconds(0)}};
  std::optional<Server> server_;
  std::jthread serving_;
};

}  // namespace

TEST_F(Wire, ATraceCrossesInEveryScheduleWithTheBytesThatTheModelCounts) {
  serve();
  const DatasetPtr trace = std::make_shared<Dataset>(loadDataset("cnn-training", {.sampleBytes = MiB}));
  for (const auto& [schedule, threads] : {std::pair{Schedule::Pipelined, 1U},
                                          {Schedule::Pipelined, 3U},
                                          {Schedule::Serial, 1U},
                                          {Schedule::Serial, 2U}}) {
    settings_.hello.schedule = schedule;
    settings_.hello.threads = threads;
    const Trial trial = send(trace, "shuffle4+zstd:1");
    double counted = 0;
    for (const CodedChunk& chunk : codingOf(*trial.row, workloadOf(*trace, settings_.chunkBytes)).chunks)
      counted += chunk.wireBytes;
    EXPECT_EQ(trial.wireBytes, counted);
    EXPECT_GT(trial.predictedSeconds, 0);
  }
}

TEST_F(Wire, StepsCrossWithTheBytesThatWereMeasured) {
  serve();
  settings_.hello.threads = 3;
  const DatasetPtr trace = std::make_shared<Dataset>(loadDataset("embedding-training"));
  const DatasetPtr random = datasetOf(noise(50'000));
  for (const Schedule schedule : {Schedule::Pipelined, Schedule::Serial}) {
    settings_.hello.schedule = schedule;
    for (const auto& [data, spec] :
         {std::pair{trace, "prev+tensor"}, {trace, "stream+lz4"}, {random, "prev+stream+zlib"}}) {
      const Trial trial = send(data, spec);
      EXPECT_EQ(trial.wireBytes, trial.row->compressedBytes) << spec;
    }
  }
  settings_.chunkBytes = KiB;
  const Trial trial = send(text_, "dict+zstd");
  EXPECT_EQ(trial.wireBytes, trial.row->compressedBytes + trial.row->setup.bytes);
}

TEST_F(Wire, ABaseAndAnArraysShapeReachTheFarEnd) {
  serve();
  const Scratch scratch;
  const Reading options{.opening = {true, "int8"}, .base = scratch.write("old", noise(50'000))};
  const DatasetPtr data =
      std::make_shared<Dataset>(loadDataset(scratch.write("new", 'x' + noise(50'000).substr(1)), options));
  EXPECT_LT(send(data, "prev+lz4").wireBytes, 1000);
  const Script script = scriptOf(*data, KiB, Schedule::Serial);
  EXPECT_EQ(Script::parse(script.encode()).pieces.back().shape, data->messages[0].shape);
}

// Its greetings end before the revision.
TEST_F(Wire, APeerOfRevision1IsToldToUpdate) {
  std::vector<uint8_t> hello = Hello{"", "lz4"}.encode();
  hello.resize(hello.size() - 2);
  EXPECT_REFUSED(Hello::parse(hello), "the client is a Packscope from before 0.3.0");
  std::vector<uint8_t> welcome = Welcome().encode();
  welcome.pop_back();
  EXPECT_REFUSED(Welcome::parse(welcome), "the server is a Packscope from before 0.3.0");
}

TEST_F(Wire, NoiseTravelsRaw) {
  serve();
  EXPECT_EQ(send(datasetOf(noise(50'000)), "lz4").wireBytes, 50'000);
}

TEST_F(Wire, TheTokenIsChecked) {
  serve({.token = "secret"});
  EXPECT_REFUSED(send(text_, "none"), "token is missing");
  settings_.hello.token = "secreT";
  EXPECT_REFUSED(send(text_, "none"), "token is wrong");
  settings_.hello.token = "secret";
  expectItGoesOnServing();
}

TEST_F(Wire, AServerUsesOnlyItsOwnCodecsAndMemory) {
  serve({.memoryBytes = 2 * MiB}, installedCodecs());
  EXPECT_REFUSED(send(text_, "runs"), "lacks the codec runs");
  EXPECT_REFUSED(greet((buildFolder() / "tests/modules/runs.so").string()), "lacks the codec");
  EXPECT_REFUSED(send(std::make_shared<Dataset>(loadDataset("photo-denoising")), "none"), "over its limit");
  expectItGoesOnServing();
}

TEST_F(Wire, GarbageAndOtherVersionsAreToldWhy) {
  serve();
  const auto answerTo = [&](FrameType type, const std::vector<uint8_t>& payload) {
    const auto stream = connect();
    stream->send(type, payload);
    return failureOf([&] { stream->receiveHeader(); });
  };
  std::vector<uint8_t> newer = Hello{"", "none"}.encode();
  newer[4] = 2;
  EXPECT_THAT(answerTo(FrameType::Hello, newer), HasSubstr("version 2"));
  EXPECT_THAT(answerTo(FrameType{'G'}, {'E', 'T'}), HasSubstr("does not speak"));
  EXPECT_THAT(answerTo(FrameType::Hello, std::vector<uint8_t>(5000)), HasSubstr("at most 1024"));
  expectItGoesOnServing();
}

TEST_F(Wire, ADamagedChunkOrADeadWorkerEndsOnlyThatConnection) {
  serve();
  const auto stream = greet("none");
  stream->send(FrameType::Script, Script{{{Step::Kind::Upload, 1}}, {{3, {}, 12345}}}.encode());
  stream->send(FrameType::Replay);
  stream->send(FrameType::Chunk, std::vector<uint8_t>{1, 2, 3});
  EXPECT_REFUSED(while (true) stream->receive(FrameType::Pong), "arrived damaged");

  const auto doomed = greet("lz4");
  doomed->send(FrameType::Ping);
  doomed->receive(FrameType::Pong);
  for (const int worker : workersOf(getpid())) kill(worker, SIGSEGV);
  EXPECT_REFUSED(doomed->receiveHeader(), "crashed");
  greet("lz4").reset();
  expectItGoesOnServing();
}

TEST_F(Wire, ConnectionsAreLimited) {
  serve({.connections = 1});
  const auto first = greet("none");
  EXPECT_REFUSED(greet("none"), "busy");
}

TEST_F(Wire, ASilentClientIsDropped) {
  serve({.idle = Seconds(0.2)});
  EXPECT_REFUSED(connect()->receiveHeader(), "stalled");
}

TEST_F(Wire, ASilentOrAbsentServerIsNamed) {
  settings_.patience = Seconds(0.2);
  {
    const Listener silent(anyLoopbackPort);
    settings_.to = silent.address();
    EXPECT_REFUSED(send(text_, "none"), "stalled");
  }
  EXPECT_REFUSED(send(text_, "none"), "cannot connect to 127.0.0.1");
}

TEST(WireMessages, AnArrayHasOnlyOneSpelling) {
  const Script script{{{Step::Kind::Upload, 1}}, {{4, Shape(PACKSCOPE_INT8).in({}), 0}}};
  const std::vector<uint8_t> once = script.encode();
  std::vector<uint8_t> bytes = once;
  bytes.insert(bytes.end(), once.begin(), once.end());
  EXPECT_REFUSED(Script::parse(bytes), "spells out");
  bytes.resize(26);  // Up to the mark of its array.
  bytes.push_back(1);
  EXPECT_REFUSED(Script::parse(bytes), "there is none");
}

TEST(WireMessages, ADamagedScriptIsRefusedOrReadsBackAsItIs) {
  const std::vector<uint8_t> good = scriptOf(*datasetOf(prose(2000)), 1000, Schedule::Serial).encode();
  EXPECT_EQ(Script::parse(good).pieces.size(), 2);
  EXPECT_REFUSED(Script::parse(std::span(good).first(20)), "short");
  std::vector<size_t> refused;
  for (size_t place = 0; place < good.size(); ++place) {
    std::vector<uint8_t> bytes = good;
    bytes[place] = 0xFF;
    try {
      EXPECT_EQ(Script::parse(bytes).encode(), bytes) << place;
    } catch (const Error&) {
      refused.push_back(place);
    }
  }
  // The upload's kind and count, each chunk's largest size byte and its type and its array's mark, and the
  // sync.
  EXPECT_THAT(refused, ElementsAre(0, 1, 2, 3, 4, 8, 9, 26, 30, 31, 48, 49, 50, 51, 52, 53));
}

TEST(WireRounds, ThoseBesideOtherWorkAreSetAsideOrElseOwnedUpTo) {
  Rounds rounds;
  for (int i = 0; i < 5; ++i) rounds.add({1, 3}, false);
  EXPECT_TRUE(rounds.areDisturbed());
  EXPECT_EQ(rounds.typical(&Rounds::Round::measuredSeconds), 3);
  for (const double measured : {1.0, 1.0, 1.0, 1.0, 9.0}) rounds.add({1, measured}, true);
  EXPECT_TRUE(rounds.areEnough() && !rounds.areDisturbed());
  EXPECT_EQ(rounds.typical(&Rounds::Round::measuredSeconds), 1);
  for (const double measured : {2.0, 0.5, 2.0, 0.5}) rounds.add({1, measured}, true);
  EXPECT_TRUE(rounds.areDisturbed());
}

TEST(WirePrediction, CountsBytesRoundTripsBurstsAndSharedCores) {
  const DatasetPtr data = datasetOf(prose(1'000'000));
  const Script script = scriptOf(*data, 0, Schedule::Pipelined);
  EXPECT_NEAR(predictSeconds(script, nullptr, {customLink(1e6, 0.01)}, {}), 1.02, 1e-9);
  Link shaped = customLink(1e6, 0.01);
  shaped.burstBytes = 100'000;
  EXPECT_NEAR(predictSeconds(script, nullptr, {shaped}, {}), 0.92, 1e-9);

  Row row{data, specs("lz4")[0], 10'000};
  row.record({.timing = {1, 1}, .chunks = std::vector<ChunkCost>(100, {1, 0.01F, 0.01F})});
  const Script chunked = scriptOf(*data, 10'000, Schedule::Pipelined);
  EXPECT_NEAR(predictSeconds(chunked, &row, {customLink(1e9, 0)}, {"", "", 2}), 0.51, 1e-3);
  EXPECT_NEAR(predictSeconds(chunked, &row, {customLink(1e9, 0), 2}, {"", "", 2}), 1.01, 1e-3);
  Link costly = customLink(1e9, 0);
  costly.coreSecondsPerByte = 0.01;
  EXPECT_NEAR(predictSeconds(chunked, &row, {costly}, {}), 2.01, 1e-3);
}

TEST(WirePrediction, IsWhatTransferSaysWithoutAGpu) {
  const auto trace = std::make_shared<const Dataset>(loadDataset("embedding-training"));
  const Row row = survey(trace, "lz4", defaultTransferChunk)[0];
  const Route route{customLink(1e8, 1e-4), findBus("none")};
  EXPECT_DOUBLE_EQ(predictSeconds(scriptOf(*trace, row.chunkBytes, route.schedule), &row, {route.link}, {}),
                   Study(trace, row.chunkBytes, {row}, route).lanes.at(1).seconds.median);
}

TEST_F(Cli, SendPredictsFirstAndCanKeepTheLink) {
  const Finished finished = runCommand(
      "packscope-cli serve --listen 127.0.0.1:0 >address 2>log & while ! grep -q Listening address; do sleep "
      "0.05; done\n"
      "packscope-cli send text --to $(cut -d' ' -f3 address) -c lz4 --pace 400Mb/s --time 0 --save-link near "
      "--csv -; status=$?\n"
      "kill $!; wait; exit $status",
      scratch);
  EXPECT_EQ(finished.status, 0) << finished.errors;
  EXPECT_THAT(
      finished.output,
      testing::StartsWith(
          "dataset,spec,chunk_bytes,threads,original_bytes,wire_bytes,measured_seconds,predicted_seconds"));
  EXPECT_EQ(parseCsv(finished.output).at(0).at("spec"), "none");
  EXPECT_THAT(finished.errors, HasSubstr("lz4: predicted"));
  EXPECT_EQ(parseCsv(run("links --csv -").output).back().at("link"), "near");
}

TEST_F(Cli, ServeNeedsATokenBeyondLoopback) {
  const Finished finished = runCommand("PACKSCOPE_TOKEN= packscope-cli serve --listen 0.0.0.0:0", scratch);
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.errors, HasSubstr("token"));
}

TEST_F(Cli, ServeOnLoopbackHasATokenThatOnlyItsUserFinds) {
  const Finished finished = runCommand(R"(unset PACKSCOPE_TOKEN
packscope-cli serve --listen 127.0.0.1:0 >address 2>log &
while ! grep -q Listening address; do sleep 0.05; done
send() { packscope-cli send text --to localhost:$(cut -d: -f2 address) -c lz4 --pace 400Mb/s --time 0 >/dev/null; echo $?; }
stat -c %a .local/state/packscope/*
send
(HOME=$PWD/another; send)
kill $!; wait; ls .local/state/packscope)",
                                       scratch);
  EXPECT_EQ(finished.output, "600\n0\n1\n") << finished.errors;
  EXPECT_THAT(finished.errors, AllOf(HasSubstr("token is missing"), HasSubstr("PACKSCOPE_TOKEN")));
}
