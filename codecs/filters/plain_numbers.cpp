// SPDX-License-Identifier: MIT
#include "codecs/filters/plain_numbers.h"

#include <algorithm>
#include <numeric>

namespace packscope::filters {
namespace {

constexpr size_t lineBytes = Lines::lineBytes;

// The bits that floats share move with their exponent, so each pair counts by itself.
uint32_t costOfFloats(uint64_t bits, uint64_t next, size_t width) {
  DifferenceCost cost;
  cost.add(next - bits);
  // Where the top byte steps by one, the byte below it wraps round. That tells the order best.
  const bool steps = (((next >> 56) - (bits >> 56) + 1) | 2) == 2;
  return cost.total(width) +
         (steps && std::min(next - bits, bits - next) >> 55 ? 16 * DifferenceCost::bit : 0);
}

uint32_t costOfLine(const Lines& lines, PlainNumbers numbers, size_t offset, size_t stride) {
  uint32_t sum = 0;
  for (const size_t start : lines.starts) {
    DifferenceCost ofIntegers;
    const uint8_t* const line = lines.bytes + start + offset;
    for (size_t i = 0; i < lineBytes; i += numbers.width) {
      const uint64_t bits = numbers.at(line + i), next = numbers.at(line + i + stride);
      numbers.isFloat ? void(sum += costOfFloats(bits, next, numbers.width)) : ofIntegers.add(next - bits);
    }
    sum += ofIntegers.total(numbers.width);
  }
  return sum / lines.starts.size();
}

// Both orders can put the top byte in one place, and noise does not tell them apart. Most numbers lie at a
// multiple of their width, and most of the rest are little-endian.
RatedNumbers bestPlaced(const Lines& lines, PlainNumbers numbers, size_t stride, const auto& mayBe) {
  RatedNumbers best;
  uint32_t least = UINT32_MAX;
  for (size_t offset = 0; offset < numbers.width; ++offset) {
    for (const bool isBigEndian : {false, true}) {
      numbers.isBigEndian = isBigEndian;
      if ((isBigEndian && numbers.width == 1) || !mayBe(numbers, offset)) continue;
      const uint32_t cost = costOfLine(lines, numbers, offset, stride);
      const uint32_t doubt = (offset % std::min<size_t>(numbers.width, 4) ? 4 : 0) + (isBigEndian ? 1 : 0);
      const uint32_t rated = cost + cost * doubt / (numbers.isFloat ? 128 : 512);
      if (rated >= least) continue;
      least = rated;
      best = {numbers, offset, cost};
    }
  }
  return best;
}

}  // namespace

NumberType PlainNumbers::type() const {
  if (!isFloat) return {PACKSCOPE_INT8 + static_cast<uint32_t>(std::bit_width(width - 1U)), isUnsigned};
  if (width == 2) return {isBrainFloat ? PACKSCOPE_BFLOAT16 : PACKSCOPE_FLOAT16};
  return {width == 4 ? PACKSCOPE_FLOAT32 : PACKSCOPE_FLOAT64};
}

Lines::Lines(std::span<const uint8_t> all, size_t most, size_t reach) : bytes(all.data()) {
  const size_t needed = lineBytes + reach + 24;
  if (all.size() < needed + most * lineBytes) return;
  const size_t step = (all.size() - needed) / most / 8 * 8;
  starts.reserve(most);
  for (size_t slot = 0; slot < most * step; slot += step) {
    for (size_t start = slot; start + lineBytes <= slot + step; start += lineBytes) {
      if (std::memcmp(bytes + start, bytes + start + 8, lineBytes - 8) == 0) continue;
      starts.push_back(start);
      break;
    }
  }
}

void FloatCount::add(PlainNumbers numbers, const uint8_t* bytes, size_t size) {
  uint64_t before = 0, bits = numbers.at(bytes);
  for (size_t i = 0; i < size; i += numbers.width) {
    const uint64_t next = numbers.at(bytes + i + numbers.width);
    const bool counts = (bits != 0) & (bits != before) & (bits != next);
    all += counts;
    byParity[(i & numbers.width) != 0] += counts & numbers.isPlausibleFloat(bits);
    before = bits;
    bits = next;
  }
}

std::optional<RatedNumbers> findFloats(const Lines& lines, size_t width, size_t stride) {
  const PlainNumbers floats{.width = static_cast<uint8_t>(width), .isFloat = true, .isUnsigned = false};
  const auto arePlausible = [&](PlainNumbers numbers, size_t offset) {
    FloatCount count;
    for (const size_t start : lines.starts) {
      count.add(numbers, lines.bytes + start + offset, lineBytes);
      if (count.all > 4 * count.plausible() / 3 + 8) return false;
    }
    // Half of a double may be zero throughout.
    const auto [fewer, more] = std::minmax(count.byParity[0], count.byParity[1]);
    return count.all >= (fewer + more == count.all ? 10 : 16) && 10 * (fewer + more) >= 9 * count.all &&
           4 * fewer >= more;
  };
  // That tells only where the top byte is, and not the order.
  unsigned tops = 0;
  for (size_t offset = 0; offset < width; ++offset) {
    PlainNumbers reversed = floats;
    reversed.isBigEndian = true;
    if (arePlausible(reversed, offset) || arePlausible(floats, (offset + 1) % width)) tops |= 1U << offset;
  }
  const RatedNumbers best = bestPlaced(lines, floats, stride, [=](PlainNumbers numbers, size_t offset) {
    return tops >> (numbers.isBigEndian ? offset : (offset + width - 1) % width) & 1;
  });
  return best.cost == UINT32_MAX ? std::nullopt : std::optional(best);
}

RatedNumbers findIntegers(const Lines& lines, size_t stride) {
  const auto anywhere = [](PlainNumbers, size_t) { return true; };
  RatedNumbers best = bestPlaced(lines, {static_cast<uint8_t>(stride)}, stride, anywhere);
  // Two channels of single bytes are rare.
  if (stride == 2) {
    const RatedNumbers bytes = bestPlaced(lines, {}, stride, anywhere);
    if (bytes.cost < best.cost - best.cost / 6) best = bytes;
  }
  TopBytes tops;
  for (const size_t start : lines.starts) {
    for (size_t i = 0; i < lineBytes; i += best.numbers.width)
      tops.add(best.numbers.at(lines.bytes + start + best.offset + i));
  }
  best.numbers = tops.refine(best.numbers);
  return best;
}

PlainNumbers TopBytes::refine(PlainNumbers integers) const {
  const auto within = [&](size_t low, size_t high) {
    return std::accumulate(counts_ + low, counts_ + high + 1, 0U);
  };
  const uint32_t all = within(0, 255);
  // Floats of two bytes have both signs, and next to no values where integers change theirs.
  const auto areMostly = [&](size_t low, size_t high, uint32_t percent) {
    const uint32_t above = within(low, high), below = within(0x80 | low, 0x80 | high);
    return 20 * std::min(above, below) > all && 100 * (above + below) > percent * all;
  };
  if (integers.width == 2) {
    integers.isBrainFloat = areMostly(0x36, 0x46, 97);
    integers.isFloat = integers.isBrainFloat || (areMostly(0x04, 0x68, 97) && areMostly(0x10, 0x58, 85));
  }
  integers.isUnsigned =
      !integers.isFloat && (integers.width == 1 ? 4 * within(0x70, 0xBF) >= within(0xC0, 0xFF)
                                                : within(0x80, 0xBF) > within(0xC0, 0xFF));
  return integers;
}

}  // namespace packscope::filters
