#include "core/worker/round_trip.h"

#include <unistd.h>

#include <algorithm>
#include <deque>

#include "core/os/host.h"
#include "core/worker/pass_timer.h"
#include "core/worker/thread_chunks.h"
#include "core/worker/thread_team.h"
#include "core/worker/yardstick.h"

namespace packscope {
namespace {

// Each context takes at most this much at a time, so that buffers stay bounded.
constexpr uint64_t stretchBytes = 128 * MiB;

// Chunks that are timed together, and are all of one half of a dictionary's data or one direction of a trace.
struct Stretch {
  size_t side;
  std::vector<ThreadChunks> shares;
};

// Each chunk goes to the context that has the fewest bytes so far.
std::vector<Stretch> layOut(const Job& job, const std::vector<Chunk>& chunks, const Coder& coder) {
  std::vector<Stretch> stretches;
  for (size_t side = 0; side < 2; ++side) {
    for (size_t i = 0; i < chunks.size(); ++i) {
      const Chunk& chunk = chunks[i];
      if (side != (job.dictionaries        ? Dictionaries::halfOf(i)
                   : job.comesBack.empty() ? 0
                                           : job.comesBack[chunk.message - chunks[0].message]))
        continue;
      const auto lightest = [&]() -> ThreadChunks& {
        std::vector<ThreadChunks>& shares = stretches.back().shares;
        return shares.size() < job.contexts ? shares.emplace_back()
                                            : *std::ranges::min_element(shares, {}, &ThreadChunks::bytes);
      };
      ThreadChunks* share = stretches.empty() || stretches.back().side != side ? nullptr : &lightest();
      if (!share || (share->size() > 0 && (share->bytes() + chunk.bytes > stretchBytes ||
                                           share->packedRoom() > 3 * stretchBytes))) {
        stretches.push_back({side, {}});
        share = &lightest();
      }
      share->add(chunk, coder.bound(chunk.bytes));
    }
  }
  return stretches;
}

uint64_t mostRoom(const std::vector<Stretch>& stretches, uint64_t (ThreadChunks::*room)() const) {
  uint64_t most = 0;
  for (const Stretch& stretch : stretches) {
    uint64_t sum = 0;
    for (const ThreadChunks& share : stretch.shares) sum += (share.*room)();
    most = std::max(most, sum);
  }
  return most;
}

void reserve(Mapping& buffer, uint64_t bytes) {
  if (buffer.bytes().size() >= bytes) return;
  buffer = Mapping();
  try {
    buffer = Mapping::touched(bytes);
  } catch (const Error& failure) {
    throw Error("{}; use chunks, such as 4 MiB, or a smaller sample", failure.what());
  }
}

// A mapping would cost a fault for each page.
void writeAt(const FilePlace& place, uint64_t offset, std::span<const uint8_t> bytes) {
  for (uint64_t done = 0; done < bytes.size();) {
    const ssize_t written = pwrite(place.file.number(), &bytes[done], bytes.size() - done,
                                   static_cast<off_t>(place.offset + offset + done));
    if (written < 0) throwSystemError("cannot keep the restored values");
    done += written;
  }
}

// What one context loses to other programs cannot be left out of the time, since the rest went on.
struct NothingLost {
  static double share() { return 0; }
};

// Times one direction of a stretch, and gives each chunk its part of that.
class StretchTimer {
 public:
  StretchTimer(const Job& job, const std::vector<Chunk>& chunks)
      : job_(job), chunks_(chunks), callSeconds_(chunks.size()) {}

