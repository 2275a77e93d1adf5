#include <rapidcheck.h>

#include "core/datasets/loader.h"
#include "core/transfer/sweep.h"
#include "core/transfer/what_if.h"
#include "core/words/transfer_words.h"
#include "tests/support/core_test.h"

namespace {

constexpr double rounding = 1 + 1e-9;

struct Case {
  Workload workload;
  Coding coding;
  Route route;
};

double anyBetween(double low, double high) {
  return low * std::pow(high / low, *rc::gen::resize(100, rc::gen::inRange(0, 1000)) / 1000.0);
}

Case anyCase() {
  Dataset trace;
  for (int calls = *rc::gen::inRange(1, 30); calls > 0; --calls) {
    const auto kind =
        *rc::gen::element(CallKind::HostToDevice, CallKind::DeviceToHost, CallKind::Launch, CallKind::Sync);
    trace.calls.push_back({kind,
                           kind <= CallKind::DeviceToHost ? static_cast<uint64_t>(anyBetween(1, 4e6)) : 0,
                           anyBetween(1e-7, 1e-3)});
    if (trace.calls.back().bytes) trace.messages.push_back({trace.calls.back().bytes});
  }
  Case drawn{
      workloadOf(trace, 128 * KiB),
      {},
      {customLink(anyBetween(1e6, 1e11), anyBetween(1e-7, 1e-2)), h100Bus(), *rc::gen::arbitrary<bool>(),
       *rc::gen::inRange(1U, 9U), *rc::gen::element(Schedule::Pipelined, Schedule::Serial)}};
  for (const double bytes : drawn.workload.chunkBytes)
    drawn.coding.chunks.push_back(
        {bytes * anyBetween(0.01, 1), anyBetween(1e-6, 1e-2), anyBetween(1e-6, 1e-2)});
  return drawn;
}

double secondsOf(const Case& drawn) { return simulateRemote(drawn.workload, drawn.coding, drawn.route); }

Workload upload(uint64_t bytes, uint64_t chunkBytes) {
  Dataset file;
  file.measuredBytes = bytes;
  file.messages = {{bytes}};
  return workloadOf(file, chunkBytes);
}

double rawSeconds(const Workload& workload, const Route& route) {
  return simulateRemote(workload, rawCoding(workload), route);
}

// Real sizes, and the same scripted time for each chunk.
Row evenRow(const DatasetPtr& data, uint64_t chunkBytes, double compressSeconds) {
  Row row = survey(data, "lz4", chunkBytes).at(0);
  row.samples = scriptedRow(data, "lz4", row.compressedBytes, std::vector(10, compressSeconds)).samples;
  row.status = Status::Ok;
  std::vector<ChunkCost> chunks = *row.chunks;
  for (ChunkCost& chunk : chunks) chunk.compressSeconds = chunk.decompressSeconds = 1;
  row.chunks = std::make_shared<const std::vector<ChunkCost>>(chunks);
  return row;
}

Route routeOver(const char* link, const char* bus = "h100") {
  return {findLink(linkPresets(), link), findBus(bus)};
}

}  // namespace

TEST(TransferLaws, MoreBandwidthIsNeverSlower) {
  EXPECT_TRUE(rc::check([] {
    Case drawn = anyCase();
    const double before = secondsOf(drawn);
    drawn.route.link.bytesPerSecond *= anyBetween(1, 100);
    RC_ASSERT(secondsOf(drawn) <= before * rounding);
  }));
}

TEST(TransferLaws, PipelinedIsNeverSlowerThanSerial) {
  EXPECT_TRUE(rc::check([] {
    Case drawn = anyCase();
    drawn.route.schedule = Schedule::Serial;
    const double serial = secondsOf(drawn);
    drawn.route.schedule = Schedule::Pipelined;
    RC_ASSERT(secondsOf(drawn) <= serial * rounding);
  }));
}

