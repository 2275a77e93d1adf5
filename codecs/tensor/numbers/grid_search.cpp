// Tries powers of ten, powers of two, and what the gaps suggest. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/grid_search.h"

#include "codecs/tensor/numbers/floats.h"
#include "codecs/tensor/statistics.h"

namespace packscope::tensor {
namespace {

template <class Format>
class GridSearch {
 public:
  using Bits = typename Format::Bits;

  GridSearch(const Survey& survey, unsigned shift, const Tolerance& tolerance)
      : bound_(tolerance.bound), isRewritable_(tolerance.isRewritable) {
    for (size_t i = 0; i < survey.distinct; ++i) {
      const auto bits = static_cast<Bits>(survey.bitsOf(survey.keys[i]));
      // Zero has no precision to save, and is often put in afterwards.
      if (!Format::isFinite(bits) || !(bits & Format::magnitudeMask) || tolerance.isMarker(bits)) continue;
      bits_[size_] = bits;
      spacings_[size_] = Format::spacingAt(bits) * static_cast<double>(uint64_t{1} << shift);
      values_[size_++] = Format::valueOf(bits);
    }
  }

  RatedGrid find() {
    const double allowed = allowedStep();
    if (size_ >= 16 && !isRewritable_) tryOwnGrids(allowed);
    if (bound_ > 0 && (!best_.gain || best_.grid.spacing() < allowed)) {
      best_ = {{.offset = size_ ? values_[size_ / 2] : 0, .step = allowed}, 1, true};
      // Zero is often common, and should stay zero.
      if (isRewritable_ || std::abs(best_.grid.offset) < allowed * 0x1p19) best_.grid.offset = 0;
      int64_t sum = 0;
      for (size_t i = 0; i < size_; ++i) sum += roughLog2(allowed) - roughLog2(spacings_[i]);
      if (size_) best_.gain = std::max<int64_t>(1, sum / static_cast<int64_t>(size_));
    }
    if (!size_) return best_;
    Grid& grid = best_.grid;
    const auto stepsTo = [&](size_t i) { return (values_[i] - grid.offset) / grid.spacing(); };
    if (std::abs(stepsTo(size_ / 2)) < 0x1p30)
      grid.centre = static_cast<int32_t>(std::rint(stepsTo(size_ / 2)));
    grid.isWide = sizeof(Bits) == 8 && std::max(-stepsTo(0), stepsTo(size_ - 1)) > 0x1p27;
    return best_;
  }

 private:
  // A point moves once more when it becomes a float: by half their spacing, and at most as far again.
  double allowedStep() const {
    if (isRewritable_) return std::min(bound_, 0x1p1022) * (2 - 0x1p-5);
    if (!size_) return bound_;
    const double spacing =
        std::max(Format::spacingAt(bits_[size_ / 64]), Format::spacingAt(bits_[size_ - 1 - size_ / 64]));
    return std::min(bound_ + std::max(bound_ - spacing, 0.0), 0x1p1023) * (1 - 0x1p-20);
  }

  void tryOwnGrids(double finest) {
    double gaps[Survey::mostSampled];
    for (size_t i = 1; i < size_; ++i) gaps[i - 1] = values_[i] - values_[i - 1];
    // A few values may lie off the grid.
    std::partial_sort(gaps, gaps + 3, gaps + size_ - 1);
    const double widest = gaps[2] * 1.25;
    finest = std::max({finest, std::min(spacings_[size_ / 4], spacings_[size_ * 3 / 4]), 0x1p-1000});
    if (!(finest < widest) || !std::isfinite(widest)) return;
    // It has the most digits after the point.
    const double smallest = *std::min_element(values_, values_ + size_,
                                              [](double a, double b) { return std::abs(a) < std::abs(b); });

    for (double scale = 1; scale * finest < 1 && scale < 1e22; scale *= 10) {
      if (scale * widest < 1) continue;
      consider({0, 1 / scale});
      consider({0, scale, true});
    }
    if (const double step = lowestBitOfAll(); step > finest) consider({0, step});
    finest = std::max(finest, widest * 0x1p-12);
    for (double step = std::ldexp(1, std::ilogb(widest)); step > finest; step /= 2)
      consider({smallest, step});
    for (int parts = 1; parts <= 3 && gaps[2] > 4 * parts * finest; ++parts) {
      const double step = refine(gaps[2] / parts);
      consider({0, refineThroughZero(step)});
      consider({smallest, step});
    }
  }

