// SPDX-License-Identifier: MIT
#include "codecs/filters/limits.h"

namespace packscope::filters {

RankLimits::RankLimits(uint32_t element, const packscope_limits& limits) {
  if (!(limits.low <= limits.high)) return;
  withFormatOf(element, [&]<class Format>(Format) {
    constexpr int64_t largest = Format::infinity - 1;
    const auto lowest = Format::nearestTo(limits.low), highest = Format::nearestTo(limits.high);
    low = std::max<int64_t>(rankOf(lowest) + (Format::valueOf(lowest) < limits.low), -largest);
    high = std::min<int64_t>(rankOf(highest) - (Format::valueOf(highest) > limits.high), largest);
    for (size_t i = 0; i < missing.size(); ++i)
      missing[i] = i < limits.missing_count ? rankOf(Format::nearestTo(limits.missing[i])) : largest + 1;
  });
}

Movement compareFloats(const packscope_shape& shape, const uint8_t* original, const uint8_t* restored,
                       size_t size, double unit) {
  const RankLimits limits(shape.element, shape.array->limits);
  const double bound = shape.array->error_bound;
  return withFormatOf(shape.element, [&]<class Format>(Format) {
    Movement moved;
    for (size_t i = 0; i < size / Format::bytes; ++i) {
      const auto was = Format::at(original, i), is = Format::at(restored, i);
      if (!limits.allows(was)) {
        if (is != was) return Movement{.broken = i};
        continue;
      }
      const double error = std::abs(Format::valueOf(is) - Format::valueOf(was));
      if (!(error <= bound) || !limits.allows(is)) return Movement{.broken = i};
      moved.furthest = std::max(moved.furthest, error);
      moved.squares += error / unit * (error / unit);
      ++moved.values;
    }
    return moved;
  });
}

}  // namespace packscope::filters
