#include "core/recording/recording.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "core/datasets/loader.h"
#include "core/os/foreground.h"
#include "core/recording/cuda_program.h"
#include "recorder/trace_writer.h"
#include "tests/support/cli_test.h"

namespace {

using recorder::Direction;
using recorder::TraceWriter;

class Recorder : public Cli {
 protected:
  void start() {
    recording.emplace(settings, "program", "GPU");
    writer.emplace(recording->ledgerPath().c_str());
  }
  void send(const std::string& bytes) { writer->copy(Direction::HostToDevice, {bytes.data(), bytes.size()}); }
  std::string payload() const { return bytesOf(loadDataset(settings.folder.string())); }

  static pid_t inChild(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child != 0) return child;
    work();
    _exit(0);
  }
  static int statusOf(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
  }

  RecordingSettings settings{scratch.path("trace")};
  std::optional<Recording> recording;
  std::optional<TraceWriter> writer;
};

TEST_F(Recorder, PacksRowsAndKeepsTheOrderOfCalls) {
  start();
  writer->copy(Direction::DeviceToHost, {"ab.cd...ef.gh", 2, 2, 3, 2, 8});
  writer->launch();
  const std::string tall = noise(3000);
  writer->copy(Direction::HostToDevice, {tall.data(), 3, 1000, 3});
  writer->sync();
  recording->finish();
  EXPECT_EQ(payload(), "abcdefgh" + tall);
  const Dataset dataset = loadDataset(settings.folder.string());
  std::vector<CallKind> kinds;
  for (const Call& call : dataset.calls) kinds.push_back(call.kind);
  EXPECT_THAT(kinds,
              ElementsAre(CallKind::DeviceToHost, CallKind::Launch, CallKind::HostToDevice, CallKind::Sync));
}

TEST_F(Recorder, ThreadsAndProcessesWriteOneTrace) {
  start();
  const auto sendMany = [&](char letter) {
    for (int i = 0; i < 200; ++i) send(std::string(letter, letter));
  };
  const pid_t forked = inChild([&] { sendMany('a'); });
  const pid_t attached = inChild([&, path = recording->ledgerPath()] {
    writer.emplace(path.c_str());
    sendMany('b');
  });
  std::thread other(sendMany, 'c');
  sendMany('d');
  other.join();
  EXPECT_EQ(statusOf(forked), 0);
  EXPECT_EQ(statusOf(attached), 0);
  EXPECT_EQ(recording->finish().totals.copies, 800u);
  const std::string bytes = payload();
  const Dataset dataset = loadDataset(settings.folder.string());
  size_t offset = 0;
  for (const Message& message : dataset.messages) {
    ASSERT_EQ(bytes.substr(offset, message.bytes),
              std::string(message.bytes, static_cast<char>(message.bytes)));
    offset += message.bytes;
  }
}

TEST_F(Recorder, StopsForGoodAtTheSizeLimit) {
  settings.mostBytes = 2500;
  start();
  for (const size_t bytes : {1000, 1000, 1000, 1}) send(noise(bytes));
  EXPECT_THAT(reportOf(recording->finish(), settings), HasSubstr("limit of"));
  EXPECT_EQ(payload().size(), 2000u);
}

TEST_F(Recorder, StopsAfterTheDuration) {
  settings.duration = Seconds(1e-3);
  start();
  send("first");
  ASSERT_TRUE(eventually([&] { return !writer->recording(); }));
  send("late");
  EXPECT_THAT(recording->finish().stoppedBecause, HasSubstr("duration"));
  EXPECT_EQ(payload(), "first");
}

TEST_F(Recorder, LeavesNothingIfTheDelayOutlastsTheProgram) {
  settings.delay = Seconds(1e6);
  start();
  send("early");
  EXPECT_THAT(reportOf(recording->finish(), settings), HasSubstr("after the delay"));
  recording.reset();
  EXPECT_FALSE(std::filesystem::exists(settings.folder));
}

