#pragma once

#include "codecs/filters/narrowing.h"
#include "core/items/item.h"

namespace packscope {

// Untyped unless the item is plain numbers.
filters::NumberType numberTypeOf(const Item& item);

// Which of an item's numbers stand for "no value".
class MissingValues {
 public:
  // NaN, those that the item declares, and a customary marker such as -9999 if it is most of `sample`.
  MissingValues(const Item& item, std::span<const uint8_t> sample);

  uint64_t countIn(std::span<const uint8_t> elements) const;
  // The other values, and a bit for each element that tells which it is.
  struct Split {
    std::vector<uint8_t> present;
    std::vector<uint8_t> mask;
  };
  Split split(std::span<const uint8_t> elements) const;
  // One element, or null.
  const uint8_t* marker() const {
    return markers_.empty() ? nullptr : reinterpret_cast<const uint8_t*>(markers_.data());
  }

 private:
  size_t width_;
  uint64_t infinity_ = 0;  // Of a float.
  std::vector<uint64_t> markers_;
};

// What holds for all that was taken of an item. The pieces may come in any order.
class ValueTally {
 public:
  ValueTally(const Item& item, std::span<const uint8_t> sample);

  // `place` tells the piece from the item's others.
  void take(std::span<const uint8_t> piece, uint64_t place);
  void add(const ValueTally& other);

  // One for all of the item, with nothing taken, that follows only what this one leaves open.
  ValueTally forTheWhole(bool mayBeCopy) const;
  // `unfinished` is such a one.
  void dropClaimsRefutedBy(const ValueTally& unfinished);
  // Whether more of the item could change a finding.
  bool isOpen() const;

  uint64_t bytes() const { return bytes_; }
  std::optional<uint64_t> hash() const { return hash_; }
  // The one element that all are, or nothing.
  std::string constant() const { return varies_ ? "" : first_; }
  std::optional<filters::Narrowing> narrowing() const { return finder_ ? finder_->best() : std::nullopt; }
  const MissingValues& missingValues() const { return missingValues_; }
  double missingShare() const { return missingShare_.of(bytes_ / unit_); }

 private:
  struct MissingShare {
    bool isCounted;
    uint64_t count = 0;
    double ofSample = 0;

    double of(uint64_t values) const {
      return isCounted && values ? static_cast<double>(count) / static_cast<double>(values) : ofSample;
    }
  };

  size_t unit_;
  MissingValues missingValues_;
  MissingShare missingShare_;
  std::optional<filters::NarrowingFinder> finder_;
  std::optional<uint64_t> hash_ = 0;
  std::string first_;
  bool varies_ = false;
  uint64_t bytes_ = 0;
};

}  // namespace packscope
