// SPDX-License-Identifier: MIT
#include "codecs/filters/spread.h"

#include <array>
#include <cfloat>
#include <numeric>

#include "codecs/filters/floats.h"

namespace packscope::filters {
namespace {

using Bin = SpreadFinder::Bin;

constexpr int binBits = 16;  // A double's sign, its exponent, and four bits more.

// What people write for "no value". These can lie among real values, as -9999 does in the depths of the sea.
constexpr std::array usualMarkers{-99.9F,   -999.F,   -999.9F, -999.99F, -9999.F, -9999.9F, -32767.F,
                                  -32768.F, -99999.F, 999.9F,  9999.F,   9999.9F, 99999.F};

bool isUsualMarker(double value) {
  return std::abs(value) < 1e6 && std::ranges::count(usualMarkers, static_cast<float>(value)) > 0;
}

// About how many different values it has. A marker counts once, however much of the array it fills.
uint64_t varietyOf(const Bin& bin) {
  const int hashes = std::popcount(bin.hashes);
  return hashes < 12 ? hashes : bin.count;
}

// Without what is a thousand times larger than the rest, however much that is, as where a marker was
// interpolated. Values under 999 may be real ones above a floor of noise.
std::span<const Bin> withoutHuge(std::span<const Bin> bins) {
  uint64_t varietyBeyond = 0;
  for (const Bin& bin : bins) varietyBeyond += varietyOf(bin);
  auto first = std::ranges::lower_bound(bins, 0.0, {}, &Bin::most), end = first;
  uint64_t count = 0, variety = 0;
  for (double largest = 0; first != bins.begin() || end != bins.end();) {
    const bool up = first == bins.begin() || (end != bins.end() && end->least < -first[-1].most);
    const double next = up ? end->least : -first[-1].most;
    // Zero and a marker or two are no data.
    const bool isData = variety > (largest < 999 ? 1 : 4) && 8 * count >= varietyBeyond;
    if (isData && next >= 999 && next / 1000 > largest) break;
    const Bin& bin = up ? *end++ : *--first;
    largest = std::max({largest, bin.most, -bin.least});
    count += bin.count;
    variety += varietyOf(bin);
    varietyBeyond -= varietyOf(bin);
  }
  return {first, end};
}

// How often a real value repeats in coarse data. Markers repeat more, but there are only a few of them.
uint64_t usualRepeatsIn(std::span<const Bin> bins) {
  constexpr size_t rank = 16;
  std::vector<uint64_t> repeats(rank, 1);
  for (const Bin& bin : bins) repeats.push_back(bin.count / varietyOf(bin));
  std::ranges::nth_element(repeats, repeats.begin() + rank - 1, std::greater());
  return repeats[rank - 1];
}

// The bins from the median outwards, for as long as no gap sets the rest apart.
class Body {
 public:
  explicit Body(std::span<const Bin> bins) : bins_(bins), repeats_(usualRepeatsIn(bins)) {
    for (const Bin& bin : bins) weight_ += weightOf(bin);
    for (uint64_t below = 0; 2 * (below += weightOf(bins[median_])) <= weight_;) ++median_;
    ends = {median_, median_};
    count_ = bins[median_].count;
    for (size_t i = 0; i < bins.size(); ++i) {
      if (i == median_) continue;
      beyond_[i > median_] += varietyOf(bins[i]);
      weightBeyond_[i > median_] += weightOf(bins[i]);
    }
    long double spanOfMost = 0;
    std::array<size_t, 2> nearMost = ends;
    for (bool hasGrown = true; hasGrown;) {
      if (spanOfMost == 0 && 8 * (weightBeyond_[0] + weightBeyond_[1]) <= weight_) spanOfMost = span();
      if (span() <= 4 * spanOfMost) nearMost = ends;
      const bool isUpNearer = gap(true) < gap(false);
      hasGrown = grow(isUpNearer) || grow(!isUpNearer);
    }
    // Memory that was never written has every magnitude, and so no gap. No real tail is that long.
    if (spanOfMost > 0 && span() >= 999 && span() > 1e9 * spanOfMost) ends = nearMost;
  }

  std::array<size_t, 2> ends{};

 private:
  uint64_t weightOf(const Bin& bin) const { return std::min(bin.count, varietyOf(bin) * repeats_); }

  long double span() const { return static_cast<long double>(bins_[ends[1]].most) - bins_[ends[0]].least; }

  long double gap(bool up) const {
    if (beyond_[up] == 0) return HUGE_VALL;
    return static_cast<long double>(bins_[ends[up] + up].least) - bins_[ends[up] + up - 1].most;
  }

