// SPDX-License-Identifier: MIT
#include "codecs/filters/plain_layout.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "codecs/filters/likeness.h"
#include "codecs/filters/plain_numbers.h"

namespace packscope::filters {
namespace {

using Bytes = std::span<const uint8_t>;

constexpr size_t layoutWindowBytes = 2048;

// Spread evenly, with `reach` bytes behind each. One byte over and over tells nothing.
std::vector<size_t> windowsOf(Bytes bytes, size_t windowBytes, size_t reach) {
  const size_t count = std::clamp<size_t>(bytes.size() >> 16, 3, 8);
  std::vector<size_t> starts;
  for (size_t i = 0; i < count; ++i) {
    const size_t start = (bytes.size() - windowBytes - reach) / (2 * count) * (2 * i + 1) / 8 * 8;
    const Bytes window = bytes.subspan(start, windowBytes);
    if (!std::equal(window.begin() + 1, window.end(), window.begin())) starts.push_back(start);
  }
  return starts;
}

// How alike bytes are to those 1, 2, 3… steps on, from 0 to 1.
class LikenessByLag {
 public:
  LikenessByLag(Bytes bytes, size_t step, size_t reach) : lags_(reach / step), all_(lags_) {
    for (const size_t start : windowsOf(bytes, likenessBlock, reach)) {
      std::vector<uint32_t>& sums = ofWindows_.emplace_back(lags_);
      addLikeness(&bytes[start], likenessBlock, step, lags_, sums.data());
      std::ranges::transform(all_, sums, all_.begin(), std::plus());
    }
  }

  size_t lags() const { return ofWindows_.empty() ? 0 : lags_; }
  double at(size_t lag) const { return all_[lag - 1] / (full * static_cast<double>(ofWindows_.size())); }
  // Whether nearly all windows find one lag so much more alike than another.
  bool agreeOn(size_t lag, size_t other, double margin) const {
    return 4 * static_cast<size_t>(std::ranges::count_if(ofWindows_,
                                                         [&](const std::vector<uint32_t>& sums) {
                                                           return sums[lag - 1] >=
                                                                  sums[other - 1] + margin * full;
                                                         })) >=
           3 * ofWindows_.size();
  }

