// An arithmetic coder for four symbols, whose odds are learnt on the way. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>

#include "codecs/tensor/format.h"

namespace packscope::tensor {

// How likely a symbol is to lie below 0, 1, 2 and 3, in four fields of a word that move together.
class Odds {
 public:
  static constexpr unsigned bits = 16;

  uint64_t below(unsigned symbol) const { return static_cast<uint16_t>(fields_ >> symbol * bits); }
  uint64_t upTo(unsigned symbol) const {
    return static_cast<uint16_t>((fields_ >> bits | 0xFFFFULL << 3 * bits) >> symbol * bits);
  }

  // Quickly at first. No symbol's share can fall to zero.
  void learn(unsigned symbol) {
    if (seen_ >= 62) [[likely]]
      return moveTowards(symbol, 7);
    moveTowards(symbol, std::bit_width(seen_++ + 2));
  }

 private:
  void moveTowards(unsigned symbol, unsigned rate) {
    static constexpr uint64_t certain[] = {0xFF00'FE80'FE00'0000, 0xFF00'FE80'0080'0000,
                                           0xFF00'0100'0080'0000, 0x0180'0100'0080'0000};
    const uint64_t kept = (0xFFFF >> rate) * 0x0001'0001'0001'0001ULL;
    fields_ += (certain[symbol] >> rate & kept) - (fields_ >> rate & kept);
  }

  uint64_t fields_ = 0xC000'8000'4000'0000;
  uint64_t seen_ = 0;
};

// Both ends have the same calls, which take what is to be written and return what was read.
class RangeEncoder {
 public:
  explicit RangeEncoder(uint8_t* output) : next_(output) {}

  unsigned code(Odds& odds, unsigned symbol) {
    const uint64_t unit = range_ >> Odds::bits;
    narrow(unit * odds.below(symbol), unit * (odds.upTo(symbol) - odds.below(symbol)));
    odds.learn(symbol);
    return symbol;
  }

  // Up to 16.
  uint32_t raw(unsigned bits, uint32_t value) {
    value &= (1 << bits) - 1;
    narrow((range_ >> bits) * value, range_ >> bits);
    return value;
  }

  uint8_t* finish() {
    narrow(UINT32_MAX, 1);
    return next_;
  }

 private:
  void narrow(uint64_t from, uint64_t width) {
    if (__builtin_add_overflow(low_, from, &low_)) {
      for (uint8_t* carried = next_; ++*--carried == 0;) continue;
    }
    if ((range_ = width) >> 32) return;
    next_ = put(next_, __builtin_bswap32(low_ >> 32));
    low_ <<= 32;
    range_ <<= 32;
  }

  uint8_t* next_;
  uint64_t low_ = 0;
  uint64_t range_ = UINT64_MAX;
};

class RangeDecoder {
 public:
  explicit RangeDecoder(Reader bytes) : bytes_(bytes) {
    for (int i = 0; i < 2; ++i) offset_ = offset_ << 32 | nextWord();
  }

  unsigned code(Odds& odds, unsigned /*symbol*/) {
    const uint64_t unit = range_ >> Odds::bits;
    const unsigned symbol = (offset_ >= unit * odds.below(1)) + (offset_ >= unit * odds.below(2)) +
                            (offset_ >= unit * odds.below(3));
    narrow(unit * odds.below(symbol), unit * (odds.upTo(symbol) - odds.below(symbol)));
    odds.learn(symbol);
    return symbol;
  }

  uint32_t raw(unsigned bits, uint32_t /*value*/) {
    const uint64_t unit = range_ >> bits;
    const uint32_t value = offset_ / unit & ((1 << bits) - 1);
    narrow(unit * value, unit);
    return value;
  }

 private:
  // Zeros follow the end.
  uint32_t nextWord() { return bytes_.left() >= 4 ? __builtin_bswap32(bytes_.get<uint32_t>()) : 0; }

  void narrow(uint64_t from, uint64_t width) {
    offset_ -= from;
    if ((range_ = width) >> 32) return;
    offset_ = offset_ << 32 | nextWord();
    range_ <<= 32;
  }

  Reader bytes_;
  uint64_t offset_ = 0;
  uint64_t range_ = UINT64_MAX;
};

}  // namespace packscope::tensor
