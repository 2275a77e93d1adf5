// Numbers grow less alike along a row, and alike again at the next. SPDX-License-Identifier: MIT
#include "codecs/filters/plain_strides.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "codecs/filters/distances.h"

namespace packscope::filters {
namespace {

using Bytes = std::span<const uint8_t>;

constexpr size_t longestRow = 16384, longestPlane = size_t{1} << 20, mostRowsInPlane = 1536;
constexpr size_t mostChannels = 64;

// Uneven, or every place would meet the same column.
size_t spreadPlace(size_t index, size_t count, size_t room) {
  const size_t step = room / count;
  return index * step + (static_cast<uint32_t>(index * 0x9E3779B1) * uint64_t{step} >> 32);
}

uint32_t magnitudeOf(uint32_t difference) { return std::min(difference, -difference); }

struct Series {
  PlainNumbers numbers;
  Bytes bytes;
  size_t near = 1;  // How far on the same channel comes again.

  size_t count() const { return bytes.size() / numbers.width; }
  void read(size_t from, size_t size, uint32_t* values) const {
    readLeadingBits(numbers, bytes.data() + from * numbers.width, size, values);
  }
  // The first of a few places from there on whose numbers are not all the same.
  std::optional<size_t> busyPlace(size_t from, size_t end) const {
    const size_t size = groupNumbers * numbers.width,
                 step = std::max<size_t>((end - from) / 16, groupNumbers) | 1;
    for (; from < end; from += step) {
      const uint8_t* const here = bytes.data() + from * numbers.width;
      if (std::memcmp(here, here + near * numbers.width, size) != 0) return from;
    }
    return std::nullopt;
  }
};

// Groups of numbers from all over a series, to hold against those up to `reach` further on.
class Groups {
 public:
  static constexpr size_t most = 96;

  Groups(const Series& series, size_t wanted, size_t reach) : series_(series) {
    const size_t needed = reach + series.near + groupNumbers;
    if (series.count() <= needed + wanted) return;
    const size_t room = series.count() - needed;
    for (size_t i = 0; i < wanted; ++i) {
      const size_t from = spreadPlace(i, wanted, room);
      const std::optional<size_t> place = series.busyPlace(from, std::min(room, from + room / wanted));
      if (!place) continue;
      uint32_t values[groupNumbers + mostChannels], logs = 0, steps = 0;
      series.read(*place, groupNumbers + series.near, values);
      for (size_t k = 0; k < groupNumbers; ++k) {
        const uint32_t step = magnitudeOf(values[k + series.near] - values[k]);
        logs += std::bit_width(step);
        steps += step != 0;
      }
      probes_[size_++] = {*place, static_cast<float>(uint64_t{1} << logs / std::max(steps, 1U)) / 16};
    }
  }

  using Distances = std::array<int32_t, most>;
  Distances at(size_t lag) const {
    Distances distances{};
    measureGroups(series_.numbers, series_.bytes.data(), {probes_, size_}, series_.near, lag,
                  distances.data());
    return distances;
  }
  int32_t sumAt(size_t lag) const {
    const Distances distances = at(lag);
    return std::accumulate(distances.begin(), distances.begin() + size_, 0);
  }

  // Whether numbers are more alike at that lag than at the others, by more than chance explains.
  bool areNearer(size_t lag, std::array<size_t, 2> others) const {
    const Distances own = at(lag), first = at(others[0]), second = at(others[1]);
    int64_t sum = 0, squares = 0;
    for (size_t i = 0; i < size_; ++i) {
      const int64_t gain = (first[i] + second[i]) / 2 - own[i];
      sum += gain;
      squares += gain * gain;
    }
    constexpr int64_t leastGain = 2 * groupNumbers * distanceBit / 12;
    return sum > leastGain * static_cast<int64_t>(size_) && sum * sum > 10 * squares;
  }
  // The same, against two shorter multiples of `step`.
  bool haveDipAt(size_t lag, size_t step) const {
    const size_t steps = lag / step;
    return areNearer(lag,
                     {std::max<size_t>(steps * 3 / 8, 1) * step, std::max<size_t>(steps * 5 / 8, 1) * step});
  }

  // The best lag within so many steps. Where a field slants, those beside the true one do as well, and
  // people prefer round numbers.
  size_t bottomAround(size_t lag, size_t step, size_t steps) const {
    size_t best = lag;
    int32_t least = INT32_MAX;
    for (size_t other = lag - steps * step; steps && other <= lag + steps * step; other += step) {
      const size_t side = other / step;
      const size_t bonus = (side % 2 == 0) + (side % 8 == 0 || side % 10 == 0);
      const int32_t distance = sumAt(other) - static_cast<int32_t>(bonus * size_ * groupNumbers * 3 / 2);
      if (distance < least) best = other;
      least = std::min(least, distance);
    }
    return best;
  }

