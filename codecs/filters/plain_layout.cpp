// Looks closely at a few bytes, and then only checks how far their layout goes. SPDX-License-Identifier: MIT
#include "codecs/filters/plain_layout.h"

#include <algorithm>

#include "codecs/filters/plain_pattern.h"
#include "codecs/filters/plain_strides.h"

namespace packscope::filters {
namespace {

using Bytes = std::span<const uint8_t>;

constexpr size_t lookBytes = 16384, checkEvery = 4096, longestSkip = 512 * 1024;
constexpr size_t windowBytes = Pattern::windowBytes;

// A single foreign number at either end would hide the low bits, the factor or the grid that all the others
// share.
void trim(Bytes bytes, PlainStretch& stretch) {
  const PlainNumbers numbers = stretch.numbers;
  const size_t width = numbers.width, count = (stretch.end - stretch.begin) / width;
  const auto at = [&, begin = stretch.begin](size_t index) {
    uint8_t number[8] = {};
    const uint8_t* const place = &bytes[begin + std::min(index, count - 1) * width];
    return numbers.at(index + 8 <= count ? place : static_cast<uint8_t*>(std::memcpy(number, place, width)));
  };
  const uint64_t usual = at(count / 2);
  const auto distanceOf = [=](uint64_t bits) { return std::min(bits - usual, usual - bits); };
  uint64_t varying = 0, spread = 0;
  for (size_t i = 0; i < 64; ++i) {
    const uint64_t bits = at(count / 4 + i * count / 128);
    varying |= bits ^ usual;
    spread = std::max(spread, distanceOf(bits));
  }
  const uint64_t steady = varying ? (varying & -varying) - 1 : 0;
  const auto isForeign = [&](size_t index) {
    const uint64_t bits = at(index);
    if (!numbers.isFloat || width < 4)
      return (bits ^ usual) & steady || (spread && distanceOf(bits) / 64 > spread);
    // Text often ends in spaces. Fill values come in runs.
    return bits >> 32 == 0x20202020 ||
           (bits && (!numbers.isPlausibleFloat(bits) || (bits ^ usual) & steady) && bits != at(index + 1) &&
            (index == 0 || bits != at(index - 1)));
  };
  const size_t window = windowBytes / width, farthest = std::min(checkEvery / width, count / 4);
  size_t head = 0, tail = 0;
  for (size_t i = 0; i < std::min(head + window, farthest); ++i) head = isForeign(i) ? i + 1 : head;
  for (size_t i = 0; i < std::min(tail + window, farthest); ++i)
    tail = isForeign(count - 1 - i) ? i + 1 : tail;
  stretch.begin += head * width;
  stretch.end -= tail * width;
}

// The last window with the pattern, going from one that has it towards `limit`. A few without it do not
// count.
size_t lastWindow(const Pattern& pattern, size_t good, size_t limit) {
  const auto towards = [&](size_t from, size_t step) {
    return limit > from ? std::min(limit, from + step) : from - std::min(step, from - limit);
  };
  const size_t start = good;
  for (size_t place = good, misses = 0; place != limit && misses < 3;) {
    const size_t distance = std::max(good, start) - std::min(good, start);
    place = towards(place, misses ? checkEvery / 2 : std::clamp(distance / 8, checkEvery, 4 * checkEvery));
    misses = pattern.holdsAt(place) ? 0 : misses + 1;
    if (!misses) good = place;
  }
  for (size_t step = 2 * checkEvery; step >= 64 && good != limit; step /= 2) {
    if (pattern.holdsAt(towards(good, step))) good = towards(good, step);
  }
  return good;
}

// From some place between `from` and `to`, and no further back than `done`.
std::optional<PlainStretch> follow(const Pattern& pattern, size_t done, size_t from, size_t to, size_t size) {
  if (size < done + pattern.reach()) return std::nullopt;
  const size_t limit = size - pattern.reach();
  for (const size_t quarter : {2, 3, 1}) {
    const size_t seed = std::min(limit, from + (to - from) / 4 * quarter);
    if (!pattern.holdsAt(seed)) continue;
    const size_t first = lastWindow(pattern, seed, done), last = lastWindow(pattern, seed, limit);
    // A window still passes with some foreign bytes.
    return pattern.between(first == done ? done : first + windowBytes / 2,
                           last == limit ? size : last + windowBytes / 4);
  }
  return std::nullopt;
}

std::optional<PlainStretch> stretchAround(Bytes bytes, size_t done, size_t from, size_t to) {
  const std::optional<Pattern> first = Pattern::of(bytes, from, to);
  std::optional<PlainStretch> found = first ? follow(*first, done, from, to, bytes.size()) : std::nullopt;
  if (!found || found->end - found->begin < 2 * lookBytes) return found;
  if (found->numbers.isFloat && found->numbers.width == 2) return found;
  // The first look may have seen a header, or only the calm edge of an image.
  const size_t inside = (found->begin + (found->end - found->begin) / 8) / 8 * 8;
  const std::optional<Pattern> second = Pattern::of(bytes, inside, found->end);
  if (!second) return found;
  // What held so far is not given up for something vaguer.
  const bool isVaguer = first->areLongFloats() || (!found->fields.empty() && second->stride() <= 2);
  if (isVaguer && !second->areLongFloats()) return found;
  if (second->stride() == first->stride() && second->areLongFloats() == first->areLongFloats())
    return second->isLike(*first) ? found : second->between(found->begin, found->end);
  std::optional<PlainStretch> other = follow(*second, done, found->begin, found->end, bytes.size());
  return other && other->end - other->begin > (found->end - found->begin) / 2 ? other : found;
}

}  // namespace

size_t PlainStretch::unitBytes() const {
  size_t bytes = 0;
  for (const PlainField& field : fields) bytes += field.numbers.width;
  return fields.empty() ? numbers.width : bytes;
}

std::vector<PlainStretch> findStretches(Bytes bytes) {
  std::vector<PlainStretch> stretches;
  size_t done = 0;
  // Where nothing is found, the looks lie further and further apart.
  for (size_t from = 0, skip = lookBytes; from + leastBytesForLayout <= bytes.size();) {
    const size_t to = std::min(bytes.size(), from + lookBytes);
    std::optional<PlainStretch> found = stretchAround(bytes, done, from, to);
    const size_t size = found ? found->end - found->begin : 0;
    if (size >= std::min(lookBytes / 2, bytes.size() / 2)) {
      if (found->fields.empty()) trim(bytes, *found);
      PlainStretch* const last = stretches.empty() ? nullptr : &stretches.back();
      const bool goesOn = last && last->fields.empty() && found->fields.empty() &&
                          last->numbers == found->numbers && found->begin - last->end < checkEvery &&
                          (found->begin - last->end) % last->numbers.width == 0;
      done = found->end;
      goesOn ? void(last->end = done) : stretches.push_back(std::move(*found));
    }
    if (size >= 2 * lookBytes) skip = 0;
    from = (std::max(done, from + std::max(skip, checkEvery)) + 7) / 8 * 8;
    skip = std::clamp(3 * skip, lookBytes, longestSkip);
  }
  return stretches;
}

PlainLayout findLayout(Bytes bytes) {
  const std::vector<PlainStretch> stretches = findStretches(bytes);
  const auto sizeOf = [](const PlainStretch& stretch) { return stretch.end - stretch.begin; };
  if (stretches.empty()) return {};
  const PlainStretch& longest = *std::ranges::max_element(stretches, {}, sizeOf);
  const auto unit = static_cast<uint32_t>(longest.unitBytes());
  size_t alike = 0;
  for (const PlainStretch& stretch : stretches) alike += stretch.unitBytes() == unit ? sizeOf(stretch) : 0;
  if (alike < bytes.size() / 2) return {};
  if (!longest.fields.empty()) return {.recordBytes = unit};

  const Bytes numbers = bytes.subspan(longest.begin, sizeOf(longest));
  PlainStrides strides;
  size_t row = 0;
  // Faint rows may show only in a part.
  for (size_t parts = 1; parts <= 8 && !row; ++parts) {
    const Bytes part =
        numbers.subspan(numbers.size() / unit / 16 * (parts - 1) * unit).first(numbers.size() / parts);
    const PlainStrides found = findStrides(longest.numbers, part, part.size());
    if (parts == 1) strides = found;
    if (found.channels == strides.channels && isTrueRow(longest.numbers, numbers, found)) row = found.row();
  }
  return {unit > 1 ? longest.numbers.type() : NumberType(), longest.numbers.isBigEndian,
          static_cast<uint32_t>(strides.channels * unit), static_cast<uint32_t>(row * unit)};
}

}  // namespace packscope::filters