 private:
  static constexpr double full = fullLikeness * likenessBlock;
  size_t lags_;
  std::vector<uint32_t> all_;
  std::vector<std::vector<uint32_t>> ofWindows_;
};

// At a record's length, bytes are far more alike than at any shorter lag. In steps, or 0.
size_t recordLagOf(const LikenessByLag& likeness) {
  size_t record = 0, runnerUp = 0;
  double greatestJump = 0.03;
  for (size_t lag = 2, best = 1; lag <= likeness.lags(); ++lag) {
    const double jump = likeness.at(lag) - likeness.at(best);
    if (jump > greatestJump) std::tie(record, runnerUp, greatestJump) = std::tuple(lag, best, jump);
    if (jump > 0) best = lag;
  }
  if (record == 0 || !likeness.agreeOn(record, runnerUp, greatestJump / 4)) return 0;
  // In a row, unlike a record, the next value is nearly as alike, and those further on less so.
  const bool isRow = record > 4 && greatestJump < 0.1 && likeness.at(1) > likeness.at(record / 2) + 0.03;
  return isRow ? 0 : record;
}

// The top of the peak around that lag, or 0 if more bytes do not bear the peak out.
size_t confirmedRow(Bytes bytes, size_t stride, size_t near, size_t trough, size_t lags) {
  const size_t windowBytes = std::min<size_t>(8192, bytes.size() / 4 / likenessBlock * likenessBlock);
  const std::vector<size_t> starts = windowsOf(bytes, windowBytes, lags * stride);
  const auto likenessAt = [&](size_t lag, std::span<const size_t> windows) {
    uint32_t sum = 0;
    for (const size_t start : windows) addLikeness(&bytes[start], windowBytes, lag * stride, 1, &sum);
    return sum / static_cast<double>(fullLikeness * windowBytes * std::max<size_t>(windows.size(), 1));
  };
  size_t row = 0;
  double peak = 0;
  for (size_t lag = std::max<size_t>(near, 8) - 6; lag <= std::min(near + 6, lags); ++lag) {
    if (const double likeness = likenessAt(lag, starts); likeness > peak)
      std::tie(row, peak) = std::pair(lag, likeness);
  }
  // A tone rises again too, but not as high as the next sample, nor at one lag throughout.
  const double low = likenessAt(trough, starts);
  if (peak < low + 0.025 || peak < 0.25 * low + 0.75 * likenessAt(1, starts)) return 0;
  const size_t agreeing = std::ranges::count_if(starts, [&](const size_t& start) {
    return likenessAt(row, {&start, 1}) > likenessAt(trough, {&start, 1}) + 0.01;
  });
  return 4 * agreeing >= 3 * starts.size() ? row : 0;
}

// Likeness falls along a row, and rises again at the next.
size_t rowBytesOf(Bytes bytes, size_t stride) {
  const LikenessByLag likeness(bytes, stride, std::min({longestFoundRow, 4096 * stride, bytes.size() / 8}));
  std::vector<double> rises(likeness.lags() + 1);
  std::vector<size_t> troughs(rises.size(), 1);
  for (size_t lag = 2; lag < rises.size(); ++lag) {
    troughs[lag] = likeness.at(lag) < likeness.at(troughs[lag - 1]) ? lag : troughs[lag - 1];
    rises[lag] = likeness.at(lag) - likeness.at(troughs[lag]);
  }
  const double highest = std::ranges::max(rises);
  if (highest < 0.025) return 0;
  // The highest peak may be that of the next plane.
  for (const double share : {0.5, 0.85}) {
    const auto flank = std::ranges::find_if(rises, [&](double rise) { return rise >= share * highest; });
    const auto end = flank + std::min((flank - rises.begin()) / 3 + 1, rises.end() - flank);
    const size_t near = std::max_element(flank, end) - rises.begin();
    if (const size_t row = confirmedRow(bytes, stride, near, troughs[near], likeness.lags()))
      return row * stride;
  }
  return 0;
}

// UTF-8 without control characters.
bool isText(Bytes bytes, std::span<const size_t> starts) {
  const auto isWrong = [](uint8_t byte, uint8_t next) {
    const bool goesOn = next >> 6 == 2;
    return byte < '\t' || (byte > '\r' && byte < 0x1B) || (byte < 0x80 && goesOn) ||
           (byte >= 0xC0 && !goesOn);
  };
  return std::ranges::all_of(starts, [&](size_t start) {
    const Bytes window = bytes.subspan(start, likenessBlock);
    return std::ranges::adjacent_find(window, isWrong) == window.end();
  });
}

// Lines of nearly one length look like records in any one window.
bool linesKeepTheirLength(Bytes bytes, size_t start, size_t recordBytes) {
  const Bytes record = bytes.subspan(start, recordBytes);
  const size_t end = start + (std::ranges::find(record, '\n') - record.begin());
  if (end == start + recordBytes) return false;
  const size_t step = recordBytes * (bytes.size() / recordBytes / 256 + 1);
  for (size_t at = end; at < bytes.size(); at += step) {
    if (bytes[at] != '\n') return false;
  }
  return true;
}

// The last of the first records to break the rule that `fits` stands for, as the offset behind it.
uint64_t endOfMisfits(Bytes bytes, size_t first, size_t stride, const auto& fits) {
  uint64_t end = first;
  for (size_t at = first; at < end + std::max<size_t>(1024, 8 * stride) && at < bytes.size() / 4;
       at += stride) {
    if (!fits(&bytes[at])) end = at + stride;
  }
  return end < bytes.size() / 8 ? end : first;
}

// The columns that have one value all through the records from `first` on, with that value.
std::vector<std::pair<size_t, uint8_t>> steadyColumnsOf(Bytes bytes, size_t first, size_t recordBytes) {
  constexpr size_t looks = 32;
  const size_t step = std::max<size_t>((bytes.size() - first) / recordBytes / (looks + 1), 1) * recordBytes;
  std::vector<std::pair<size_t, uint8_t>> steady;
  for (size_t column = 0; column < recordBytes && first + (looks + 1) * step <= bytes.size(); ++column) {
    const uint8_t value = bytes[first + step + column];
    size_t look = 2;
    while (look <= looks && bytes[first + look * step + column] == value) ++look;
    if (look > looks) steady.emplace_back(column, value);
  }
  return steady;
}

// A header has other values in those columns, or only zeros.
uint64_t headerOfRecords(Bytes bytes, size_t first, size_t recordBytes) {
  const auto steady = steadyColumnsOf(bytes, first, recordBytes);
  if (steady.empty()) return first;
  return endOfMisfits(bytes, first, recordBytes, [&](const uint8_t* record) {
    size_t weight = 0, wrong = 0;
    for (const auto& [column, value] : steady) {
      weight += value ? 8 : 1;
      wrong += record[column] == value ? 0 : value ? 8 : 1;
    }
    return 3 * wrong <= weight && !std::all_of(record, record + recordBytes, std::logical_not());
  });
}

// Whether in each number of a record, the top byte changes less than the lowest.
bool areAllIntegers(Bytes bytes, std::span<const size_t> starts, const PlainNumbers& numbers,
                    size_t recordBytes) {
  const size_t width = numbers.type.bytes();
  std::vector<int64_t> margins(recordBytes / width);
  int64_t records = 0;
  for (const size_t start : starts) {
    const size_t first = start / recordBytes * recordBytes + numbers.offset;
    const size_t end = std::min(first + 64 * recordBytes, bytes.size() - 2 * recordBytes);
    for (size_t at = first; at < end; at += recordBytes, ++records) {
      for (size_t i = 0; i < margins.size(); ++i) {
        const auto steadiness = [&](size_t byte) -> int64_t {
          return likenessOf(bytes[at + i * width + byte], bytes[at + i * width + byte + recordBytes]);
        };
        margins[i] += (steadiness(width - 1) - steadiness(0)) * (numbers.isBigEndian ? -1 : 1);
      }
    }
  }
  return std::ranges::min(margins) > records / 2;
}

}  // namespace

PlainLayout findLayout(Bytes bytes, uint64_t fileBytes) {
  if (bytes.size() < leastBytesForLayout) return {};
  const std::vector<size_t> starts = windowsOf(bytes, layoutWindowBytes, 0);
  if (starts.empty()) return {};
  const bool looksLikeText = isText(bytes, starts);
  PlainNumbers numbers =
      looksLikeText ? PlainNumbers() : findNumbers(bytes, starts, layoutWindowBytes, fileBytes);

  const size_t period = numbers.period;
  const LikenessByLag likeness(bytes, period, std::min(longestFoundRecord, bytes.size() / 8));
  size_t recordBytes = recordLagOf(likeness) * period;
  if (recordBytes == 0 && numbers.type.element == PACKSCOPE_UNTYPED && period > 1) recordBytes = period;
  if (looksLikeText) {
    if (recordBytes == 0 || !linesKeepTheirLength(bytes, std::min(starts[0], bytes.size() / 2), recordBytes))
      return {};
    return {.recordBytes = static_cast<uint32_t>(recordBytes), .headerBytes = fileBytes % recordBytes};
  }

  const bool areFloats = numbers.type.element >= PACKSCOPE_FLOAT16;
  PlainLayout layout{numbers.type, numbers.isBigEndian, static_cast<uint32_t>(recordBytes)};
  if (numbers.type.element != PACKSCOPE_UNTYPED && recordBytes >= 64 * period) {
    std::swap(layout.rowBytes, layout.recordBytes);  // Nobody has so many channels.
  } else if (recordBytes && !areFloats && period > 1 &&
             !areAllIntegers(bytes, starts, numbers, recordBytes)) {
    layout = {.recordBytes = layout.recordBytes};
  } else if (layout.strideBytes() <= 16 && bytes.size() >= 8 * leastBytesForLayout) {
    layout.rowBytes = rowBytesOf(bytes, layout.strideBytes());
  }
  // Long records that are mostly noise show only as rows do.
  if (layout.strideBytes() == 1 && layout.rowBytes && layout.rowBytes <= longestFoundRecord &&
      !steadyColumnsOf(bytes, 0, layout.rowBytes).empty())
    std::swap(layout.rowBytes, layout.recordBytes);

  const size_t unit = std::max<size_t>(layout.rowBytes, layout.strideBytes());
  if (areFloats) {
    layout.headerBytes = endOfMisfits(bytes, numbers.offset, period, [&](const uint8_t* number) {
      return numbers.isPlausibleFloat(number, 1e-24);
    });
    // A header's own floats show by what is left of a row or a record.
    if ((layout.headerBytes > 0 || layout.recordBytes) && fileBytes % period == numbers.offset)
      layout.headerBytes = std::max(layout.headerBytes, fileBytes % unit);
  } else if (layout.recordBytes) {
    layout.headerBytes = headerOfRecords(bytes, fileBytes % layout.recordBytes, layout.recordBytes);
  } else {
    layout.headerBytes = numbers.offset;
  }
  return layout;
}

}  // namespace packscope::filters