 private:
  const Series& series_;
  Probe probes_[most];
  size_t size_ = 0;
};

// The distances at every multiple of `near` up to `reach`. Half are between values, which shows rows under
// noise. Half are between the steepest steps, which shows them exactly where a field is smooth.
std::vector<int32_t> distancesByLag(const Series& series, size_t reach, size_t places) {
  constexpr size_t segment = 48, span = segment * probesAtOnce;
  std::vector<int32_t> sums(reach + 1);
  const size_t size = span + reach + 1;
  if (series.count() <= size + series.near + places) return {};
  const size_t room = series.count() - size - series.near;
  std::vector<uint32_t> values(size + series.near), steps(size);
  for (size_t i = 0; i < places; ++i) {
    const size_t from = spreadPlace(i, places, room);
    const std::optional<size_t> place = series.busyPlace(from, std::min(room, from + room / places));
    if (!place) continue;
    series.read(*place, values.size(), values.data());
    for (size_t k = 0; k < size; ++k) steps[k] = values[k + series.near] - values[k];
    Probe firsts[probesAtOnce], steepest[probesAtOnce];
    for (size_t probe = 0; probe < probesAtOnce; ++probe) {
      size_t first = probe * segment;
      uint32_t top = 0;
      for (uint32_t k = 0; k < segment; ++k)
        top = std::max(top, (magnitudeOf(steps[first + k]) >> 1 & ~63U) << 1 | k);
      const size_t steep = first + (top & 63);
      while (first < steep && !steps[first]) ++first;
      // Where nothing changes, the floor drowns every difference.
      const auto floorAt = [&](size_t k) {
        return steps[k] ? static_cast<float>(magnitudeOf(steps[k])) / 8 : 0x1p60F;
      };
      firsts[probe] = {first, floorAt(first)};
      steepest[probe] = {steep, floorAt(steep)};
    }
    addDistances(values.data(), firsts, sums.size(), sums.data());
    addDistances(steps.data(), steepest, sums.size(), sums.data());
  }
  for (size_t k = 0; k * series.near <= reach; ++k) sums[k] = sums[k * series.near];
  sums.resize(reach / series.near + 1);
  return sums;
}

// How far each distance lies under those from a quarter to three quarters of its lag.
std::vector<int32_t> dipsOf(const std::vector<int32_t>& distances) {
  std::vector<int32_t> dips(distances.size());
  int64_t sum = 0;
  for (size_t lag = 2, from = 1, to = 1; lag < dips.size();) {
    const size_t first = (lag + 3) / 4, last = lag * 3 / 4 + 1;
    sum = std::accumulate(&distances[to], &distances[last], sum) -
          std::accumulate(&distances[from], &distances[first], int64_t{0});
    from = first;
    to = last;
    const auto mean = static_cast<int32_t>(sum / static_cast<int64_t>(to - from));
    for (const size_t end = std::min(dips.size(), lag + 1 + lag / 32); lag < end; ++lag)
      dips[lag] = mean - distances[lag];
  }
  return dips;
}

// The deepest dip may be that of a plane, or of two rows. Returns the shortest lag that `confirm` gives, or
// 0.
size_t shortestDip(const std::vector<int32_t>& distances, const auto& confirm) {
  const std::vector<int32_t> dips = dipsOf(distances);
  if (dips.size() < 3) return 0;
  size_t lag = std::max_element(dips.begin() + 2, dips.end()) - dips.begin();
  size_t found = dips[lag] > 0 ? confirm(lag) : 0;
  while (found) {
    size_t part = 0;
    for (size_t parts = 2; parts <= lag / 2; ++parts) {
      const size_t shorter = (lag + parts / 2) / parts;
      if ((shorter > 16 || lag % parts == 0) && dips[shorter] > dips[part]) part = shorter;
    }
    const size_t confirmed = dips[part] > dips[lag] / 8 * (4 * part > lag ? 6 : 1) ? confirm(part) : 0;
    if (!confirmed) break;
    found = confirmed;
    lag = part;
  }
  return found;
}

size_t findRow(const Series& series) {
  const size_t near = series.near, usual = std::min(series.count() / 4, 640 * std::min<size_t>(near, 4));
  const size_t farthest = std::clamp(series.count() / 12, usual, longestRow);
  // Without a likeness to the next number, there is seldom any to a far one.
  const bool isSmooth =
      Groups(series, 32, usual).areNearer(near, {usual / 2 / near * near, usual / near * near});
  for (size_t reach = isSmooth ? usual : std::min(usual, 32 * near + series.count() / 256);;) {
    const Groups groups(series, isSmooth ? Groups::most : Groups::most / 2, reach + 4 * near);
    const size_t places =
        std::clamp<size_t>(series.count() / std::max<size_t>(2 * reach, 1536), 4, isSmooth ? 20 : 8);
    const size_t row = shortestDip(distancesByLag(series, reach, places), [&](size_t steps) {
      const size_t lag = groups.bottomAround(steps * near, near, steps > 16 && isSmooth ? 4 : 0);
      return groups.haveDipAt(lag, near) ? lag : 0;
    });
    if (row || reach == farthest || !isSmooth) return row;
    reach = std::min(farthest, reach * 4 + reach / 8);
  }
}

// In a row, unlike among channels, the next number is a neighbour too.
bool areChannels(const Series& series, size_t stride) {
  if (stride <= 4 || stride > mostChannels) return stride <= 4;
  const Groups groups(series, Groups::most, stride);
  return !groups.areNearer(1, {stride / 2, stride / 2 + 1}) ||
         (stride <= 16 && groups.areNearer(stride, {1, 1}));
}

size_t findPlane(const Series& series, size_t row) {
  const size_t farthest =
      std::min({longestPlane, series.count() / 2, std::min(mostRowsInPlane, 3 * row + 128) * row}) / row;
  if (farthest < 4) return 0;
  // NetCDF puts a few more numbers between the planes, such as their time.
  const size_t slack = row > 64 * series.near ? 8 : 0;
  const size_t reach = (farthest + 1) * row + slack * series.near;
  const Groups few(series, 10, reach), all(series, Groups::most / 2, reach);
  std::vector<int32_t> distances(farthest + 1);
  for (size_t rows = 1; rows <= farthest; ++rows) distances[rows] = few.sumAt(rows * row);
  return shortestDip(distances, [&](size_t rows) {
    const size_t lag = all.bottomAround(all.bottomAround(rows * row, row, rows > 4), series.near, slack);
    return all.haveDipAt(lag, row) ? lag : 0;
  });
}

}  // namespace

PlainStrides findStrides(PlainNumbers numbers, Bytes bytes, size_t nearBytes) {
  PlainStrides strides;
  Series series{numbers, bytes.first(std::min(nearBytes, bytes.size()))};
  if (series.count() < 1024) return strides;
  size_t stride = findRow(series);
  if (stride && areChannels(series, stride)) {
    strides.all.push_back(series.near = strides.channels = stride);
    stride = findRow(series);
  }
  series.bytes = bytes;
  while (stride) {
    strides.all.push_back(stride);
    stride = strides.all.size() < 4 ? findPlane(series, stride) : 0;
  }
  return strides;
}

bool isTrueRow(PlainNumbers numbers, Bytes bytes, const PlainStrides& strides) {
  const Series series{numbers, bytes, std::max<size_t>(strides.channels, 1)};
  const size_t row = strides.row(), near = series.near;
  const Groups groups(series, Groups::most, row);
  return row && 2 * groups.sumAt(row) < groups.sumAt(near) + groups.sumAt(row / near / 2 * near);
}

bool areUnlike(PlainNumbers numbers, Bytes bytes, size_t channels) {
  constexpr size_t looks = 64;
  const size_t recordBytes = channels * numbers.width, records = bytes.size() / recordBytes - 8;
  uint32_t least = UINT32_MAX, most = 0;
  for (size_t place = 0; place < recordBytes; place += numbers.width) {
    DifferenceCost cost;
    for (size_t i = 0; i < looks; ++i) {
      const uint8_t* const number = &bytes[spreadPlace(i, looks, records) * recordBytes + place];
      cost.add(numbers.at(number + recordBytes) - numbers.at(number));
    }
    least = std::min(least, cost.total(numbers.width));
    most = std::max(most, cost.total(numbers.width));
  }
  return most - least > 5 * looks * DifferenceCost::bit / 2;
}

bool haveStrides(PlainNumbers numbers, Bytes bytes, const PlainStrides& strides) {
  const size_t row = strides.row(), lag = row ? row : strides.channels;
  const Series series{numbers, bytes, row ? std::max<size_t>(strides.channels, 1) : 1};
  if (!lag) return false;
  const Groups groups(series, Groups::most, lag + 8 * series.near);
  // A row of nearly that length has a dip there too.
  return groups.haveDipAt(lag, series.near) &&
         (lag <= 16 * series.near || groups.areNearer(lag, {lag - 8 * series.near, lag + 8 * series.near}));
}

}  // namespace packscope::filters