  template <auto Code, class Check>
  double time(Stretch& stretch, std::deque<Coder>& coders, std::span<ChunkCost> costs, float ChunkCost::*part,
              Check check) {
    job_.calm.crowding > 0 ? yardstick.awaitCalm(job_.calm) : yardstick.read();
    for (Coder& coder : coders) coder.setGuarded(job_.isSurvey);
    const auto afterFirstPass = [&] {
      for (Coder& coder : coders) coder.setGuarded(false);
      check();
    };
    std::vector<ThreadChunks>& shares = stretch.shares;
    const TimingRule& rule = job_.isAlone ? refineRule : surveyRule;
    PassTime pass{};
    if (shares.size() == 1) {
      pass = timePass(
          rule, std::span(callSeconds_).first(shares[0].size()),
          [&share = shares[0], &coder = coders[0]](size_t i) { (share.*Code)(coder, i); }, afterFirstPass);
    } else {
      pass = timeTogether(
          rule, shares.size(),
          [&](size_t member) {
            for (size_t i = 0; i < shares[member].size(); ++i) (shares[member].*Code)(coders[member], i);
          },
          afterFirstPass);
    }
    yardstick.read();
    lostShare = std::max(lostShare, pass.lostShare);

    for (const ThreadChunks& share : shares) {
      for (size_t i = 0; i < share.size(); ++i) {
        ChunkCost& cost = costs[&share.chunk(i) - chunks_.data()];
        cost.compressedBytes = share.packedBytes(i);
        cost.*part = shares.size() == 1
                         ? callSeconds_[i]
                         : static_cast<float>(pass.seconds * share.chunk(i).bytes / share.bytes());
      }
    }
    return pass.seconds;
  }

  Yardstick yardstick;
  double lostShare = 0;

 private:
  // A pass lasts until the last context is done.
  static PassTime timeTogether(const TimingRule& rule, size_t members,
                               const std::function<void(size_t)>& task,
                               const std::function<void()>& afterFirstPass) {
    ThreadTeam team(members, task);
    const auto cpuTime = [] { return threadTime() + helperThreadsTime(); };
    const auto start = Clock::now();
    const Seconds cpuBefore = cpuTime();
    float whole = 0;
    const PassTime pass = timePass<Clock, NothingLost>(
        rule, {&whole, 1}, [&](size_t /*call*/) { team.runOnce(); }, afterFirstPass);
    const double coresUsed = (cpuTime() - cpuBefore) / Seconds(Clock::now() - start);
    const double coresLost = static_cast<double>(std::min<size_t>(members, thisMachine().cores)) - coresUsed;
    return {pass.seconds, std::clamp(coresLost, 0.0, 0.999)};
  }

