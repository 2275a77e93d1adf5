#pragma once

#include <span>

#include "core/worker/job.h"

namespace packscope {

// What a job lets each of its values do on the round trip. Without a bound, that is nothing.
class ErrorBoundChecker {
 public:
  // Throws UnsupportedInput if the job cannot be done within a bound.
  ErrorBoundChecker(const Job& job, std::span<const uint8_t> data);

  // The job's, with the bound in the shape of each that has floats.
  const std::vector<Message>& messages() const { return *messages_; }

  // For a chunk of those messages. Throws an Error that says by how much a value broke the bound.
  Distortion check(const Chunk& chunk, std::span<const uint8_t> restored) const;

 private:
  std::span<const uint8_t> data_;
  std::shared_ptr<const std::vector<Message>> messages_;
  std::vector<ItemBound> itemBounds_;
  std::vector<uint32_t> itemOfMessage_;
};

}  // namespace packscope
