#pragma once

#include <span>
#include <stop_token>

#include "core/datasets/dataset.h"
#include "core/items/time_slot.h"
#include "core/os/files.h"
#include "core/os/memory.h"

namespace packscope {

// Copies the bytes to be measured to where workers can map them. The copy keeps a run steady even if the
// files change.
class DatasetBuilder {
 public:
  explicit DatasetBuilder(uint64_t mostBytes);

  // Room for the next bytes.
  std::span<uint8_t> append(uint64_t bytes);
  uint64_t size() const { return dataset_.measuredBytes; }
  void shrinkTo(uint64_t bytes) { dataset_.measuredBytes = bytes; }
  uint64_t hashFrom(uint64_t offset) const;

  Dataset finish(std::vector<Message> messages, uint64_t totalBytes);

 private:
  Dataset dataset_;
  Mapping mapping_;
};

// All of a file, which workers map as it lies. Memory then holds only as much of it as there is room for.
// Throws TooSlow if it would not be hashed in time.
Dataset datasetInPlace(const InputFile& file, Shape shape, const std::stop_token& stop, const TimeSlot& time);

// A dataset of bytes that the program made itself.
Dataset datasetFromMemory(std::string name, std::span<const uint8_t> bytes, std::vector<Message> messages);

}  // namespace packscope