  // From the median to the far edge of a bin on that side of it.
  long double reach(size_t bin, bool up) const {
    return up ? static_cast<long double>(bins_[bin].most) - bins_[median_].least
              : static_cast<long double>(bins_[median_].most) - bins_[bin].least;
  }

  bool grow(bool up) {
    const bool isInMiddleHalf = 2 * (weightBeyond_[0] + weightBeyond_[1]) > weight_;
    if (beyond_[up] == 0 || (!isInMiddleHalf && isApart(up))) return false;
    if (isInMiddleHalf) widestGap_[!up] = std::max(widestGap_[!up], gap(up));
    widestGap_[up] = std::max(widestGap_[up], gap(up));
    const Bin& taken = bins_[up ? ++ends[1] : --ends[0]];
    count_ += taken.count;
    beyond_[up] -= varietyOf(taken);
    weightBeyond_[up] -= weightOf(taken);
    return true;
  }

  bool isApart(bool up) const {
    const Bin& next = bins_[up ? ends[1] + 1 : ends[0] - 1];
    const long double widening = 1 + gap(up) / span();
    const double share = beyond_[up] <= 16 ? 0
                                           : static_cast<double>(weightBeyond_[up]) /
                                                 (count_ + weightBeyond_[0] + weightBeyond_[1]);
    if (share > 0.125) return false;  // So much is a second kind of value.
    if (widening > 100) return true;
    if (beyond_[up] == 1 && isUsualMarker(next.least)) return true;
    const bool breaksPattern = beyond_[up] <= 4 && gap(up) > 8 * widestGap_[up];
    const bool isOnlyNegative = !up && beyond_[0] <= 4 && next.most < 0 && bins_[ends[0]].least >= 0;
    if (isOnlyNegative &&
        (breaksPattern || (bins_.size() > 32 && next.count >= 4 * repeats_ * varietyOf(next))))
      return true;
    // A marker repeats. The more values there are, the further they must be.
    const bool isMarker = breaksPattern && next.count >= 4 * varietyOf(next);
    if (widening <= (isMarker ? 1.01 : std::max(2.0, 800 * share))) return false;
    // In a tail of index a, k values lie w times further out with a chance of w^(-k a). It is to be under
    // 1e-4.
    const double outside = static_cast<double>(std::max(beyond_[up], next.count));
    return outside * std::log1p(gap(up) / std::max(reach(ends[up], up), span() / 2)) * tailIndex(up) >
           std::log(1e4);
  }

  // From how much further the outermost 32 values reach. No tail is taken to be longer than Cauchy's.
  double tailIndex(bool up) const {
    size_t inner = ends[up];
    uint64_t count = 0;
    for (; inner != median_ && count < 32; up ? --inner : ++inner) count += bins_[inner].count;
    const double expected = std::log1p(static_cast<double>(count) / static_cast<double>(beyond_[up] + 1));
    const auto index = static_cast<double>(expected / std::log(reach(ends[up], up) / reach(inner, up)));
    return index > 1 ? index : 1;
  }