TEST(TransferLaws, NothingBeatsItsSlowestStageOrTheLocalGpu) {
  EXPECT_TRUE(rc::check([] {
    const Case drawn = anyCase();
    CodedChunk sum;
    for (const CodedChunk& chunk : drawn.coding.chunks) {
      sum = {sum.wireBytes + chunk.wireBytes, sum.compressSeconds + chunk.compressSeconds,
             sum.decompressSeconds + chunk.decompressSeconds};
    }
    for (const double bound :
         {sum.wireBytes / drawn.route.link.bytesPerSecond, sum.compressSeconds / drawn.route.threads,
          sum.decompressSeconds / drawn.route.threads, simulateLocal(drawn.workload, drawn.route)}) {
      RC_ASSERT(secondsOf(drawn) * rounding >= bound);
    }
  }));
}

TEST(TransferLaws, NoiseNeverGainsFromCompression) {
  const DatasetPtr data = datasetOf(noise(600'000));
  const std::vector<Row> rows = survey(data, "lz4,zstd:1", 64 * KiB);
  EXPECT_TRUE(rc::check([&] {
    const Study study(data, 64 * KiB, rows, anyCase().route);
    RC_ASSERT(verdictOn(study).starts_with("Send raw"));
    for (const Lane& lane : study.lanes)
      RC_ASSERT(lane.wireBytes == 600'000 && study.speedup(lane) <= 1 && lane.breakEvenBytesPerSecond == 0);
  }));
}

TEST(TransferLaws, BlockingCallsCostARoundTripEachAndLaunchesNone) {
  EXPECT_TRUE(rc::check([] {
    Case drawn = anyCase();
    drawn.workload.steps.push_back({Step::Kind::Sync});
    const auto blocking = std::ranges::count_if(drawn.workload.steps, [](const Step& step) {
      return step.kind == Step::Kind::Sync || step.kind == Step::Kind::Download;
    });
    const double before = secondsOf(drawn);
    drawn.route.link.latencySeconds += 1;
    RC_ASSERT(std::abs(secondsOf(drawn) - before - 2.0 * blocking) < 1e-6);
  }));
}

TEST(Transfer, LatencyIsPaidOnceAndHoldsNoBuffer) {
  const Workload file = upload(100'000'000, 64 * KiB);
  EXPECT_NEAR(rawSeconds(file, routeOver("wan")), 100 / 117.7 + 0.015, 1e-4);
}

TEST(Transfer, BuffersAreBounded) {
  // Four buffers let compression run only four chunks ahead of the link, so the slow last one is not hidden.
  const Workload file = upload(10, 1);
  Coding coding{std::vector<CodedChunk>(10, {1, 0, 0})};
  coding.chunks.back().compressSeconds = 10;
  EXPECT_NEAR(simulateRemote(file, coding, {customLink(1, 0)}), 6 + 10 + 1, 1e-3);
}

TEST(Transfer, ConnectIbToAK40MatchesThePublishedRate) {
  const Workload copy = upload(100'000'000, 2 * MiB);
  Route route = routeOver("connect-ib", "pcie3-k40");
  EXPECT_NEAR(0.1 / rawSeconds(copy, route), 9.91, 9.91 * 0.05);
  EXPECT_EQ(findBottleneck(copy, rawCoding(copy), route), "bus");
  route.schedule = Schedule::Serial;
  EXPECT_NEAR(0.1 / rawSeconds(copy, route), 5.6, 0.1);
  route.path = Path::Direct;
  EXPECT_NEAR(0.1 / rawSeconds(copy, route), 10.06, 0.02);
}

// On the recording's own bus, any wrong cost would be taken out and put back alike.
TEST(Transfer, TheLocalLaneIsTheRecordingWithAnotherBussCosts) {
  Dataset trace;
  trace.messages = {{42'000'000}, {42'000'000}};
  trace.calls = {{CallKind::HostToDevice, 42'000'000, 0.003},
                 {CallKind::Launch, 0, 0.002},
                 {CallKind::DeviceToHost, 42'000'000, 0.005}};
  const Workload workload = workloadOf(trace, defaultTransferChunk);
  EXPECT_NEAR(simulateLocal(workload, {}), 0.010, 1e-8);
  // Each copy took 1 ms at 42 GB/s, and takes 10 ms at a tenth of that.
  Route slower;
  slower.bus.pinnedBytesPerSecond = 4.2e9;
  EXPECT_NEAR(simulateLocal(workload, slower), 0.028, 1e-8);
}

TEST(Transfer, TheBottleneckIsNamed) {
  const Workload trace = workloadOf(loadDataset("lm-serving"), defaultTransferChunk);
  Coding coding = rawCoding(trace);
  EXPECT_EQ(findBottleneck(trace, coding, routeOver("100mbe")), "link");
  EXPECT_EQ(findBottleneck(trace, coding, routeOver("wan")), "latency");
  EXPECT_EQ(findBottleneck(trace, coding, routeOver("ib-ndr")), "application");
  coding.chunks[0].compressSeconds = 1;
  EXPECT_EQ(findBottleneck(trace, coding, routeOver("ib-ndr")), "codec");
}

TEST(Transfer, BreakEvenIsWhereTheSavedBytesPayForTheCodec) {
  const DatasetPtr data = datasetOf(prose(1'000'000));
  const Study study(data, 0, {scriptedRow(data, "lz4", 500'000, {0.004, 0.004, 0.004}, 0.001)},
                    {customLink(1e7, 0)});
  EXPECT_NEAR(study.lanes[1].breakEvenBytesPerSecond, 500'000 / 0.005, 2e5);
  EXPECT_THAT(verdictOn(study), testing::StartsWith("Use lz4"));
  const Sweep sweep(study);
  ASSERT_EQ(sweep.leads.size(), 2);
  EXPECT_EQ(sweep.leads[1].lane, 0);
  // Raw leads as soon as the codec's interval reaches it.
  EXPECT_NEAR(sweep.leads[1].from, 1e8 / (1 + study.lanes[1].compressSeconds.interval), 5e5);
}

TEST(Rates, BitsAndBytesDifferByEight) {
  for (const char* text : {"1Gb/s", "1 Gbit/s", "1gbps", "125MB/s", "1000Mbps"})
    EXPECT_DOUBLE_EQ(parseRate(text), 125e6) << text;
  EXPECT_DOUBLE_EQ(parseRate("1GB/s"), 1e9);
  for (const char* text : {"1gb/s", "1G", "1000", "1GB"}) EXPECT_REFUSED(parseRate(text), "ambiguous");
  EXPECT_REFUSED(parseRate("0Gb/s"), "zero");
  EXPECT_REFUSED(parseRate("-1Gb/s"), "negative");
}

// Not a law: docs/reference/transfer-model.md sets these beside the measured 12.6 and 8.0 ms.
TEST(Transfer, AStreamOfFramesOverlapsPerfectly) {
  Workload frames = upload(48 * 8'294'400, 8'294'400);
  frames.steps = {
      {.kind = Step::Kind::Stream, .count = 24, .kernelSeconds = kernelSeconds(Kernel::Blur, 1920 * 1080)}};
  EXPECT_NEAR(simulateLocal(frames, {.schedule = Schedule::Serial}), 12.2e-3, 0.05e-3);
  EXPECT_NEAR(simulateLocal(frames, {}), 5.06e-3, 0.05e-3);
}

TEST(WhatIf, WhereRawWinsItSaysHowManyThreadsOrHowSlowALinkWouldChangeThat) {
  const DatasetPtr data = datasetOf(prose(4'000'000));
  const Row row = evenRow(data, 16 * KiB, 0.02);
  const Study study(data, 16 * KiB, {row}, routeOver("10gbe"));
  ASSERT_FALSE(study.best().row);
  const Turnaround turn(study);
  EXPECT_EQ(turn.threads, 8);  // Each takes 200 MB/s, and the link 1,177.
  ASSERT_TRUE(turn.onSlowerLink);
  EXPECT_NEAR(turn.onSlowerLink->breakEvenBytesPerSecond, 200e6, 10e6);
  EXPECT_THAT(verdictOn(study),
              testing::ContainsRegex("^Send raw.* lz4 would win with 8 threads.* on a link below 1.[56]"));
}

TEST(WhatIf, AVolumePaysForLatencyOnlyOnce) {
  const Study study(datasetOf(prose(100'000)), 16 * KiB, {}, {customLink(1e6, 1), findBus("none")});
  EXPECT_GT(study.raw().seconds.median, 2);
  EXPECT_NEAR(secondsForVolume(study, study.raw(), 1e9), 1002, 0.1);
}

TEST(WhatIf, TheVerdictIsForTheVolume) {
  const DatasetPtr data = datasetOf(prose(500'000));
  const Row row = evenRow(data, 256 * KiB, 0.002);
  Route route = routeOver("10gbe", "none");
  route.threads = 16;
  EXPECT_FALSE(Study(data, 256 * KiB, {row}, route).best().row);  // Two chunks keep two threads busy.
  route.volumeBytes = 2'000'000'000'000;
  EXPECT_THAT(verdictOn(Study(data, 256 * KiB, {row}, route)),
              testing::ContainsRegex("^Use lz4.*2.00 TB takes .* against 28.3 min raw"));
}

TEST(WhatIf, TinyItemsDoNotDrainThePipelineOfAVolume) {
  Workload weights = upload(1'000'060, 0);
  weights.chunkBytes = {250'000, 250'000, 250'000, 250'000, 10, 10, 10, 10, 10, 10};
  weights.steps[0].count = weights.chunkBytes.size();
  Coding coding;
  for (const double bytes : weights.chunkBytes)
    coding.chunks.push_back({bytes / 2, bytes / 4e9, bytes / 8e9});
  const Route route{.link = customLink(1e9, 0), .volumeBytes = 10'000 * uint64_t{1'000'060}};
  EXPECT_NEAR(simulateRemote(weights, coding, route) * 10'000, 5, 0.01);
}

TEST(Transfer, TheVerdictNamesATieWhoeverWinsAndCallsNoLeadALoss) {
  const DatasetPtr data = datasetOf(prose(1'000'000));
  const auto quick = [&](const char* spec, uint64_t bytes) {
    return scriptedRow(data, spec, bytes, {0.001, 0.001, 0.001}, 0.001);
  };
  const auto verdict = [&](const Row& winner, const Row& other) {
    return briefVerdictOn(Study(data, 0, {winner, other}, {customLink(1e7, 0)}));
  };
  for (const char* winner : {"tensor", "zstd"}) {
    EXPECT_THAT(verdict(quick(winner, 500'000), quick("lz4", 501'000)), HasSubstr("too close to call"));
    EXPECT_THAT(verdict(quick(winner, 500'000), quick("lz4", 700'000)), Not(HasSubstr("which")));
  }
  const Row ours = quick("tensor", 100'000);
  EXPECT_THAT(verdict(ours, scriptedRow(data, "lz4", 400'000, {0.04}, 0.001)),
              HasSubstr("leads raw, but not surely"));
  EXPECT_THAT(verdict(ours, quick("lz4", 999'000)), HasSubstr("does not beat raw"));
}

TEST(WhatIf, AVolumeMayEndWithinAChunk) {
  const DatasetPtr data = datasetOf(prose(600'000));
  Route route{customLink(1e6, 0), findBus("none")};
  for (const uint64_t volume : {1000, 300'000, 600'000, 1'000'001}) {
    route.volumeBytes = volume;
    const Study study(data, 256 * KiB, {}, route);
    EXPECT_NEAR(study.raw().seconds.median * volumeFactorOf(study), static_cast<double>(volume) / 1e6, 1e-6);
  }
}
