#pragma once

#include <span>
#include <stop_token>

#include "core/datasets/dataset.h"
#include "core/datasets/sample.h"
#include "core/os/files.h"
#include "core/os/memory.h"

namespace packscope {

// Copies the sampled part of an input, which is fed in order, into memory that workers can map.
// The copy keeps a run steady even if the files change.
class DatasetBuilder {
 public:
  DatasetBuilder(uint64_t totalBytes, uint64_t sampleBytes);

  const Sample& sample() const { return sample_; }

  void feed(std::span<const uint8_t> bytes);
  void feed(const InputFile& file, Extent extent);

  // Reverses the bytes of each element. `extent` holds whole ones.
  void feedSwapped(const InputFile& file, Extent extent, size_t elementBytes);

  // Passes over the next `bytes` if the sample has none of them, and says whether it did.
  bool skipIfUnsampled(uint64_t bytes);

  // `messages` are those of the whole input.
  Dataset finish(const std::vector<Message>& messages);

 private:
  template <class Copy>
  void take(uint64_t bytes, Copy copy);

  Sample sample_;
  Dataset dataset_;
  Mapping mapping_;
  uint64_t fed_ = 0;
  uint64_t kept_ = 0;
};

// All of a file, which workers map as it lies. Memory then holds only as much of it as there is room for.
Dataset datasetInPlace(const InputFile& file, packscope_shape shape, const std::stop_token& stop);

// A dataset of bytes that the program made itself.
Dataset datasetFromMemory(std::string name, std::span<const uint8_t> bytes,
                          const std::vector<Message>& messages);

}  // namespace packscope