  std::span<const Bin> bins_;
  uint64_t repeats_;
  size_t median_ = 0;
  uint64_t count_ = 0;   // Of the values between the ends.
  uint64_t weight_ = 0;  // Of all.
  std::array<uint64_t, 2> weightBeyond_{};
  std::array<uint64_t, 2> beyond_{};  // The variety below it and above it.
  std::array<long double, 2> widestGap_{};
};

}  // namespace

SpreadFinder::SpreadFinder(uint32_t element, std::vector<double> missing, double lowestValid,
                           double highestValid)
    : element_(element),
      missing_(std::move(missing)),
      lowestValid_(std::max(lowestValid, -DBL_MAX)),
      highestValid_(std::min(highestValid, DBL_MAX)),
      numbers_(size_t{1} << binBits) {
  // A file may give them more digits than its elements have.
  withFormatOf(element, [&]<class Format>(Format) {
    for (double& marker : missing_) marker = Format::valueOf(Format::nearestTo(marker));
  });
  std::erase_if(missing_, [](double marker) { return !std::isfinite(marker); });
  std::ranges::sort(missing_);
  missing_.erase(std::unique(missing_.begin(), missing_.end()), missing_.end());
}

inline bool SpreadFinder::isValue(double value) const {
  if (!(value >= lowestValid_ && value <= highestValid_)) return false;
  return missing_.empty() || value < missing_.front() || value > missing_.back() ||
         !std::binary_search(missing_.begin(), missing_.end(), value);
}

inline size_t SpreadFinder::placeOf(double value) const {
  const auto byDistance = [this](double of) {
    return std::bit_cast<uint64_t>(of - centre_ + 0.0) >> (64 - binBits);
  };
  // No bin has both signs. The last place is otherwise NaN's.
  const size_t place = byDistance(value);
  return place == byDistance(0) && value < 0 ? numbers_.size() - 1 : place;
}

void SpreadFinder::take(std::span<const uint8_t> bytes) {
  withFormatOf(element_, [&]<class Format>(Format) {
    const size_t count = bytes.size() / Format::bytes;
    if (bins_.empty()) {
      std::vector<double> sample;
      for (size_t i = 0; i < count; i += count / 61 + 1) {
        if (const double value = Format::valueOf(Format::at(bytes.data(), i)); isValue(value))
          sample.push_back(value);
      }
      std::ranges::sort(sample);
      sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
      centre_ = sample.size() > 4 ? sample[sample.size() / 2] : 0;
      // From so far off, small values would all look alike.
      if (std::ranges::any_of(sample, [this](double value) {
            return value != 0 && std::abs(value) < std::abs(centre_) / 1000;
          }))
        centre_ = 0;
    }
    std::array<size_t, usualMarkers.size()> markerPlaces{};
    std::ranges::transform(usualMarkers, markerPlaces.begin(),
                           [this](double marker) { return placeOf(marker); });
    const auto add = [&](typename Format::Bits bits, uint64_t times) __attribute__((always_inline)) {
      const double value = Format::valueOf(bits);
      if (!isValue(value)) return;
      const size_t place = placeOf(value);
      uint32_t& number = numbers_[place];
      if (number == 0) {
        bins_.push_back({value, value, 0, 0, std::ranges::count(markerPlaces, place) > 0});
        number = static_cast<uint32_t>(bins_.size());
      }
      Bin& bin = bins_[number - 1];
      bin.least = std::min(bin.least, value);
      bin.most = std::max(bin.most, value);
      bin.count += times;
      if (bin.mayHaveUsualMarker && isUsualMarker(value) && usualMarkers_.size() < 2 * usualMarkers.size())
        usualMarkers_[value] += times;
      bin.hashes |= uint64_t{1} << (std::bit_cast<uint64_t>(value) * 0x9E3779B97F4A7C15 >> 58);
    };
    // There are so few values of 16 bits that counting them first is several times quicker.
    if (constexpr size_t values = size_t{1} << 16; Format::bytes == 2 && count > values) {
      std::vector<uint64_t> times(values);
      for (size_t i = 0; i < count; ++i) ++times[Format::at(bytes.data(), i)];
      for (size_t bits = 0; bits < values; ++bits) {
        if (times[bits]) add(static_cast<typename Format::Bits>(bits), times[bits]);
      }
      return;
    }
    for (size_t i = 0; i < count; ++i) add(Format::at(bytes.data(), i), 1);
  });
}

Spread SpreadFinder::spread() const {
  if (bins_.empty()) return {};
  std::vector<Bin> bins = bins_;
  std::ranges::sort(bins, {}, &Bin::least);
  const std::span<const Bin> rest = withoutHuge(bins);
  const auto [first, last] = Body(rest).ends;
  Spread found{rest[first].least, rest[last].most, {lowestValid_, highestValid_, 0, {}}};

  // One value alone may well be a marker itself, and costs nothing to keep.
  if (found.least == found.most) return {found.least, found.most};

  // No value may come near one that has to stay what it is.
  packscope_limits& limits = found.limits;
  const auto keepClearOf = [&](double value) {
    if (value < found.least)
      limits.low = std::max({limits.low, std::midpoint(value, found.least), std::nextafter(value, HUGE_VAL)});
    if (value > found.most)
      limits.high =
          std::min({limits.high, std::midpoint(value, found.most), std::nextafter(value, -HUGE_VAL)});
  };
  for (const double marker : missing_) {
    keepClearOf(marker);
    if (marker < found.least || marker > found.most) continue;
    if (limits.missing_count == PACKSCOPE_MOST_MISSING) return {};
    limits.missing[limits.missing_count++] = marker;
  }
  uint64_t mostRepeats = 0;
  const auto countOutlier = [&](double value, uint64_t count) {
    found.outliers += count;
    if (count > mostRepeats) found.outlier = value;
    mostRepeats = std::max(mostRepeats, count);
  };
  for (const Bin& bin : bins) {
    if (bin.least >= found.least && bin.most <= found.most) continue;
    keepClearOf(bin.most < found.least ? bin.most : bin.least);
    countOutlier(bin.least, bin.count);
  }
  for (const auto& [marker, count] : usualMarkers_) {
    if (marker < found.least || marker > found.most || limits.missing_count == PACKSCOPE_MOST_MISSING)
      continue;
    limits.missing[limits.missing_count++] = marker;
    // Among whole numbers it may be one more value.
    if (count >= 4 && 2 * count > bins_[numbers_[placeOf(marker)] - 1].count) countOutlier(marker, count);
  }
  return found;
}

}  // namespace packscope::filters