  const Job& job_;
  const std::vector<Chunk>& chunks_;
  std::vector<float> callSeconds_;
};

}  // namespace

void RoundTrip::reserveBeside(const Mapping& input, uint64_t packedBytes, uint64_t restoredBytes) {
  const uint64_t bufferBytes = input.bytes().size() + std::max(packedBytes, packed_.bytes().size()) +
                               std::max(restoredBytes, restored_.bytes().size());
  if (std::exchange(bufferBytes_, bufferBytes) != bufferBytes) onBuffers_(bufferBytes);
  reserve(packed_, packedBytes);
  reserve(restored_, restoredBytes);
}

std::vector<uint64_t> RoundTrip::restore(const Job& job, const FilePlace& data, Extent extent,
                                         const FilePlace& output) {
  const Mapping input = Mapping::readOnly(data, job.dataBytes());
  reserveBeside(input, 0, 0);
  const ErrorBoundChecker checker(job, input.bytes());
  std::vector<Chunk> chunks = cutIntoChunks(checker.messages(), job.chunkBytes);
  std::erase_if(chunks, [&](const Chunk& chunk) {
    return chunk.offset + chunk.bytes <= extent.offset || chunk.offset >= extent.end();
  });
  if (chunks.empty()) return {};
  Coder coder(job.coder, std::ranges::max(chunks, {}, &Chunk::bytes).bytes);
  std::vector<uint64_t> sizes(chunks.back().message - chunks[0].message + 1);
  for (const Chunk& chunk : chunks) {
    ThreadChunks share;
    share.add(chunk, coder.bound(chunk.bytes));
    reserveBeside(input, share.packedRoom(), share.restoredRoom());
    share.place(input.bytes().data(), nullptr, packed_.bytes().data(), restored_.bytes().data());
    share.compress(coder, 0);
    share.decompress(coder, 0);
    sizes[chunk.message - chunks[0].message] += share.packedBytes(0);
    const uint64_t start = std::max(chunk.offset, extent.offset);
    const uint64_t end = std::min(chunk.offset + chunk.bytes, extent.end());
    writeAt(output, start - extent.offset, restored_.bytes().subspan(start - chunk.offset, end - start));
  }
  return sizes;
}

Outcome RoundTrip::measure(const Job& job, const FilePlace& data) {
  const uint64_t dataBytes = job.dataBytes();
  const Mapping input = Mapping::readOnly(data, job.hasBase ? 2 * dataBytes : dataBytes);
  if (job.bound) reserveBeside(input, 0, 0);  // Finding the ranges touches all of the data.
  const ErrorBoundChecker checker(job, input.bytes());
  const std::vector<Chunk> chunks = cutIntoChunks(checker.messages(), job.chunkBytes);
  const uint64_t largest = std::ranges::max(chunks, {}, &Chunk::bytes).bytes;
  std::vector<Stretch> stretches = layOut(job, chunks, Coder(job.coder, largest));
  reserveBeside(input, mostRoom(stretches, &ThreadChunks::packedRoom),
                std::max<uint64_t>(mostRoom(stretches, &ThreadChunks::restoredRoom),
                                   job.isAlone ? Yardstick::scratchBytes : 0));

  Outcome outcome{.timedAlone = job.isAlone, .chunks = std::vector<ChunkCost>(chunks.size())};
  StretchTimer timer(job, chunks);
  if (job.isAlone) timer.yardstick.readMemory(restored_.bytes());
  std::optional<PeakMemoryMeter> meter;
  if (job.isSurvey) meter.emplace();
  touchHeap(job.heapBytes);

  std::deque<Coder> coders;
  const auto addCoder = [&](size_t side) -> Coder& {
    return coders.emplace_back(
        job.coder, largest,
        job.dictionaries ? std::span(job.dictionaries->forHalf[side]) : std::span<const uint8_t>());
  };
  for (Stretch& stretch : stretches) {
    if (&stretch != stretches.data() && (&stretch)[-1].side != stretch.side) coders.clear();
    while (coders.size() < stretch.shares.size()) addCoder(stretch.side);
    uint8_t* packed = packed_.bytes().data();
    uint8_t* restored = restored_.bytes().data();
    for (ThreadChunks& share : stretch.shares) {
      share.place(input.bytes().data(), job.hasBase ? input.bytes().data() + dataBytes : nullptr,
                  std::exchange(packed, packed + share.packedRoom()),
                  std::exchange(restored, restored + share.restoredRoom()));
    }
    outcome.timing.compress += timer.time<&ThreadChunks::compress>(stretch, coders, outcome.chunks,
                                                                   &ChunkCost::compressSeconds, [] {});
    std::ranges::for_each(stretch.shares, &ThreadChunks::prepareToDecompress);
    const auto verify = [&] {
      Distortion distortion;
      for (const ThreadChunks& share : stretch.shares) distortion.add(share.verify(checker));
      return distortion;
    };
    outcome.timing.decompress += timer.time<&ThreadChunks::decompress>(stretch, coders, outcome.chunks,
                                                                       &ChunkCost::decompressSeconds, verify);
    outcome.distortion.add(verify());
    outcome.contextsAtOnce =
        std::clamp<unsigned>(stretch.shares.size(), outcome.contextsAtOnce, thisMachine().cores);
  }

  if (meter) outcome.peakMemoryBytes = meter->riseBytes();
  outcome.problem = coders[0].remark();
  outcome.windowBytes = coders[0].windowBytes();
  if (job.isAlone) timer.yardstick.readMemory(restored_.bytes());
  outcome.pace = timer.yardstick.pace();
  outcome.pace.lostShare = timer.lostShare;
  outcome.calm = timer.yardstick.calmest();

  // A decoder that copies what was kept is quick, so a slow one is spared the second pass.
  ThreadChunks& share = stretches.back().shares[0];
  const size_t i = job.coder.steps.areSequential(job.hasBase) ? 0 : share.size() - 1;
  if (job.isSurvey && outcome.chunks[&share.chunk(i) - chunks.data()].decompressSeconds <
                          0.002 + static_cast<double>(share.chunk(i).bytes) / 1e9) {
    coders.clear();
    share.verifyWith(addCoder(stretches.back().side), i, checker);
  }

  if (job.messages->size() > mostChunks) {
    for (size_t other = 1; other < outcome.chunks.size(); ++other)
      outcome.chunks[0].compressedBytes += outcome.chunks[other].compressedBytes;
    outcome.chunks.resize(1);
  }
  return outcome;
}

}  // namespace packscope
