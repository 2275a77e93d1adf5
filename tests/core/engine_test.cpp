#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/analysis/result.h"
#include "core/os/channel.h"
#include "core/words/result_words.h"
#include "tests/support/core_test.h"

namespace {

std::vector<Status> statusesOf(const std::vector<Row>& rows) {
  std::vector<Status> statuses(rows.size());
  std::ranges::transform(rows, statuses.begin(), &Row::status);
  return statuses;
}

}  // namespace

TEST(Engine, EachFaultCostsOneRow) {
  const std::vector<Row> rows =
      measure(planRows({datasetOf(prose(5000))},
                       specs("faulty:fault=crash,faulty:fault=hang,faulty:fault=wrong,faulty,faulty:fault="
                             "nothing,faulty:fault=exit,faulty:fault=refuse,lz4"),
                       0),
              {.refineBudget = Seconds(0), .timeout = Seconds(3), .jobs = 1});
  EXPECT_THAT(statusesOf(rows),
              ElementsAre(Status::Failed, Status::Timeout, Status::Failed, Status::Provisional,
                          Status::Failed, Status::Failed, Status::Unsupported, Status::Provisional));
  EXPECT_THAT(rows[0].problem, HasSubstr("crashed"));
  EXPECT_THAT(rows[1].problem, HasSubstr("time limit"));
  EXPECT_THAT(rows[2].problem, HasSubstr("wrong"));
  EXPECT_THAT(rows[5].problem, HasSubstr("status 3"));
  EXPECT_EQ(rows[6].problem, "not today");
  EXPECT_TRUE(workersOf(getpid()).empty());
}

TEST(Engine, AWorkerThatStallsInsideAFrameOrSendsNonsenseCostsOneRow) {
  const std::vector<Row> rows =
      measure(planRows({datasetOf(prose(5000))}, specs("faulty:fault=stall..babble"), 0),
              {.refineBudget = Seconds(0), .timeout = Seconds(2)});
  EXPECT_THAT(statusesOf(rows), ElementsAre(Status::Timeout, Status::Failed));
}

TEST(Channels, TimeOutInsideAFrameInEitherDirectionAndThenGoOn) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  Channel sender{Descriptor(ends[0])};
  Channel receiver{Descriptor(ends[1])};
  const std::string bytes = noise(4'000'000);
  const std::vector<uint8_t> frame(bytes.begin(), bytes.end());
  sender.startSending(frame, nullptr);
  Channel::Received received{Channel::Event::TimedOut};
  int turns = 0;
  for (; received.event == Channel::Event::TimedOut; ++turns) {
    ASSERT_EQ(sender.receive(Seconds(0.001)).event, Channel::Event::TimedOut);
    received = receiver.receive(Seconds(0.001));
  }
  EXPECT_GT(turns, 1);
  EXPECT_TRUE(received.frame == frame);
}

TEST(Engine, ADecoderThatWritesNothingFailsEvenOnZeros) {
  EXPECT_EQ(survey(datasetOf(std::string(4096, '\0')), "faulty:fault=nothing")[0].status, Status::Failed);
}

TEST(Engine, ACodecThatLeavesItsBuffersOrClosesTheSocketIsNamedForIt) {
  for (const uint64_t chunkBytes : {0, 1000}) {
    const std::vector<Row> rows = survey(datasetOf(prose(5000)), "faulty:fault=cheat..close", chunkBytes);
    EXPECT_THAT(statusesOf(rows), testing::Each(Status::Failed));
    EXPECT_THAT(rows.at(0).problem, HasSubstr("round trip failed"));
    EXPECT_THAT(rows.at(1).problem, HasSubstr("past the end"));
    EXPECT_THAT(rows.at(2).problem, AllOf(HasSubstr("closed"), Not(HasSubstr("memory"))));
  }
}

