#include "core/worker/thread_chunks.h"

#include <algorithm>

namespace packscope {
namespace {

// Every byte differs from the original, so one that the decoder skips cannot pass.
void poison(std::span<const uint8_t> original, std::span<uint8_t> restored) {
  std::ranges::transform(original, restored.begin(),
                         [](uint8_t byte) { return static_cast<uint8_t>(~byte); });
}

}  // namespace

void ThreadChunks::add(const Chunk& chunk, uint64_t bound) {
  parts_.push_back({&chunk, bound, std::exchange(bytes_, bytes_ + chunk.bytes)});
  const uint64_t expected = std::min(bound, 3 * chunk.bytes + 2 * KiB);
  expectedBytes_ += expected;
  spareBytes_ = std::max(spareBytes_, bound - expected);
}

void ThreadChunks::place(const uint8_t* data, const uint8_t* base, uint8_t* packed, uint8_t* restored) {
  data_ = data;
  base_ = base;
  packed_ = packed;
  restored_ = restored;
  // This also touches the input's pages.
  for (size_t i = 0; i < size(); ++i) {
    if (base) poison({this->base(i), chunk(i).bytes}, this->restored(i));
    poison(original(i), this->restored(i));
  }
}

void ThreadChunks::compress(Coder& coder, size_t i) {
  if (i == 0) coder.restart();
  const uint64_t start = packedStart(i);
  if (start + parts_[i].bound + Coder::guardBytes > packedRoom())
    throw UnsupportedInput("it expands these chunks many times over");
  parts_[i].packedEnd = start + coder.compress(original(i), {packed_ + start, parts_[i].bound},
                                               chunk(i).message->shape, base(i));
}

void ThreadChunks::decompress(Coder& coder, size_t i) {
  if (i == 0) coder.restart();
  coder.decompress({packed_ + packedStart(i), packedBytes(i)}, restored(i), chunk(i).message->shape, base(i));
}

void ThreadChunks::prepareToDecompress() {
  uint64_t written = 0;
  for (size_t i = 0; i < size(); ++i) written = std::max(written, packedStart(i) + parts_[i].bound);
  const std::span beyond(packed_ + parts_.back().packedEnd, packed_ + written);
  poison(beyond, beyond);
}

Distortion ThreadChunks::verify(const ErrorBoundChecker& checker) const {
  Distortion distortion;
  for (size_t i = 0; i < size(); ++i) distortion.add(checker.check(chunk(i), restored(i)));
  return distortion;
}

void ThreadChunks::verifyWith(Coder& fresh, size_t i, const ErrorBoundChecker& checker) {
  poison(original(i), restored(i));
  decompress(fresh, i);
  try {
    checker.check(chunk(i), restored(i));
  } catch (const Error&) {
    throw Error("the round trip failed: a new context cannot decode what another wrote");
  }
}

}  // namespace packscope
