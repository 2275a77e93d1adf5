// Halves an array until one value is left, and doubles it again. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/interpolation.h"

#include <utility>

#include "codecs/filters/targets.h"
#include "codecs/tensor/numbers/survey.h"
#include "codecs/tensor/statistics.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/numbers/interpolation.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Halving = Interpolator::Halving;
using Tag32 = hn::CappedTag<int32_t, 16>;

// These write whole vectors, in the order in which later ones mend what earlier ones spoil.
HWY_INLINE void copyOver(const int32_t* from, size_t count, int32_t* to) {
  const Tag32 d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) hn::StoreU(hn::LoadU(d, from + i), d, to + i);
}

void halve(const Halving& halving, const int32_t* all, int32_t* even, int32_t* odd, int32_t* oddEnd) {
  const Tag32 d;
  const size_t inner = halving.inner, side = halving.side;
  // What follows the odd slices is in use.
  alignas(64) int32_t following[16];
  copyOver(oddEnd, 16, following);
  for (size_t outer = 0; outer < halving.outer; ++outer, all += side * inner) {
    if (inner == 1) {
      for (size_t i = 0; 2 * i < side; i += hn::Lanes(d)) {
        hn::Vec<Tag32> first, second;
        hn::LoadInterleaved2(d, all + 2 * i, first, second);
        hn::StoreU(first, d, even + i);
        hn::StoreU(second, d, odd + i);
      }
    } else {
      for (size_t i = 0; i < side; ++i)
        copyOver(all + i * inner, inner, (i % 2 ? odd : even) + i / 2 * inner);
    }
    even += halving.evenSide() * inner;
    odd += side / 2 * inner;
  }
  copyOver(following, 16, oddEnd);
}

template <bool Rounds, class Guess>
HWY_INLINE void restoreRun(Guess guessAt, unsigned shift, size_t count, int32_t* residuals,
                           int32_t* restored) {
  const Tag32 d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto guess = guessAt(i);
    auto residual = hn::LoadU(d, residuals + i);
    if constexpr (Rounds) {
      const auto rounded = hn::ShiftRightSame(residual - guess + hn::Set(d, (1 << shift) / 2), shift);
      const auto wanted = hn::IfThenZeroElse(residual == hn::Set(d, INT32_MIN), rounded);
      residual = hn::IfThenElse(hn::FirstN(d, std::min<size_t>(count - i, 16)), wanted, residual);
      hn::StoreU(residual, d, residuals + i);
    }
    hn::StoreU(guess + hn::ShiftLeftSame(residual, shift), d, restored + i);
  }
}

template <bool Rounds>
void doubleAs(const Halving& halving, const int32_t* even, int32_t* residuals, int32_t* odd, int32_t* all) {
  const Tag32 d;
  const size_t inner = halving.inner, side = halving.side, odds = side / 2, evens = halving.evenSide();
  // Slices from 1 up to this have two even ones on each side.
  const size_t cubicEnd = halving.isCubic && evens > 3 ? evens - 2 : 0;
  for (size_t outer = 0; outer < halving.outer; ++outer) {
    // An odd slice lies between `a` and `b`, and those between the outer two.
    const auto restore = [&](size_t from, size_t to, size_t next, size_t reach) HWY_ATTR {
      const auto guessAt = [=, left = even + from * inner](size_t i) HWY_ATTR {
        const auto a = hn::LoadU(d, left + i), b = hn::LoadU(d, left + next + i);
        const auto bend = a + b - hn::LoadU(d, left - reach + i) - hn::LoadU(d, left + next + reach + i);
        return a + hn::ShiftRight<1>(b - a + hn::ShiftRight<3>(bend) + hn::Set(d, 1));
      };
      restoreRun<Rounds>(guessAt, halving.shift, (to - from) * inner, residuals + from * inner,
                         odd + from * inner);
    };
    const auto restoreEdge = [&](size_t slice, Edge edge) HWY_ATTR {
      const auto guessAt = [=, left = even + slice * inner,
                            step = static_cast<ptrdiff_t>(inner)](size_t i) HWY_ATTR {
        const auto a = hn::LoadU(d, left + i);
        const auto pull = hn::Set(d, edge.weight) * (hn::LoadU(d, left + edge.near * step + i) - a);
        return a + hn::ShiftRight<3>(pull + a - hn::LoadU(d, left + edge.far * step + i) + hn::Set(d, 4));
      };
      restoreRun<Rounds>(guessAt, halving.shift, inner, residuals + slice * inner, odd + slice * inner);
    };
    if (cubicEnd) {
      halving.bendsAtEdges ? restoreEdge(0, firstEdge) : restore(0, 1, inner, 0);
      restore(1, cubicEnd, inner, inner);
    }
    if (cubicEnd && halving.bendsAtEdges) {
      restoreEdge(cubicEnd, lastEdge);
      if (odds == evens) restoreEdge(evens - 1, beyondEdge);
    } else {
      restore(cubicEnd, evens - 1, inner, 0);
      restore(evens - 1, odds, 0, 0);
    }

    if (inner == 1) {
      for (size_t i = 0; i < evens; i += hn::Lanes(d))
        hn::StoreInterleaved2(hn::LoadU(d, even + i), hn::LoadU(d, odd + i), d, all + 2 * i);
    } else {
      for (size_t i = 0; i < side; ++i)
        copyOver((i % 2 ? odd : even) + i / 2 * inner, inner, all + i * inner);
    }
    even += evens * inner;
    residuals += odds * inner;
    all += side * inner;
  }
}

