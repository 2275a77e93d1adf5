// Loops that widen and narrow, which the compiler vectorises for each target. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/mapping.h"

#include "codecs/filters/targets.h"
#include "codecs/tensor/numbers/floats.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/numbers/mapping.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

template <class Bits>
using Wide = std::conditional_t<sizeof(Bits) == 8, uint64_t, uint32_t>;

template <class Bits>
uint64_t varyingBitsAs(const uint8_t* elements, size_t count) {
  const auto first = load<Bits>(elements);
  Bits varying = 0;
  for (size_t i = 0; i < count; ++i) varying |= load<Bits>(elements + i * sizeof(Bits)) ^ first;
  return varying;
}

// Newton's method, each step of which doubles the bits that are right.
HWY_INLINE uint64_t inverseOf(uint64_t odd) {
  uint64_t inverse = odd;
  for (int i = 0; i < 5; ++i) inverse *= 2 - odd * inverse;
  return inverse;
}

template <class Bits>
void orderAs(const uint8_t* HWY_RESTRICT elements, Kind kind, Ordering ordering, Integers integers) {
  using U = Wide<Bits>;
  using S = std::make_signed_t<U>;
  U* HWY_RESTRICT const output = reinterpret_cast<U*>(integers.bytes);
  const U kept = kind == Kind::Unsigned ? Bits(-1) : U(-1), flipped = kind >= Kind::Float ? Bits(-1) >> 1 : 0;
  const U centre = ordering.centre, inverse = inverseOf(ordering.factor);
  for (size_t i = 0; i < integers.count; ++i) {
    const S value = load<std::make_signed_t<Bits>>(elements + i * sizeof(Bits));
    const S inOrder = (value & kept) ^ (value >> (8 * sizeof(U) - 1) & flipped);
    output[i] = (inOrder >> ordering.shift) - centre;
  }
  if (inverse == 1) return;
  for (size_t i = 0; i < integers.count; ++i) output[i] *= inverse;
}

template <class Bits>
void unorderAs(Integers integers, Kind kind, Ordering ordering, uint8_t* HWY_RESTRICT elements) {
  using U = Wide<Bits>;
  U* HWY_RESTRICT const input = reinterpret_cast<U*>(integers.bytes);
  const U centre = ordering.centre, factor = ordering.factor, low = ordering.low;
  const U flipped = kind >= Kind::Float ? U(Bits(-1) >> 1) >> ordering.shift << ordering.shift : 0;
  if (factor != 1) {
    for (size_t i = 0; i < integers.count; ++i) input[i] *= factor;
  }
  for (size_t i = 0; i < integers.count; ++i) {
    const std::make_signed_t<U> value = (input[i] + centre) << ordering.shift;
    put<Bits>(elements + i * sizeof(Bits), (value ^ (value >> (8 * sizeof(U) - 1) & flipped)) | low);
  }
}

// Added to a smaller double, this rounds it and leaves the integer in the low bits.
constexpr double rounder = 0x1.8p52;

template <class Format>
void confineAs(const uint8_t* elements, size_t count, const Tolerance& tolerance, Grid& grid) {
  using Bits = typename Format::Bits;
  using Rank = std::make_signed_t<Bits>;
  const Rank low = tolerance.limits.low, high = tolerance.limits.high;
  Rank least = high, most = low;
  for (size_t i = 0; i < count; ++i) {
    const Rank rank = filters::rankOf(load<Bits>(elements + i * sizeof(Bits)));
    const Rank counts = -((rank >= low) & (rank <= high));
    least = std::min<Rank>(least, (rank & counts) | (high & ~counts));
    most = std::max<Rank>(most, (rank & counts) | (low & ~counts));
  }
  const auto valueOf = [](Rank rank) { return Format::valueOf(filters::floatOfRank<Bits>(rank)); };
  const Rank floor = least < 0 ? low : std::max<Rank>(low, 0);
  if (valueOf(least) - tolerance.bound < valueOf(floor)) grid.floor = floor;
  if (valueOf(most) + tolerance.bound > valueOf(high)) grid.ceiling = high;
}

template <class Format, class U, bool Divides>
struct OnGrid {
  using Bits = typename Format::Bits;
  using Correction = Wide<Bits>;
  using Order = std::make_signed_t<Bits>;

  static Order orderOf(std::optional<int64_t> rank, Order otherwise) {
    return rank ? ordered(filters::floatOfRank<Bits>(*rank)) : otherwise;
  }

