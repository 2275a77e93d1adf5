#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "core/base/units.h"

namespace packscope {

// For prev+: the messages that have gone one way. Both ends keep the same ones, so a number names one.
class EarlierMessages {
 public:
  using Bytes = std::span<const uint8_t>;

  static constexpr uint64_t mostBytes = 64 * MiB;
  static constexpr size_t mostKept = 4096;

  // Counts back among those of its size, from 1. It is 0 if the message is better left as it is.
  uint8_t choose(Bytes message) const;
  // Throws an Error if there is no such one.
  Bytes find(size_t size, uint8_t number) const;
  void keep(Bytes message);

 private:
  struct Kept {
    std::vector<uint8_t> bytes;
    std::vector<uint64_t> sample;  // Side by side, it is far quicker to compare than where it came from.
  };

  std::map<size_t, std::deque<Kept>> bySize_;
  std::deque<size_t> sizes_;  // The oldest first.
  uint64_t bytes_ = 0;
};

// Whether, by a sample, `message` XOR the bytes at `earlier` holds clearly fewer bits than `message`.
bool differencePays(std::span<const uint8_t> message, const uint8_t* earlier);
// `output` may be `message` itself.
void xorBytes(std::span<const uint8_t> message, const uint8_t* earlier, uint8_t* output);

}  // namespace packscope
