// SPDX-License-Identifier: MIT
#include "codecs/filters/plain_numbers.h"

#include <array>
#include <functional>

#include "codecs/filters/floats.h"

namespace packscope::filters {
namespace {

using Counts = std::array<uint32_t, 256>;
using Phases = std::array<double, 8>;  // The entropy of the bytes at each offset from a multiple of 8.

constexpr double clearBits = 0.7;

// To within a tenth of a bit. No library's logarithm is in it, so it is the same everywhere.
double roughLog2(uint32_t count) {
  const int whole = std::bit_width(count) - 1;
  return whole - 1 + static_cast<double>(count) / static_cast<double>(1U << whole);
}

double entropyOf(const Counts& counts) {
  uint32_t all = 0;
  double sum = 0;
  for (const uint32_t count : counts) {
    all += count;
    if (count > 1) sum += count * roughLog2(count);
  }
  return roughLog2(all) - sum / all;
}

Phases foldedBy(size_t period, const Phases& phases) {
  Phases folded{};
  for (size_t i = 0; i < 8; ++i) {
    for (size_t k = i % period; k < 8; k += period) folded[i] += phases[k] * static_cast<double>(period) / 8;
  }
  return folded;
}

double spanOf(const Phases& phases) { return std::ranges::max(phases) - std::ranges::min(phases); }

// The shortest that explains nearly all of how the phases differ.
size_t periodOf(const Phases& phases) {
  if (spanOf(phases) < clearBits) return 1;
  const auto unexplainedBy = [&](size_t period) {
    const Phases folded = foldedBy(period, phases);
    double squares = 0;
    for (size_t i = 0; i < 8; ++i) squares += (phases[i] - folded[i]) * (phases[i] - folded[i]);
    return squares;
  };
  size_t period = 2;
  while (period < 8 && unexplainedBy(period) > 0.15 * unexplainedBy(1)) period *= 2;
  return period;
}

class NumberSample {
 public:
  NumberSample(std::span<const uint8_t> bytes, std::span<const size_t> starts, size_t windowBytes)
      : bytes_(bytes), starts_(starts), windowBytes_(windowBytes) {
    for (const size_t start : starts) {
      std::array<Counts, 8> counts{};
      for (size_t i = 0; i < windowBytes; ++i) ++counts[i % 8][bytes[start + i]];
      Phases& phases = ofWindows_.emplace_back();
      for (size_t i = 0; i < 8; ++i) {
        phases[i] = entropyOf(counts[i]);
        all_[i] += phases[i] / static_cast<double>(starts.size());
      }
    }
  }

  size_t period() const { return periodOf(all_); }

  // The share of the windows in which the phases differ as in all together, by at least so much.
  double agreement(double bits) const {
    const size_t calm = std::ranges::min_element(all_) - all_.begin();
    const size_t busy = std::ranges::max_element(all_) - all_.begin();
    const size_t agreeing = std::ranges::count_if(
        ofWindows_, [&](const Phases& phases) { return phases[busy] - phases[calm] > bits; });
    return static_cast<double>(agreeing) / static_cast<double>(ofWindows_.size());
  }

  // From the top of a number down, its bytes vary more and more. A float's may then end in zeros.
  bool hasBytesInOrder(const PlainNumbers& numbers, bool mayFall) const {
    const Phases phases = foldedBy(numbers.period, all_);
    double peak = phases[phaseOf(numbers, 0)], trough = HUGE_VAL;
    for (size_t rank = 1; rank < numbers.period; ++rank) {
      const double entropy = phases[phaseOf(numbers, rank)];
      if (entropy > trough + 2 * clearBits) return false;
      if (entropy < peak - 2 * clearBits) trough = std::min(trough, entropy);
      peak = std::max(peak, entropy);
    }
    return (mayFall || trough == HUGE_VAL) && peak > phases[phaseOf(numbers, 0)] + clearBits / 2;
  }

  bool areFloats(const PlainNumbers& numbers) const {
    const auto shareFrom = [&](double least) {
      return shareOf(numbers, [&](const uint8_t* number) { return numbers.isPlausibleFloat(number, least); });
    };
    // Some values may have decayed to next to nothing.
    return shareFrom(1.2e-38) > 0.95 && shareFrom(1e-20) > 0.1 && hasBytesInOrder(numbers, true);
  }

  double shareWithTop(const PlainNumbers& numbers, uint8_t low, uint8_t high) const {
    const size_t top = numbers.isBigEndian ? 0 : numbers.period - 1;
    return shareOf(numbers, [=](const uint8_t* number) { return number[top] >= low && number[top] <= high; });
  }