  struct Confines {
    explicit Confines(const Grid& grid)
        : floor(orderOf(grid.floor, std::numeric_limits<Order>::min())),
          ceiling(orderOf(grid.ceiling, std::numeric_limits<Order>::max())) {}
    HWY_INLINE Bits clamp(Bits point) const {
      return ordered<Bits>(std::min(std::max<Order>(ordered(point), floor), ceiling));
    }
    Order floor, ceiling;
  };

  static HWY_INLINE Bits pointOf(const Grid& grid, U integer) {
    const U k = integer + grid.centre;
    double steps = static_cast<int32_t>(k);
    if constexpr (sizeof k == 8)
      steps = std::bit_cast<double>(std::bit_cast<uint64_t>(rounder) + k) - rounder;
    return Format::nearest(grid.offset + (Divides ? steps / grid.step : steps * grid.step));
  }

  static void snap(const uint8_t* HWY_RESTRICT elements, Grid grid, Tolerance tolerance, Integers integers) {
    U* HWY_RESTRICT const output = reinterpret_cast<U*>(integers.bytes);
    const double perStep = 1 / grid.spacing(), farthest = sizeof(U) == 8 ? 0x1p50 : 0x1p30;
    const double zero = rounder + grid.centre;
    const auto stepsTo = [&](int64_t rank) {
      return (Format::valueOf(filters::floatOfRank<Bits>(rank)) - grid.offset) * perStep;
    };
    const double from = tolerance.bound > 0 ? std::max(stepsTo(tolerance.limits.low), -farthest) : -farthest;
    const double to = tolerance.bound > 0 ? std::min(stepsTo(tolerance.limits.high), farthest) : farthest;
    for (size_t i = 0; i < integers.count; ++i) {
      const double steps = (Format::valueOf(load<Bits>(elements + i * sizeof(Bits))) - grid.offset) * perStep;
      const double rounded = (steps >= from) & (steps <= to) ? steps + rounder : zero;
      output[i] = std::bit_cast<uint64_t>(rounded) - std::bit_cast<uint64_t>(zero);
    }
  }

  template <bool HasMissing>
  static bool findCorrections(const uint8_t* HWY_RESTRICT elements, Grid grid, Tolerance tolerance,
                              Integers integers, uint8_t* corrections) {
    const U* HWY_RESTRICT const input = reinterpret_cast<U*>(integers.bytes);
    const double bound = tolerance.bound;
    const Confines confines(grid);
    const Order low = orderOf(tolerance.limits.low, 0), high = orderOf(tolerance.limits.high, 0);
    constexpr size_t batch = 512, width = sizeof(Correction);
    alignas(64) Correction found[batch];
    size_t written = 0;
    for (size_t start = 0; start < integers.count; start += batch) {
      const size_t size = std::min(batch, integers.count - start);
      Correction any = 0;
      for (size_t i = 0; i < size; ++i) {
        const Bits bits = load<Bits>(elements + (start + i) * sizeof(Bits)),
                   point = confines.clamp(pointOf(grid, input[start + i]));
        // A difference that was rounded down to the bound is not less than it.
        const Order was = ordered(bits), is = ordered(point);
        const bool isNear = (std::abs(Format::valueOf(point) - Format::valueOf(bits)) < bound) &
                            (was >= low) & (was <= high) & (is >= low) & (is <= high) &
                            (((bits & Format::magnitudeMask) != 0) | ((point & Format::magnitudeMask) == 0)) &
                            (!HasMissing || (tolerance.limits.allows(bits) & tolerance.limits.allows(point)));
        const Correction distance = std::make_signed_t<Bits>(ordered(bits) - ordered(point));
        any |= found[i] = distance & (Correction(isNear) - 1);
      }
      if (!any) continue;
      std::memset(corrections + written * width, 0, (start - written) * width);
      std::memcpy(corrections + start * width, found, size * width);
      written = start + size;
    }
    if (written) std::memset(corrections + written * width, 0, (integers.count - written) * width);
    return written;
  }

