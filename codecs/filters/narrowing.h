// Numbers in the fewest bytes that give every bit back. SPDX-License-Identifier: MIT
#pragma once

#include <packscope/codec.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace packscope::filters {

struct NumberType {
  uint32_t element = PACKSCOPE_UNTYPED;
  bool isUnsigned = false;

  size_t bytes() const;
  bool operator==(const NumberType&) const = default;
};

// Another type for an array's numbers.
struct Narrowing {
  static constexpr size_t mostMarkers = 4;

  NumberType type;
  int decimals = 0;  // The type is then an integer, which holds each value times ten to this power.
  // The bits of the elements that it cannot hold: NaN, infinities, -0 or the fill value. They take its last
  // codes.
  std::vector<uint64_t> markers{};

  bool operator==(const Narrowing&) const = default;
};

// It gives up a type at the first value that does not fit, so most data costs it next to nothing.
class NarrowingFinder {
 public:
  // `fill` is one element, or null.
  explicit NarrowingFinder(NumberType type, const uint8_t* fill = nullptr);

  void take(std::span<const uint8_t> elements);
  // What another has taken of the same array.
  void add(const NarrowingFinder& other);

  // For all that was taken. Decimals may need a type as wide as their own.
  std::optional<Narrowing> best() const;

 private:
  template <class Format>
  void takeFloats(std::span<const uint8_t> elements);
  template <class Format, class Real>
  bool isNothingNew(std::span<const uint8_t> elements) const;
  template <class Format>
  void takeEachFloat(std::span<const uint8_t> elements);
  template <class Integer>
  void takeIntegers(std::span<const uint8_t> elements);
  void noteMarker(uint64_t bits);
  std::optional<Narrowing> asIntegers() const;
  std::optional<Narrowing> asFloats() const;

  NumberType type_;
  std::optional<uint64_t> fill_;
  std::vector<uint64_t> markers_;
  unsigned floats_ = 0;  // A bit for each narrower float that holds all so far.
  int decimals_ = 0;     // Or -1, once no number of them will do.
  double least_ = 0;
  double most_ = 0;
};

// Of `count` elements, for which a finder gave `to`. The buffers may have any alignment.
void narrow(NumberType from, const Narrowing& to, const uint8_t* input, size_t count, uint8_t* output);
void widen(NumberType from, const Narrowing& to, const uint8_t* input, size_t count, uint8_t* output);

}  // namespace packscope::filters