 private:
  static size_t phaseOf(const PlainNumbers& numbers, size_t rank) {
    return (numbers.offset + (numbers.isBigEndian ? rank : numbers.period - 1 - rank)) % 8;
  }

  // Of the numbers that are not zero.
  double shareOf(const PlainNumbers& numbers, const auto& holds) const {
    double all = 0, holding = 0;
    for (const size_t start : starts_) {
      for (size_t at = start + numbers.offset; at + 8 <= start + windowBytes_; at += 7 * numbers.period) {
        if (std::all_of(&bytes_[at], &bytes_[at] + numbers.period, std::logical_not())) continue;
        ++all;
        holding += holds(&bytes_[at]);
      }
    }
    return holding / std::max(all, 1.0);
  }

  std::span<const uint8_t> bytes_;
  std::span<const size_t> starts_;
  size_t windowBytes_;
  std::vector<Phases> ofWindows_;
  Phases all_{};
};

// Floats of two bytes show by having both signs, and next to no values where integers change theirs.
uint32_t shortFloatOf(const NumberSample& sample, const PlainNumbers& numbers) {
  const auto shareWithin = [&](uint8_t low, uint8_t high) {
    const double above = sample.shareWithTop(numbers, low, high);
    const double below = sample.shareWithTop(numbers, 0x80 | low, 0x80 | high);
    return std::min(above, below) > 0.05 ? above + below : 0;
  };
  if (shareWithin(0x36, 0x46) > 0.97) return PACKSCOPE_BFLOAT16;
  return shareWithin(0x04, 0x68) > 0.97 && shareWithin(0x10, 0x58) > 0.85 ? PACKSCOPE_FLOAT16
                                                                          : PACKSCOPE_UNTYPED;
}

}  // namespace

bool PlainNumbers::isPlausibleFloat(const uint8_t* number, double least) const {
  std::array<uint8_t, 8> little{};
  isBigEndian ? std::reverse_copy(number, number + period, little.data())
              : std::copy(number, number + period, little.data());
  const double size = std::abs(floatAt(type.element, little.data()));
  // The usual NaN ends in zeros, unlike a negative integer. Fill values are often huge.
  if (!std::isfinite(size)) return little[0] == 0;
  return size == 0 || (size > least && size < 1e21) || (size > 9e29 && size < 1e37);
}

PlainNumbers findNumbers(std::span<const uint8_t> bytes, std::span<const size_t> starts, size_t windowBytes,
                         uint64_t fileBytes) {
  const NumberSample sample(bytes, starts, windowBytes);
  const size_t period = sample.period();
  if (period == 1 || sample.agreement(clearBits / 2) < 0.75) return {};

  // Both orders can put the top byte in one place, so the likelier offsets come first.
  std::vector<PlainNumbers> candidates;
  for (size_t i = 0; i < period + 2; ++i) {
    for (const bool isBigEndian : {false, true})
      candidates.push_back(
          {period, {}, isBigEndian, i == 0 ? fileBytes % period : std::max<size_t>(i, 2) - 2});
  }
  for (PlainNumbers numbers : std::span(candidates).first(period == 2 ? 4 : candidates.size())) {
    numbers.type.element = period == 8   ? uint32_t{PACKSCOPE_FLOAT64}
                           : period == 4 ? uint32_t{PACKSCOPE_FLOAT32}
                                         : shortFloatOf(sample, numbers);
    if (numbers.type.element != PACKSCOPE_UNTYPED && sample.areFloats(numbers)) return numbers;
  }
  // Any bytes can be read as integers, so that takes more evidence.
  if (sample.agreement(1.5 * clearBits) < (period == 2 ? 0.75 : 1)) return {};
  for (PlainNumbers numbers : std::span(candidates).first(4)) {
    const bool hasFloats =
        period > 2 &&
        sample.shareWithTop(numbers, 0x38, 0x47) + sample.shareWithTop(numbers, 0xB8, 0xC7) > 0.2;
    if (hasFloats || !sample.hasBytesInOrder(numbers, false)) continue;
    numbers.type = {PACKSCOPE_INT8 + static_cast<uint32_t>(std::countr_zero(period)),
                    sample.shareWithTop(numbers, 0x80, 0xBF) > sample.shareWithTop(numbers, 0xC0, 0xFF)};
    return numbers;
  }
  return {period};
}

}  // namespace packscope::filters
