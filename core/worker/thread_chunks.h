#pragma once

#include "core/worker/coder.h"
#include "core/worker/error_bound_checker.h"

namespace packscope {

// The chunks that one context compresses and then decompresses in one go.
class ThreadChunks {
 public:
  void add(const Chunk& chunk, uint64_t bound);
  size_t size() const { return parts_.size(); }
  const Chunk& chunk(size_t i) const { return *parts_[i].chunk; }
  uint64_t bytes() const { return bytes_; }

  // What it needs of each buffer. Outputs are packed end to end, so a bound far above a small chunk's size
  // needs room only once.
  uint64_t packedRoom() const { return expectedBytes_ + spareBytes_ + Coder::guardBytes; }
  uint64_t restoredRoom() const { return bytes_ + Coder::guardBytes; }
  // Chunks' offsets count from `data`, and from `base` unless that is null.
  void place(const uint8_t* data, const uint8_t* base, uint8_t* packed, uint8_t* restored);

  // Each in order, from 0.
  void compress(Coder& coder, size_t i);
  void decompress(Coder& coder, size_t i);
  uint64_t packedBytes(size_t i) const { return parts_[i].packedEnd - packedStart(i); }

  // A decoder may use only the bytes that were reported, so this spoils whatever was written beyond them.
  void prepareToDecompress();
  // These throw an Error. `fresh` has seen nothing, so it cannot use what was kept from compressing.
  Distortion verify(const ErrorBoundChecker& checker) const;
  void verifyWith(Coder& fresh, size_t i, const ErrorBoundChecker& checker);

 private:
  struct Part {
    const Chunk* chunk;
    uint64_t bound;
    uint64_t restoredStart;
    uint64_t packedEnd = 0;
  };

  uint64_t packedStart(size_t i) const { return i ? parts_[i - 1].packedEnd : 0; }
  std::span<const uint8_t> original(size_t i) const { return {data_ + chunk(i).offset, chunk(i).bytes}; }
  std::span<uint8_t> restored(size_t i) const {
    return {restored_ + parts_[i].restoredStart, chunk(i).bytes};
  }
  const uint8_t* base(size_t i) const { return base_ ? base_ + chunk(i).offset : nullptr; }

  std::vector<Part> parts_;
  uint64_t bytes_ = 0;
  uint64_t expectedBytes_ = 0;
  uint64_t spareBytes_ = 0;
  const uint8_t* data_ = nullptr;
  const uint8_t* base_ = nullptr;
  uint8_t* packed_ = nullptr;
  uint8_t* restored_ = nullptr;
};

}  // namespace packscope