TEST_F(Recorder, AKilledWriterLeavesWholeCallsAndItsCounts) {
  start();
  const std::string block = noise(100'000);
  const pid_t child = inChild([&] {
    writer->count(recorder::Gap::GraphCopy);
    for (;;) send(block);
  });
  EXPECT_TRUE(eventually([&] { return std::filesystem::file_size(settings.folder / "payload.bin") > MiB; }));
  kill(child, SIGKILL);
  statusOf(child);
  writer->sync();
  for (const char* name : {"calls.csv", "payload.bin"})
    std::ofstream(settings.folder / name, std::ios::app) << "9,h";
  const Recorded recorded = recording->finish();
  EXPECT_EQ(loadDataset(settings.folder.string()).totalBytes, recorded.totals.copies * block.size());
  EXPECT_THAT(reportOf(recorded, settings), HasSubstr("CUDA graph: 1"));
  EXPECT_THAT(contentOf(settings.folder / "about.json"), HasSubstr("CUDA graph"));
}

TEST_F(Recorder, AFullDiskDoesNotHarmTheProgram) {
  start();
  const pid_t child = inChild([&] {
    std::signal(SIGXFSZ, SIG_DFL);
    const rlimit limit{2500, 2500};
    setrlimit(RLIMIT_FSIZE, &limit);
    for (int i = 0; i < 5; ++i) send(noise(1000));
  });
  EXPECT_EQ(statusOf(child), 0);
  EXPECT_THAT(recording->finish().stoppedBecause, HasSubstr("File too large"));
  EXPECT_EQ(payload().size(), 2000u);
}

TEST_F(Recorder, CountsAnUnreadableBufferAndShutsOutLateWriters) {
  start();
  writer->copy(Direction::HostToDevice, {nullptr, 100});
  send("kept");
  EXPECT_THAT(reportOf(recording->finish(), settings), HasSubstr("could not be read: 1"));
  send("late");
  EXPECT_EQ(payload(), "kept");
}

TEST_F(Recorder, PlacesThatACrashLeftEmptyAreTakenOut) {
  start();
  const std::string large = noise(3 * MiB + 1);
  statusOf(inChild([&] {
    send("first");
    auto previewed = writer->keepPlace(Direction::DeviceToHost, {"xxx", 3});
    writer->preview(*previewed, {"xxx", 3});
    const auto filled = writer->keepPlace(Direction::DeviceToHost, {nullptr, large.size()});
    writer->sync();
    send("last");
    writer->keepPlace(Direction::HostToDevice, {nullptr, 7});
    writer->fill(*filled, {large.data(), large.size()});
    raise(SIGKILL);
  }));
  EXPECT_REFUSED(payload(), "?2h");
  const Recorded recorded = recording->finish();
  EXPECT_TRUE(payload() == "first" + large + "last");
  EXPECT_THAT(reportOf(recorded, settings), AllOf(HasSubstr("copies: 3, calls: 4"), HasSubstr("certain: 2")));
}

TEST_F(Recorder, APlaceIsNotFilledFromUnreadableMemoryOrAfterTheEnd) {
  start();
  const auto place = writer->keepPlace(Direction::DeviceToHost, {nullptr, 4});
  send("kept");
  writer->fill(*place, {nullptr, 4});
  recording->finish();
  writer->fill(*place, {"late", 4});
  EXPECT_EQ(payload(), "kept");
}

TEST_F(Recorder, EndsTheTraceWhereItCannotBeClosedUp) {
  start();
  send("kept");
  writer->keepPlace(Direction::DeviceToHost, {nullptr, 4});
  send(noise(5000));
  const pid_t child = inChild([&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{2500, 2500};
    setrlimit(RLIMIT_FSIZE, &limit);
    recording->finish();
  });
  EXPECT_EQ(statusOf(child), 0);
  EXPECT_EQ(payload(), "kept");
  EXPECT_THAT(contentOf(settings.folder / "about.json"), HasSubstr("File too large"));
}

TEST_F(Recorder, OverwritesNothing) {
  scratch.writeTrace("trace", "calls", "payload");
  EXPECT_REFUSED(start(), "not an empty folder");
  EXPECT_EQ(contentOf(settings.folder / "payload.bin"), "payload");
}

TEST_F(Recorder, PassesStatusAndSignalsThrough) {
  const auto shell = [&](const char* script) {
    return recordProgram({"sh", "-c", script}, {"module"}, settings);
  };
  EXPECT_EQ(shell("test -w $PACKSCOPE_RECORDING && test $CUDA_INJECTION64_PATH = module && exit 7").status,
            7);
  EXPECT_THAT(shell("kill -9 $$").report, AllOf(HasSubstr("Killed"), HasSubstr("No trace")));
  EXPECT_EQ(shell("kill -TERM $PPID; exec sleep 60").status, 128 + SIGTERM);
  EXPECT_REFUSED(recordProgram({scratch.path("absent")}, {}, settings), "cannot start");
  EXPECT_FALSE(std::filesystem::exists(settings.folder));
}

TEST_F(Recorder, SaysWhatIsMissing) {
  EXPECT_REFUSED(CudaRecorder::find(scratch.path()), "CUDA toolkit");
  for (const char* arguments : {"record -o trace", "record -o trace --", "record -o trace true"}) {
    const Finished finished = run(arguments);
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, HasSubstr("after --"));
  }
  const Finished finished =
      runCommand("CUDA_VISIBLE_DEVICES= packscope-cli record -o trace -- echo --help", scratch);
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(finished.output, "");
  EXPECT_THAT(finished.errors, testing::AnyOf(HasSubstr("NVIDIA GPU"), HasSubstr("CUDA toolkit")));
}

}  // namespace
