// SPDX-License-Identifier: MIT
#include "codecs/filters/plain_pattern.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

namespace packscope::filters {
namespace {

using Bytes = std::span<const uint8_t>;

constexpr size_t windowBytes = Pattern::windowBytes;
constexpr int32_t percent = fullLikeness * windowBytes / 100;  // Of a window's likeness.

// How alike a window's bytes are to those 1, 2, 3… further on.
struct Likeness {
  Likeness(const uint8_t* window, size_t lags) { addLikeness(window, windowBytes, 1, lags, sums.data()); }
  int32_t at(size_t lag) const { return static_cast<int32_t>(sums[lag - 1]); }

  std::array<uint32_t, 8> sums{};
};

int32_t likenessAt(const uint8_t* window, size_t lag) {
  uint32_t sum = 0;
  addLikeness(window, windowBytes, lag, 1, &sum);
  return static_cast<int32_t>(sum);
}

// UTF-8 without control characters.
bool isText(Bytes bytes) {
  return std::ranges::adjacent_find(bytes, [](uint8_t byte, uint8_t next) {
           const bool goesOn = next >> 6 == 2;
           return byte < '\t' || (byte > '\r' && byte < 0x1B) || (byte < 0x80 && goesOn) ||
                  (byte >= 0xC0 && !goesOn);
         }) == bytes.end();
}

// A bit for each byte of `width` that is always the top of a float of an everyday size.
unsigned floatTopsOf(const uint8_t* window, size_t width) {
  constexpr uint64_t ones = 0x0101010101010101;
  constexpr size_t words = 32;
  uint64_t tops = 0, zeros = 0;
  for (size_t i = 0; i < words; ++i) {
    uint64_t word;
    std::memcpy(&word, window + 8 * i, sizeof word);
    const uint64_t low = word & 127 * ones;
    tops += ((low + (128 - 0x34) * ones) & ~(low + (128 - 0x4A) * ones)) >> 7 & ones;
    zeros += ~((low + 127 * ones) | word) >> 7 & ones;
  }
  unsigned phases = 0;
  for (size_t phase = 0; phase < width; ++phase) {
    bool isTop = true;
    for (size_t shift = 8 * phase; shift < 64; shift += 8 * width) {
      const uint64_t count = tops >> shift & 255;
      isTop &= count >= words / 2 && count + (zeros >> shift & 255) >= words - 1;
    }
    phases |= unsigned{isTop} << phase;
  }
  return phases;
}

// At a record's length, bytes are far more alike than at any shorter lag. It is 1 for smooth bytes, and 0 for
// anything else.
size_t strideOf(Bytes bytes, std::span<const size_t> windows, size_t lags) {
  std::vector<uint32_t> sums(lags);
  const size_t shortLags = std::min<size_t>(lags, 72);
  addLikeness(&bytes[windows[1]], windowBytes, 1, lags, sums.data());
  // One window is enough to name the best of the long ones.
  const uint32_t top = std::ranges::max(sums);
  size_t longLag =
      std::ranges::find_if(sums, [=](uint32_t sum) { return sum + 3 * percent >= top; }) - sums.begin() + 1;
  for (const size_t parts : {2, 3, 2}) {
    if (longLag % parts == 0 && sums[longLag / parts - 1] + 10 * percent >= top) longLag /= parts;
  }
  for (const size_t start : {windows[0], windows[2]}) {
    addLikeness(&bytes[start], windowBytes, 1, shortLags, sums.data());
    if (longLag > shortLags) sums[longLag - 1] += likenessAt(&bytes[start], longLag);
  }
  const auto at = [&](size_t lag) { return static_cast<int32_t>(sums[lag - 1] / 3); };
  size_t stride = 0, runnerUp = 0;
  int32_t greatest = 0;
  for (size_t lag = 2, best = 1; lag <= std::max(shortLags, longLag);
       lag = lag == shortLags && longLag > lag ? longLag : lag + 1) {
    const int32_t jump = at(lag) - at(best);
    if (jump > std::clamp(greatest, 3 * percent, 7 * percent)) {
      stride = lag;
      runnerUp = best;
      greatest = jump;
    }
    if (jump > 0) best = lag;
  }
  const auto agrees = [&](size_t start) {
    return likenessAt(&bytes[start], stride) > likenessAt(&bytes[start], runnerUp) + greatest / 8;
  };
  if (stride && 3 * static_cast<size_t>(std::ranges::count_if(windows, agrees)) >= 2 * windows.size())
    return stride;
  for (const size_t width : {2, 4, 8}) {
    if (at(width) > at(width - 1) + 5 * percent) return width;
  }
  return at(1) > std::max(25 * percent, at(shortLags - 1) + 6 * percent) ? 1 : 0;
}

}  // namespace

std::optional<Pattern> Pattern::of(Bytes all, size_t from, size_t to) {
  const Bytes bytes = all.subspan(from, to - from);
  const size_t lags = std::min({longestFoundRecord, bytes.size() / 8, all.size() / 48});
  const Lines lines(bytes, 16, std::max<size_t>(lags, 128) + windowBytes);
  if (lines.starts.size() < 3) return std::nullopt;
  const size_t count = lines.starts.size();
  const std::array windows{lines.starts[count / 6], lines.starts[count / 2], lines.starts[count * 5 / 6]};
  Pattern pattern(all, from);
  const bool isFound =
      std::ranges::all_of(windows, [&](size_t start) { return isText(bytes.subspan(start, 192)); })
          ? pattern.takeLines(bytes)
          : pattern.takeFloats(lines, windows) ||
                pattern.takeIntegers(bytes, lines, strideOf(bytes, windows, lags));
  return isFound ? std::optional(std::move(pattern)) : std::nullopt;
}

bool Pattern::holdsAt(size_t place) const {
  const uint8_t* const window = &all_[wholeFrom(place, stride_)];
  if (isLines_) return window[stride_ - 1] == '\n' && window[2 * stride_ - 1] == '\n';
  // A header's text could pass for numbers.
  if (stretch_.numbers.width > 1 && std::memchr(window, ' ', 64) && isText({window, 64})) return false;
  const Likeness likeness(window, 8);
  if (likeness.at(8) > 97 * percent) return true;
  if (areLongFloats()) return hasFloats(window, likeness.at(stride_) - likeness.at(stride_ / 2));
  const int32_t own = likenessAt(window, stride_);
  if (own < (stride_ == 1 ? 20 : 9) * percent) return false;
  if (own + (stride_ == 1 ? 4 : 8) * percent < static_cast<int32_t>(std::ranges::max(likeness.sums)))
    return false;
  // Any other byte of a long integer passes through those values too.
  const PlainNumbers& numbers = stretch_.numbers;
  const unsigned tops = numbers.width < 4 ? 255 : numbers.isBigEndian ? 1 : 1U << (numbers.width - 1);
  for (const size_t width : {4, 8}) {
    if (stretch_.fields.empty() && width >= numbers.width &&
        likeness.at(width) > likeness.at(width / 2) + 4 * percent && floatTopsOf(window, width) & tops)
      return false;
  }
  if (own > 90 * percent) return true;
  if (!stretch_.fields.empty() && own < likenessAt(window, stride_ + 1) + 2 * percent) return false;
  return stride_ == 1 || hasSameCalmBytes(window);
}

bool Pattern::isLike(const Pattern& other) const {
  return stretch_.fields.empty() && other.stretch_.fields.empty() &&
         stretch_.numbers == other.stretch_.numbers && origin_ % stride_ == other.origin_ % stride_;
}

PlainStretch Pattern::between(size_t begin, size_t end) const {
  PlainStretch stretch = stretch_;
  const size_t unit = stretch.unitBytes();
  stretch.begin = wholeFrom(begin, unit);
  stretch.end = end > stretch.begin ? end - (end - stretch.begin) % unit : stretch.begin;
  return stretch;
}

bool Pattern::takeLines(Bytes bytes) {
  const size_t first = std::ranges::find(bytes.subspan(bytes.size() / 2), '\n') - bytes.begin() + 1;
  if (first >= bytes.size()) return false;
  stride_ = std::ranges::find(bytes.subspan(first), '\n') - bytes.begin() + 1 - first;
  if (stride_ < 3 || stride_ > longestFoundRecord || first + 4 * stride_ + 32 > bytes.size()) return false;
  for (size_t end = first + stride_; end <= bytes.size(); end += stride_) {
    if (bytes[end - 1] != '\n') return false;
  }
  origin_ += first;
  stretch_.fields.assign(stride_, {.cost = DifferenceCost::bit});
  return isLines_ = true;
}

bool Pattern::takeFloats(const Lines& lines, std::span<const size_t> windows) {
  for (const size_t width : {4, 8}) {
    int32_t margin = 0;
    for (const size_t start : windows)
      margin +=
          likenessAt(lines.bytes + start, width) - likenessAt(lines.bytes + start, width / 2) - 2 * percent;
    if (margin <= 0) continue;
    // The byte order shows only between floats of one channel.
    std::array<uint32_t, 16> sums{};
    for (const size_t start : windows)
      addLikeness(lines.bytes + start, windowBytes, width, sums.size(), sums.data());
    sums[0] += 6 * percent;
    const size_t channels = std::ranges::max_element(sums) - sums.begin() + 1;
    const std::optional<RatedNumbers> floats = findFloats(lines, width, channels * width);
    if (!floats) continue;
    stretch_.numbers = floats->numbers;
    origin_ += floats->offset;
    stride_ = width;
    return true;
  }
  return false;
}

bool Pattern::takeIntegers(Bytes bytes, const Lines& lines, size_t stride) {
  if (!stride) return false;
  stride_ = stride;
  RatedNumbers integers = stride <= 2 ? findIntegers(lines, stride) : RatedNumbers();
  if (stride > 2) {
    PlainFields record = findFields(bytes, stride);
    integers = record.alike;
    size_t alikeBytes = 0;
    for (const PlainField& field : record.fields) {
      const bool isAlike = field.numbers.width <= 2 * integers.numbers.width - 1 && field.cost > 0;
      alikeBytes += isAlike ? field.numbers.width : 0;
    }
    const bool hasFloat =
        std::ranges::any_of(record.fields, [](const PlainField& field) { return field.numbers.isFloat; });
    // What is nearly all noise is seldom a record.
    if (!hasFloat && stride > 4 && record.cost > 13 * DifferenceCost::bit * stride / 2) return false;
    const bool isShort = stride <= 8 && std::has_single_bit(stride);
    if (integers.cost > record.cost + record.cost / 12 ||
        (!isShort && (hasFloat || 8 * alikeBytes < 7 * stride))) {
      stretch_.fields = std::move(record.fields);
      integers = {.offset = record.offset};
    }
  }
  stretch_.numbers = integers.numbers;
  origin_ += integers.offset;
  // Which bytes of a record are calm tells where it starts.
  calm_.resize(stride);
  const size_t records = (bytes.size() - 8) / stride - 1,
               looks = std::clamp<size_t>(1024 / stride, 6, records);
  for (size_t i = 0; i < looks; ++i) {
    const uint8_t* const record = &bytes[integers.offset + i * records / looks * stride];
    for (size_t k = 0; k < stride; ++k)
      calm_[k] += static_cast<int32_t>(likenessOf(record[k], record[k + stride]));
  }
  const int32_t mean = std::accumulate(calm_.begin(), calm_.end(), 0) / static_cast<int32_t>(stride);
  for (int32_t& calm : calm_) calm = (calm - mean) / static_cast<int32_t>(looks);
  return true;
}

bool Pattern::hasFloats(const uint8_t* window, int32_t overHalves) const {
  FloatCount count, ofHalves;
  count.add(stretch_.numbers, window, windowBytes / 2);
  if (4 * count.plausible() + 8 < 3 * count.all) return false;
  if (count.all < 16 || overHalves > 3 * percent) return true;
  // Every other float of half the width passes for one of these.
  ofHalves.add(stretch_.numbers, window + stride_ / 2, windowBytes / 2);
  return 16 * ofHalves.plausible() < 15 * ofHalves.all;
}

bool Pattern::hasSameCalmBytes(const uint8_t* window) const {
  int32_t agreement = 0, full = 0, sum = 0, weights = 0, count = 0;
  for (size_t start = 0; start < windowBytes / 2; start += stride_) {
    for (size_t k = 0; k < stride_; ++k, ++count) {
      const auto likeness = static_cast<int32_t>(likenessOf(window[start + k], window[start + k + stride_]));
      agreement += calm_[k] * likeness;
      full += calm_[k] * calm_[k];
      sum += likeness;
      weights += calm_[k];
    }
  }
  return full < 4 * count ||
         8 * (agreement - sum * weights / count) > (stretch_.fields.empty() ? -full : 2 * full);
}

}  // namespace packscope::filters
