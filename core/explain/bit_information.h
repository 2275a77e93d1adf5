#pragma once

#include <array>

#include "core/datasets/dataset.h"

namespace packscope {

// What each bit of an item's numbers holds. Its real information is what it tells of the same bit of the next
// value (Klöwer and others, Nature Computational Science, 2021). The rest of its entropy is noise.
class BitInformation {
 public:
  struct Bit {
    double entropy;      // From 0, if it never changes, to 1.
    double information;  // 0 unless it is more than chance gives once in a hundred times.
  };

  // Of an item for which `applies`. Values that are missing or not finite stay out.
  explicit BitInformation(const Item& item);
  // From up to so many of the measured bytes of one of the dataset's items, spread over them.
  BitInformation(const Dataset& dataset, size_t item, uint64_t mostBytes = 2 * MiB);

  static bool applies(const Item& item);

  // Little-endian elements. Neighbours are looked for along the rows and across them; whichever tell more
  // count.
  void take(std::span<const uint8_t> bytes, uint64_t rowElements = 0);

  std::vector<Bit> bits() const;                      // The highest first: sign, exponent, mantissa.
  int mantissaBits() const { return mantissaBits_; }  // 0 for integers.
  uint64_t pairs() const { return ways_[0].pairs; }

  // Of a float: the leading bits of the mantissa that hold that share of the information. 0 if none has any.
  int keptMantissaBits(double share = 0.99) const;

 private:
  // For each byte of an element, how often it has each value: in a number, in its neighbour, and in both.
  struct Tally {
    uint64_t pairs = 0;
    std::vector<std::array<std::array<uint64_t, 256>, 3>> counts;
  };

  template <class Word>
  void count(std::span<const uint8_t> bytes, uint64_t distance, Tally& tally) const;
  std::vector<Bit> bitsOf(const Tally& tally) const;

  size_t width_;
  int mantissaBits_ = 0;
  std::vector<uint64_t> markers_;
  std::array<Tally, 2> ways_;
};

}  // namespace packscope
