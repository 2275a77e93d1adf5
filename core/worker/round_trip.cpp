#include "core/worker/round_trip.h"

#include <algorithm>
#include <optional>

#include "core/base/hash.h"
#include "core/worker/coder.h"
#include "core/worker/pass_timer.h"
#include "core/worker/yardstick.h"

namespace packscope {
namespace {

// Chunks are compressed, then decompressed, a stretch at a time, so that buffers stay bounded.
constexpr uint64_t stretchBytes = 128 * MiB;

struct Stretch {
  size_t first = 0;
  size_t count = 0;
  uint64_t bytes = 0;
};

// Where each chunk's output goes, and how much room it has there.
struct Layout {
  std::vector<Stretch> stretches;
  std::vector<uint64_t> bounds;
  uint64_t packedBytes = 0;
  uint64_t restoredBytes = 0;
};

// Outputs are packed end to end, so a bound far above a small chunk's size needs room only once.
Layout layOut(const std::vector<Chunk>& chunks, const Coder& coder) {
  Layout layout;
  layout.bounds.reserve(chunks.size());
  uint64_t room = 0;
  uint64_t spare = 0;
  for (const Chunk& chunk : chunks) {
    if (layout.stretches.empty() || layout.stretches.back().bytes + chunk.bytes > stretchBytes ||
        room > 3 * stretchBytes) {
      layout.stretches.push_back({layout.bounds.size()});
      room = 0;
    }
    Stretch& stretch = layout.stretches.back();
    ++stretch.count;
    stretch.bytes += chunk.bytes;
    const uint64_t bound = layout.bounds.emplace_back(coder.bound(chunk.bytes));
    const uint64_t expected = std::min(bound, 3 * chunk.bytes + 2 * KiB);
    room += expected;
    spare = std::max(spare, bound - expected);
    layout.packedBytes = std::max(layout.packedBytes, room + spare + Coder::guardBytes);
    layout.restoredBytes = std::max(layout.restoredBytes, stretch.bytes + Coder::guardBytes);
  }
  return layout;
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

// Every byte differs from the original, so one that the decoder skips cannot pass.
void poison(std::span<const uint8_t> original, std::span<uint8_t> restored) {
  std::ranges::transform(original, restored.begin(),
                         [](uint8_t byte) { return static_cast<uint8_t>(~byte); });
}

// One stretch, on its way there and back.
class StretchTrip {
 public:
  StretchTrip(std::span<const Chunk> chunks, std::span<const uint64_t> bounds, std::span<uint64_t> offsets,
              std::span<const uint8_t> original, std::span<uint8_t> packed, std::span<uint8_t> restored)
      : chunks_(chunks),
        bounds_(bounds),
        offsets_(offsets.first(chunks.size() + 1)),
        original_(original),
        packed_(packed),
        restored_(restored.first(original.size())) {}

  void compress(Coder& coder, size_t i) {
    if (offsets_[i] + bounds_[i] + Coder::guardBytes > packed_.size())
      throw UnsupportedInput("it expands these chunks many times over");
    offsets_[i + 1] =
        offsets_[i] +
        coder.compress(partOf(original_, i), packed_.subspan(offsets_[i], bounds_[i]), chunks_[i].shape);
  }

  uint64_t packedBytes(size_t i) const { return offsets_[i + 1] - offsets_[i]; }

  // A decoder may use only the bytes that were reported, so whatever was written beyond them is spoilt.
  void prepareToDecompress() {
    uint64_t written = 0;
    for (size_t i = 0; i < chunks_.size(); ++i) written = std::max(written, offsets_[i] + bounds_[i]);
    const auto beyond = packed_.subspan(offsets_.back(), written - offsets_.back());
    poison(beyond, beyond);
    poison(original_, restored_);
  }

  void decompress(Coder& coder, size_t i) {
    coder.decompress(packed_.subspan(offsets_[i], packedBytes(i)), partOf(restored_, i), chunks_[i].shape);
  }

  void verify() const {
    if (xxh3(restored_) != expectedHash_)
      throw Error("the round trip failed: the bytes that came back are wrong");
  }

  // Nor may it use what its context kept from compressing. `coder` has seen nothing yet.
  void verifyLastChunkWith(Coder& coder) {
    const size_t last = chunks_.size() - 1;
    poison(partOf(original_, last), partOf(restored_, last));
    decompress(coder, last);
    if (!std::ranges::equal(partOf(original_, last), partOf(restored_, last)))
      throw Error("the round trip failed: a new context cannot decode what another wrote");
  }

 private:
  template <class Byte>
  std::span<Byte> partOf(std::span<Byte> buffer, size_t i) const {
    return buffer.subspan(chunks_[i].offset - chunks_[0].offset, chunks_[i].bytes);
  }

  std::span<const Chunk> chunks_;
  std::span<const uint64_t> bounds_;
  std::span<uint64_t> offsets_;  // Of each chunk in `packed_`.
  std::span<const uint8_t> original_;
  std::span<uint8_t> packed_;
  std::span<uint8_t> restored_;
  uint64_t expectedHash_ = xxh3(original_);  // This also touches the input's pages.
};

}  // namespace

Outcome RoundTrip::measure(const Job& job, const FilePlace& data) {
  const std::vector<Chunk> allChunks = cutIntoChunks(*job.messages, job.chunkBytes);
  const uint64_t largest = std::ranges::max(allChunks, {}, &Chunk::bytes).bytes;
  const Mapping input = Mapping::readOnly(data, allChunks.back().offset + allChunks.back().bytes);
  const Layout layout = layOut(allChunks, Coder(job.coder, largest));
  const uint64_t bufferBytes = input.bytes().size() + std::max(layout.packedBytes, packed_.bytes().size()) +
                               std::max(layout.restoredBytes, restored_.bytes().size());
  if (std::exchange(bufferBytes_, bufferBytes) != bufferBytes) onBuffers_(bufferBytes);
  reserve(packed_, layout.packedBytes);
  reserve(restored_, layout.restoredBytes);

  Outcome outcome{.timedAlone = job.isAlone, .chunks = std::vector<ChunkCost>(allChunks.size())};
  std::vector<float> callSeconds(allChunks.size());
  std::vector<uint64_t> offsets(allChunks.size() + 1);
  Yardstick yardstick;
  std::optional<PeakMemoryMeter> meter;
  if (job.isSurvey) meter.emplace();
  touchHeap(job.heapBytes);
  std::optional<Coder> coder(std::in_place, job.coder, largest);
  double lostShare = 0;
  const auto time = [&](std::span<float> seconds, auto call, auto check) {
    job.calm.crowding > 0 ? yardstick.awaitCalm(job.calm) : yardstick.read();
    coder->setGuarded(job.isSurvey);
    const PassTime pass = timePass(job.isAlone ? refineRule : surveyRule, seconds, call, [&] {
      coder->setGuarded(false);
      check();
    });
    yardstick.read();
    lostShare = std::max(lostShare, pass.lostShare);
    return pass.seconds;
  };

  std::optional<StretchTrip> trip;
  for (const Stretch& stretch : layout.stretches) {
    const auto partOf = [&](auto& all) { return std::span(all).subspan(stretch.first, stretch.count); };
    const auto costs = partOf(outcome.chunks);
    const auto seconds = partOf(callSeconds);
    trip.emplace(partOf(allChunks), partOf(layout.bounds), offsets,
                 input.bytes().subspan(allChunks[stretch.first].offset, stretch.bytes), packed_.bytes(),
                 restored_.bytes());
    outcome.timing.compress += time(
        seconds, [&](size_t i) { trip->compress(*coder, i); }, [] {});
    for (size_t i = 0; i < costs.size(); ++i) costs[i] = {trip->packedBytes(i), seconds[i]};
    trip->prepareToDecompress();
    outcome.timing.decompress += time(
        seconds, [&](size_t i) { trip->decompress(*coder, i); }, [&] { trip->verify(); });
    trip->verify();
    for (size_t i = 0; i < costs.size(); ++i) costs[i].decompressSeconds = seconds[i];
  }
  if (job.messages->size() > mostChunks) {
    for (size_t i = 1; i < outcome.chunks.size(); ++i)
      outcome.chunks[0].compressedBytes += outcome.chunks[i].compressedBytes;
    outcome.chunks.resize(1);
  }
  if (meter) outcome.peakMemoryBytes = meter->riseBytes();
  outcome.pace = yardstick.pace();
  outcome.pace.lostShare = lostShare;
  outcome.calm = yardstick.calmest();
  // A decoder that copies what was kept is quick, so a slow one is spared the second pass.
  if (job.isSurvey && callSeconds.back() < 0.002 + static_cast<double>(allChunks.back().bytes) / 1e9)
    trip->verifyLastChunkWith(coder.emplace(job.coder, largest));
  return outcome;
}

}  // namespace packscope