void redouble(const Halving& halving, bool rounds, const int32_t* even, int32_t* residuals, int32_t* odd,
              int32_t* all) {
  (rounds ? doubleAs<true> : doubleAs<false>)(halving, even, residuals, odd, all);
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {
namespace {

HWY_EXPORT(halve);
HWY_EXPORT(redouble);

constexpr size_t mostSides = 8;
// Added to a shift in the stream, where none is above 8.
constexpr unsigned bendingMark = 4;

int32_t* narrow(uint8_t* bytes) { return reinterpret_cast<int32_t*>(bytes); }

// How far off a sample of guesses is, with the better kind of guess, which it sets.
int32_t missesOf(Interpolator::Halving& halving, const int32_t* values) {
  const size_t samples = std::clamp<size_t>(halving.evenCount() / 128, 8, 128), inner = halving.inner;
  constexpr double unnoticed = 1 << (Interpolator::roundingBits - 3);
  int32_t linear = 0, cubic = 0, counted = 0;
  for (size_t i = 1; i <= samples; ++i) {
    const size_t outer = (2 * i - 1) * halving.outer / (2 * samples),
                 slice = scatter(i, halving.side / 2 - 1) * 2 + 1;
    const int32_t* const place = values + (outer * halving.side + slice) * inner + scatter(i * i, inner - 1);
    const size_t next = slice + 1 < halving.side ? 2 * inner : 0,
                 reach = slice >= 3 && slice + 3 < halving.side ? 2 * inner : 0;
    const int32_t* const left = place - inner;
    if (std::min({*place, *left, left[next], *(left - reach), left[next + reach]}) == INT32_MIN) continue;
    const double near = double(*left) + left[next], miss = *place - near / 2;
    linear += roughLog2(std::abs(miss) + unnoticed);
    cubic += roughLog2(std::abs(miss - (near - *(left - reach) - left[next + reach]) / 16) + unnoticed);
    ++counted;
  }
  halving.isCubic = cubic < linear;
  return counted ? std::min(linear, cubic) / counted : INT32_MAX - 1;
}

// Curves follow a smooth field better, but they magnify the rounding of the slices that they rest on.
bool bendingPays(const Interpolator::Halving& halving, const int32_t* values) {
  const size_t evens = halving.evenSide(), inner = halving.inner;
  if (!halving.isCubic || evens <= 3) return false;
  constexpr double rounding = 1 << (Interpolator::roundingBits - 1);
  int32_t gain = 0;
  for (size_t i = 1; i <= 32; ++i) {
    const int32_t* const line =
        values + scatter(i, halving.outer - 1) * halving.side * inner + scatter(i * i, inner - 1);
    for (const auto& [slice, edge] :
         {std::pair{size_t{0}, firstEdge}, {evens - 2, lastEdge}, {evens - 1, beyondEdge}}) {
      if (2 * slice + 1 >= halving.side) continue;
      const auto at = [&, place = 2 * slice](int further) {
        return static_cast<double>(line[(place + further) * inner]);
      };
      const double bent = at(0) + (edge.weight * (at(2 * edge.near) - at(0)) - at(2 * edge.far) + at(0)) / 8;
      const double straight = edge.near > 0 ? (at(0) + at(2)) / 2 : at(0);
      gain += roughLog2(std::abs(at(1) - straight) + rounding) -
              roughLog2(std::abs(at(1) - bent) + rounding * (edge.near > 0 ? 1.03 : 1.25));
    }
  }
  return gain > 0;
}

}  // namespace

Interpolator::Halving Interpolator::along(size_t dimension) const {
  Halving halving{1, sides_[dimension], 1};
  for (size_t i = 0; i < sides_.size(); ++i)
    (i < dimension ? halving.inner : halving.outer) *= i == dimension ? 1 : sides_[i];
  // With fewer than three dimensions, the neighbours lie further back along the last.
  size_t strides[] = {1, 2, 3}, found = 0, count = 1;
  for (size_t i = 0; i < sides_.size(); ++i) {
    const size_t side = i == dimension ? sides_[i] / 2 : sides_[i];
    for (size_t later = found; side > 1 && later < 3; ++later) strides[later] = count * (later - found + 1);
    found += side > 1;
    count *= side;
  }
  halving.odd = {count, strides[1], strides[2]};
  return halving;
}

std::vector<Band> Interpolator::bands() const {
  std::vector<Band> all{{1, 2, 3}};
  for (size_t i = halvings_.size(); i-- > 0;) all.push_back(halvings_[i].odd);
  return all;
}

uint8_t* Interpolator::encode(Integers values, std::span<const size_t> strides, Integers residuals,
                              uint8_t* output) {
  sides_.clear();
  size_t covered = 1;
  for (size_t i = 1; i < std::min(strides.size(), mostSides) && values.count % strides[i] == 0; ++i)
    sides_.push_back(strides[i] / std::exchange(covered, strides[i]));
  output = put<uint8_t>(output, sides_.size());
  for (const size_t side : sides_) output = putVarint(output, side);
  sides_.push_back(values.count / covered);

  halvings_.clear();
  int32_t *from = narrow(values.bytes),
          *to = narrow(spare_.reserve(values.count * 4)), *const odd = narrow(residuals.bytes);
  for (size_t count = values.count; count > 1;) {
    // The smoothest dimension goes first, where most values are.
    size_t dimension = 0;
    Halving best{};
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < sides_.size(); ++i) {
      if (sides_[i] < 2) continue;
      Halving halving = along(i);
      const int32_t misses = missesOf(halving, from);
      if (misses >= least) continue;
      least = misses;
      dimension = i;
      best = halving;
    }
    // Many guesses rest on each of the few coarse values, so those are worth keeping closer.
    best.shift = roundingBits - (count * 24 <= values.count) - (count * 512 <= values.count);
    best.bendsAtEdges = bendingPays(best, from);
    output = put<uint8_t>(
        output, dimension | best.isCubic << 3 | (best.shift + bendingMark * best.bendsAtEdges) << 4);
    HWY_DYNAMIC_DISPATCH(halve)(best, from, to, odd + best.evenCount(), odd + count);
    std::swap(from, to);
    halvings_.push_back(best);
    sides_[dimension] = best.evenSide();
    count = best.evenCount();
  }
  odd[0] = from[0] == INT32_MIN ? 0 : from[0];
  rebuild(residuals, values, true);
  return output;
}

void Interpolator::read(Reader& reader, size_t count) {
  sides_.resize(reader.varint(mostSides - 1));
  size_t rest = count;
  for (size_t& side : sides_) {
    side = reader.varint(rest);
    check(side > 0 && rest % side == 0);
    rest /= side;
  }
  sides_.push_back(rest);
  for (halvings_.clear(); count > 1; count = halvings_.back().evenCount()) {
    const size_t byte = reader.get<uint8_t>(), dimension = byte & 7;
    check(dimension < sides_.size() && sides_[dimension] > 1);
    Halving& halving = halvings_.emplace_back(along(dimension));
    halving.isCubic = byte & 8;
    halving.bendsAtEdges = byte >> 4 > roundingBits;
    halving.shift = (byte >> 4) - bendingMark * halving.bendsAtEdges;
    sides_[dimension] = halving.evenSide();
  }
}

void Interpolator::decode(Integers residuals, Integers values) { rebuild(residuals, values, false); }

void Interpolator::rebuild(Integers residuals, Integers values, bool rounds) {
  int32_t *from = narrow(values.bytes), *to = narrow(spare_.reserve(values.count * 4));
  int32_t* const odd = narrow(odd_.reserve(values.count * 2));
  if (halvings_.size() % 2) std::swap(from, to);
  from[0] = narrow(residuals.bytes)[0];
  for (size_t i = halvings_.size(); i-- > 0; std::swap(from, to)) {
    const Halving& halving = halvings_[i];
    HWY_DYNAMIC_DISPATCH(redouble)
    (halving, rounds, from, narrow(residuals.bytes) + halving.evenCount(), odd, to);
  }
}

}  // namespace packscope::tensor
#endif