TEST(Engine, StopEndsAHangAndKeepsWhatIsMeasured) {
  std::stop_source stop;
  std::jthread stopper;
  const EngineListener stopAfterTheFirst{.onRow = [&](const Row& row) {
    if (row.spec.text == "faulty")
      stopper = std::jthread([&] {
        std::this_thread::sleep_for(Seconds(0.05));
        stop.request_stop();
      });
  }};
  const std::vector<Row> rows =
      measure(planRows({datasetOf("abc")}, specs("faulty,faulty:fault=hang,xz"), 0),
              {.timeout = Seconds(3600), .jobs = 1}, stopAfterTheFirst, stop.get_token());
  EXPECT_THAT(statusesOf(rows), ElementsAre(Status::Provisional, Status::Cancelled, Status::Cancelled));
  EXPECT_TRUE(workersOf(getpid()).empty());
}

TEST(Engine, NoWorkerOutlivesAKilledProgram) {
  const std::vector<RowKey> rows = planRows({datasetOf("abc")}, specs("faulty:fault=hang"), 0);
  const pid_t program = fork();
  if (program == 0) {
    measure(rows, {.timeout = Seconds(3600)});
    _exit(0);
  }
  std::vector<int> workers;
  const bool started = eventually([&] { return !(workers = workersOf(program)).empty(); });
  std::this_thread::sleep_for(Seconds(0.1));
  kill(program, SIGKILL);
  ASSERT_TRUE(started);
  // A zombie that nobody has collected has no executable.
  EXPECT_TRUE(eventually([&] { return access(fmt::format("/proc/{}/exe", workers[0]).c_str(), F_OK) != 0; }));
}

TEST(Engine, RowsBecomeOkAndAreNotSurveyedAgain) {
  const std::vector<Row> surveyed = survey(datasetOf(prose(100'000)), "lz4");
  EXPECT_EQ(resultOf(surveyed[0]).samples, 1);
  ResultStore store;
  store.put(surveyed[0]);
  measureInto(store, {surveyed[0]}, {.refineBudget = Seconds(600)});
  const Row refined = *store.find(surveyed[0]);
  EXPECT_EQ(refined.status, Status::Ok);
  EXPECT_GE(refined.samples.taken(), samplesForOk);
  EXPECT_EQ(refined.survey.compress, surveyed[0].survey.compress);
}

TEST(Engine, PeakMemoryIsTheCodecsOwnAndIsReset) {
  const std::vector<Row> rows =
      measure(planRows({datasetOf(noise(3'000'000))}, specs("faulty:fault=hungry,faulty"), 0),
              {.refineBudget = Seconds(0), .jobs = 1});
  EXPECT_GT(rows[0].peakMemoryBytes, 31'000'000);
  EXPECT_LT(rows[1].peakMemoryBytes, 1'500'000);
}

TEST(Engine, ChunksAreIndependent) {
  const DatasetPtr twice = datasetOf(noise(10'000) + noise(10'000));
  EXPECT_LT(survey(twice, "zstd")[0].compressedBytes, 11'000);
  EXPECT_GT(survey(twice, "zstd", 10'000)[0].compressedBytes, 20'000);
}

TEST(Engine, AnInputPastTheCodecsLimitIsUnsupportedUntilItIsChunked) {
  const DatasetPtr large = datasetOf(std::string(4'000'001, 'x'));
  const Row whole = survey(large, "faulty")[0];
  EXPECT_EQ(whole.status, Status::Unsupported);
  EXPECT_THAT(whole.problem, HasSubstr("chunks"));
  EXPECT_EQ(survey(large, "faulty", MiB)[0].status, Status::Provisional);
}

TEST(Engine, AwkwardInputsGiveValidRows) {
  for (const std::string& bytes :
       {std::string("x"), std::string(100'000, '\0'), noise(65535), noise(65536), prose(65537)}) {
    for (const Result& result :
         resultsOf(survey(datasetOf(bytes), "lz4,lz4hc,snappy,zstd,zlib,brotli:5,xz:1,memcpy", 64 * KiB))) {
      EXPECT_EQ(result.status, Status::Provisional) << result.spec.text << ": " << noteOn(result);
      EXPECT_GT(result.compressedBytes, 0);
      EXPECT_GT(result.compressSeconds.median, 0);
      EXPECT_THAT(noteOn(result), HasSubstr("small dataset"));
    }
  }
}
