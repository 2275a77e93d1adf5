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

// About how many different values it has. A marker counts once, however much of the array it fills.
uint64_t varietyOf(const Bin& bin) {
  const int hashes = std::popcount(bin.hashes);
  return hashes < 12 ? hashes : bin.count;
}

// The bins from the median outwards, for as long as no gap sets the rest apart.
class Body {
 public:
  explicit Body(std::span<const Bin> bins) : bins_(bins) {
    for (const Bin& bin : bins) variety_ += varietyOf(bin);
    while (2 * (beyond_[0] + varietyOf(bins[median_])) <= variety_) beyond_[0] += varietyOf(bins[median_++]);
    ends = {median_, median_};
    beyond_[1] = variety_ - beyond_[0] - varietyOf(bins[median_]);
    for (bool hasGrown = true; hasGrown;) {
      const bool isUpNearer = gap(true) < gap(false);
      hasGrown = grow(isUpNearer) || grow(!isUpNearer);
    }
  }

  std::array<size_t, 2> ends{};

 private:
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
    const bool isInMiddleHalf = 2 * (beyond_[0] + beyond_[1]) > variety_;
    if (beyond_[up] == 0 || (!isInMiddleHalf && isApart(up))) return false;
    if (isInMiddleHalf) widestGap_[!up] = std::max(widestGap_[!up], gap(up));
    widestGap_[up] = std::max(widestGap_[up], gap(up));
    beyond_[up] -= varietyOf(bins_[up ? ++ends[1] : --ends[0]]);
    return true;
  }

  bool isApart(bool up) const {
    const Bin& next = bins_[up ? ends[1] + 1 : ends[0] - 1];
    const long double span = static_cast<long double>(bins_[ends[1]].most) - bins_[ends[0]].least;
    const long double widening = 1 + gap(up) / span;
    const double share = beyond_[up] <= 16 ? 0 : static_cast<double>(beyond_[up]) / variety_;
    if (share > 0.125) return false;  // So much is a second kind of value.
    if (widening > 100) return true;
    // A marker repeats, and needs only to break the pattern. The more values there are, the further they must
    // be.
    const bool isMarker =
        beyond_[up] <= 4 && next.count >= 4 * varietyOf(next) && gap(up) > 8 * widestGap_[up];
    if (widening <= (isMarker ? 1.01 : std::max(2.0, 800 * share))) return false;
    // In a tail of index a, k values lie w times further out with a chance of w^(-k a). It is to be under
    // 1e-4.
    const double outside = static_cast<double>(std::max(beyond_[up], next.count));
    return outside * std::log1p(gap(up) / std::max(reach(ends[up], up), span / 2)) * tailIndex(up) >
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
  size_t median_ = 0;
  uint64_t variety_ = 0;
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

bool SpreadFinder::isValue(double value) const {
  if (!(value >= lowestValid_ && value <= highestValid_)) return false;
  return missing_.empty() || value < missing_.front() || value > missing_.back() ||
         !std::binary_search(missing_.begin(), missing_.end(), value);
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
    }
    for (size_t i = 0; i < count; ++i) {
      const double value = Format::valueOf(Format::at(bytes.data(), i));
      if (!isValue(value)) continue;
      uint32_t& number = numbers_[std::bit_cast<uint64_t>(value - centre_ + 0.0) >> (64 - binBits)];
      if (number == 0) {
        bins_.push_back({value, value});
        number = static_cast<uint32_t>(bins_.size());
      }
      Bin& bin = bins_[number - 1];
      bin.least = std::min(bin.least, value);
      bin.most = std::max(bin.most, value);
      ++bin.count;
      bin.hashes |= uint64_t{1} << (std::bit_cast<uint64_t>(value) * 0x9E3779B97F4A7C15 >> 58);
    }
  });
}

Spread SpreadFinder::spread() const {
  if (bins_.empty()) return {};
  std::vector<Bin> bins = bins_;
  std::ranges::sort(bins, {}, &Bin::least);
  const auto [first, last] = Body(bins).ends;
  Spread found{bins[first].least, bins[last].most, {lowestValid_, highestValid_, 0, {}}};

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
  for (uint64_t i = 0, most = 0; i < bins.size(); ++i) {
    if (i >= first && i <= last) continue;
    keepClearOf(i < first ? bins[i].most : bins[i].least);
    found.outliers += bins[i].count;
    if (bins[i].count > most) found.outlier = bins[i].least;
    most = std::max(most, bins[i].count);
  }
  return found;
}

}  // namespace packscope::filters
