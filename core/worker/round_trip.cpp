#include "core/worker/round_trip.h"

#include <algorithm>
#include <optional>

#include "core/base/hash.h"
#include "core/worker/coder.h"
#include "core/worker/pass_timer.h"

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
    layout.packedBytes = std::max(layout.packedBytes, room + spare);
    layout.restoredBytes = std::max(layout.restoredBytes, stretch.bytes);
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

}  // namespace

Outcome RoundTrip::measure(const Job& job, const FilePlace& data) {
  const std::vector<Chunk> allChunks = cutIntoChunks(job.messages, job.chunkBytes);
  const uint64_t largest = std::ranges::max(allChunks, {}, &Chunk::bytes).bytes;
  const Mapping input = Mapping::readOnly(data, allChunks.back().offset + allChunks.back().bytes);
  const Layout layout = layOut(allChunks, Coder(job.coder, largest));
  const uint64_t bufferBytes = input.bytes().size() + std::max(layout.packedBytes, packed_.bytes().size()) +
                               std::max(layout.restoredBytes, restored_.bytes().size());
  if (std::exchange(bufferBytes_, bufferBytes) != bufferBytes) onBuffers_(bufferBytes);
  reserve(packed_, layout.packedBytes);
  reserve(restored_, layout.restoredBytes);

  Outcome outcome{.timedAlone = job.isAlone, .chunks = std::vector<ChunkCost>(allChunks.size())};
  std::vector<uint64_t> packedOffsets(allChunks.size() + 1);
  std::vector<float> callSeconds(allChunks.size());
  std::optional<PeakMemoryMeter> meter;
  if (job.isSurvey) meter.emplace();
  touchHeap(job.heapBytes);
  Coder coder(job.coder, largest);
  const TimingRule& rule = job.isAlone ? refineRule : surveyRule;

  for (const Stretch& stretch : layout.stretches) {
    const auto chunks = std::span(allChunks).subspan(stretch.first, stretch.count);
    const auto costs = std::span(outcome.chunks).subspan(stretch.first, stretch.count);
    const auto seconds = std::span(callSeconds).first(stretch.count);
    const std::span<const uint8_t> original = input.bytes().subspan(chunks[0].offset, stretch.bytes);
    const auto restored = restored_.bytes().first(stretch.bytes);
    const auto partOf = [&](auto buffer, size_t i) {
      return buffer.subspan(chunks[i].offset - chunks[0].offset, chunks[i].bytes);
    };

    const auto compress = [&](size_t i) {
      const uint64_t bound = layout.bounds[stretch.first + i];
      if (packedOffsets[i] + bound > packed_.bytes().size())
        throw UnsupportedInput("it expands these chunks many times over");
      packedOffsets[i + 1] =
          packedOffsets[i] + coder.compress(partOf(original, i),
                                            packed_.bytes().subspan(packedOffsets[i], bound),
                                            chunks[i].shape);
    };
    const uint64_t expectedHash = xxh3(original);  // This also touches the input's pages.
    outcome.timing.compress += timePass(rule, seconds, compress, [] {});
    for (size_t i = 0; i < costs.size(); ++i)
      costs[i] = {packedOffsets[i + 1] - packedOffsets[i], seconds[i]};

    const auto decompress = [&](size_t i) {
      coder.decompress(packed_.bytes().subspan(packedOffsets[i], packedOffsets[i + 1] - packedOffsets[i]),
                       partOf(restored, i), chunks[i].shape);
    };
    const auto verify = [&] {
      if (xxh3(restored) != expectedHash)
        throw Error("the round trip failed: the bytes that came back are wrong");
    };
    poison(original, restored);
    outcome.timing.decompress += timePass(rule, seconds, decompress, verify);
    verify();
    for (size_t i = 0; i < costs.size(); ++i) costs[i].decompressSeconds = seconds[i];
  }
  if (meter) outcome.peakMemoryBytes = meter->riseBytes();
  return outcome;
}

}  // namespace packscope