  // The step of numbers with a fixed point.
  double lowestBitOfAll() const {
    double lowest = HUGE_VAL;
    for (size_t i = 0; i < size_; ++i) {
      const int zeros = std::countr_zero(bits_[i] | uint64_t{1} << Format::mantissaBits);
      lowest = std::min(lowest, Format::spacingAt(bits_[i]) * static_cast<double>(uint64_t{1} << zeros));
    }
    return lowest;
  }

  // Each round counts the steps in longer gaps, which the better step now can.
  double refine(double step) const {
    for (const double longest : {4.5, 32.5, 1e9}) {
      double length = 0, steps = 0;
      const double perStep = 1 / step;
      for (size_t i = 1; i < size_; ++i) {
        const double gap = values_[i] - values_[i - 1], exact = gap * perStep, whole = nearestWhole(exact);
        const bool counts = exact < longest;
        length += counts ? gap : 0;
        steps += counts ? whole : 0;
      }
      if (steps > 0) step = length / steps;
    }
    return step;
  }

  double refineThroughZero(double step) const {
    double length = 0, steps = 0;
    for (size_t i = 0; i < size_; ++i) {
      length += std::abs(values_[i]);
      steps += nearestWhole(std::abs(values_[i]) / step);
    }
    return steps > 0 ? length / steps : step;
  }

  static double nearestWhole(double value) { return value + 0x1.8p52 - 0x1.8p52; }

  int32_t gainOf(const Grid& grid, size_t wanted) const {
    const size_t count = std::min(wanted, size_);
    const double perStep = 1 / grid.spacing();
    int32_t sum = static_cast<int32_t>(count) * roughLog2(grid.spacing());
    for (size_t n = 0; n < count; ++n) {
      const size_t i = (2 * n + 1) * size_ / (2 * count);
      const double steps = nearestWhole((values_[i] - grid.offset) * perStep);
      const Bits point =
          Format::nearest(grid.offset + (grid.divides ? steps / grid.step : steps * grid.step));
      const auto correction = static_cast<std::make_signed_t<Bits>>(ordered(bits_[i]) - ordered(point));
      sum -= roughLog2(spacings_[i]);
      if (correction)
        sum -= roughLog2(std::abs(static_cast<double>(correction))) + 3 * static_cast<int32_t>(bit);
    }
    return sum / static_cast<int32_t>(count);
  }

  void consider(const Grid& grid) {
    if (!std::isnormal(grid.step) || gainOf(grid, 6) <= best_.gain / 2) return;
    const int32_t gain = gainOf(grid, 64);
    if (gain > best_.gain + static_cast<int32_t>(best_.gain ? 0 : bit / 2)) best_ = {grid, gain};
  }

  double bound_;
  bool isRewritable_;
  size_t size_ = 0;
  Bits bits_[Survey::mostSampled];
  double spacings_[Survey::mostSampled];  // Of the floats that have the low bits of all.
  double values_[Survey::mostSampled];
  RatedGrid best_{};
};

}  // namespace

RatedGrid findGrid(const Survey& survey, unsigned shift, const Tolerance& tolerance) {
  if (!survey.elements.type.isFloat()) return {};
  return withFloat(survey.elements.type,
                   [&]<class Format>(Format) { return GridSearch<Format>(survey, shift, tolerance).find(); });
}

}  // namespace packscope::tensor