  static void unsnap(Integers integers, Grid grid, Integers corrections, uint8_t* HWY_RESTRICT elements) {
    const U* HWY_RESTRICT const input = reinterpret_cast<U*>(integers.bytes);
    const Confines confines(grid);
    for (size_t i = 0; i < integers.count; ++i)
      put(elements + i * sizeof(Bits), confines.clamp(pointOf(grid, input[i])));
    const Correction* HWY_RESTRICT const moves = reinterpret_cast<Correction*>(corrections.bytes);
    for (size_t i = 0; i < corrections.count; ++i) {
      uint8_t* const element = elements + i * sizeof(Bits);
      put(element, ordered<Bits>(ordered(load<Bits>(element)) + moves[i]));
    }
  }
};

// Returns the function that `pick` takes from the right OnGrid.
template <class Pick>
auto onGrid(NumberType type, const Grid& grid, Pick pick) {
  return withFloat(type, [&]<class Format>(Format) {
    using W = Wide<typename Format::Bits>;
    if (grid.isWide) return grid.divides ? pick(OnGrid<Format, W, true>()) : pick(OnGrid<Format, W, false>());
    return grid.divides ? pick(OnGrid<Format, uint32_t, true>()) : pick(OnGrid<Format, uint32_t, false>());
  });
}

uint64_t varyingBits(Elements elements) {
  return withElement(elements.type.width, [](auto zero) { return &varyingBitsAs<decltype(zero)>; })(
      elements.bytes, elements.count);
}

void order(Elements elements, const Ordering& ordering, Integers integers) {
  withElement(elements.type.width, [](auto zero) { return &orderAs<decltype(zero)>; })(
      elements.bytes, elements.type.kind, ordering, integers);
}

void unorder(Integers integers, const Ordering& ordering, NumberType type, uint8_t* elements) {
  withElement(type.width, [](auto zero) { return &unorderAs<decltype(zero)>; })(integers, type.kind, ordering,
                                                                                elements);
}

void confine(Elements elements, const Tolerance& tolerance, Grid& grid) {
  withFloat(elements.type, [](auto format) { return &confineAs<decltype(format)>; })(
      elements.bytes, elements.count, tolerance, grid);
}

void snap(Elements elements, const Grid& grid, const Tolerance& tolerance, Integers integers) {
  onGrid(elements.type, grid, [](auto on) { return &on.snap; })(elements.bytes, grid, tolerance, integers);
}

bool findCorrections(Elements elements, const Grid& grid, const Tolerance& tolerance, Integers integers,
                     Integers corrections) {
  return onGrid(elements.type, grid, [&]<class On>(On) {
    if (tolerance.limits.hasMissing()) return &On::template findCorrections<true>;
    return &On::template findCorrections<false>;
  })(elements.bytes, grid, tolerance, integers, corrections.bytes);
}

void unsnap(Integers integers, const Grid& grid, Integers corrections, NumberType type, uint8_t* elements) {
  onGrid(type, grid, [](auto on) { return &on.unsnap; })(integers, grid, corrections, elements);
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(varyingBits);
HWY_EXPORT(order);
HWY_EXPORT(unorder);
HWY_EXPORT(confine);
HWY_EXPORT(snap);
HWY_EXPORT(findCorrections);
HWY_EXPORT(unsnap);

uint64_t varyingBits(Elements elements) { return HWY_DYNAMIC_DISPATCH(varyingBits)(elements); }

void order(Elements elements, const Ordering& ordering, Integers integers) {
  HWY_DYNAMIC_DISPATCH(order)(elements, ordering, integers);
}

void unorder(Integers integers, const Ordering& ordering, NumberType type, uint8_t* elements) {
  HWY_DYNAMIC_DISPATCH(unorder)(integers, ordering, type, elements);
}

void confine(Elements elements, const Tolerance& tolerance, Grid& grid) {
  HWY_DYNAMIC_DISPATCH(confine)(elements, tolerance, grid);
}
void snap(Elements elements, const Grid& grid, const Tolerance& tolerance, Integers integers) {
  HWY_DYNAMIC_DISPATCH(snap)(elements, grid, tolerance, integers);
}

bool findCorrections(Elements elements, const Grid& grid, const Tolerance& tolerance, Integers integers,
                     Integers corrections) {
  return HWY_DYNAMIC_DISPATCH(findCorrections)(elements, grid, tolerance, integers, corrections);
}

void unsnap(Integers integers, const Grid& grid, Integers corrections, NumberType type, uint8_t* elements) {
  HWY_DYNAMIC_DISPATCH(unsnap)(integers, grid, corrections, type, elements);
}

}  // namespace packscope::tensor
#endif
