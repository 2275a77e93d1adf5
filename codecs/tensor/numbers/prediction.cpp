// Applies, undoes and tries stages. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/prediction.h"

#include "codecs/filters/targets.h"
#include "codecs/tensor/numbers/residuals.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/numbers/prediction.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class U>
using Many = hn::CappedTag<U, tokenGroup>;
template <class U>
using One = hn::CappedTag<U, 1>;

template <int Bits, class D>
HWY_INLINE hn::Vec<D> shiftSigned(D d, hn::Vec<D> v) {
  return hn::BitCast(d, hn::ShiftRight<Bits>(hn::BitCast(hn::RebindToSigned<D>(), v)));
}

template <class D, class U>
HWY_INLINE hn::Vec<D> guessAt(D d, Stage stage, const U* place) {
  const U* const neighbour = place - stage.stride;
  auto guess = hn::LoadU(d, neighbour);
  if (stage.blends) {
    const auto bend = hn::LoadU(d, neighbour - 1) + hn::LoadU(d, neighbour + 1) - guess - guess;
    guess += shiftSigned<2>(d, bend + hn::Set(d, 2) - hn::ShiftRight<8 * sizeof(U) - 1>(bend));
  }
  if (stage.halves) guess = shiftSigned<1>(d, guess + hn::ShiftRight<8 * sizeof(U) - 1>(guess));
  return guess;
}

template <class D, class U>
HWY_INLINE void storeKept(D d, hn::Vec<D> value, const U* keep, size_t i, U* values) {
  hn::StoreU(keep ? value & hn::LoadU(d, keep + i) : value, d, values + i);
}

// Backwards, so that the neighbours are still as they were.
template <class U>
void apply(Stage stage, U* values, size_t count, const U* keep) {
  const Many<U> d;
  const One<U> one;
  size_t i = count;
  const auto step = [&](auto tag) HWY_ATTR {
    i -= hn::Lanes(tag);
    storeKept(tag, hn::LoadU(tag, values + i) - guessAt(tag, stage, values + i), keep, i, values);
  };
  while (i > stage.stride && i % hn::Lanes(d)) step(one);
  while (i >= stage.stride + hn::Lanes(d)) step(d);
  while (i > stage.stride) step(one);
}

template <class U>
void undoFar(Stage stage, U* values, size_t count, const U* keep) {
  const Many<U> d;
  const One<U> one;
  size_t i = stage.stride;
  const auto step = [&](auto tag) HWY_ATTR {
    storeKept(tag, hn::LoadU(tag, values + i) + guessAt(tag, stage, values + i), keep, i, values);
    i += hn::Lanes(tag);
  };
  while (i < count && i % hn::Lanes(d)) step(one);
  while (i + hn::Lanes(d) <= count) step(d);
  while (i < count) step(one);
}

// Sums within each vector by doubling distances, then adds what the last one ended with.
template <size_t Rounds, class U>
void undoNear(size_t stride, U* values, size_t count) {
  const Many<U> d;
  constexpr size_t lanes = hn::MaxLanes(d);
  using Index = std::make_signed_t<U>;
  const auto indices = [&](auto source) HWY_ATTR {
    Index each[lanes];
    for (size_t i = 0; i < lanes; ++i) each[i] = source(i) % lanes;
    return hn::SetTableIndices(d, each);
  };
  const auto last = indices([&](size_t i) { return lanes - stride + i % stride; });
  std::remove_const_t<decltype(last)> earlier[Rounds];
  hn::Mask<Many<U>> hasEarlier[Rounds];
  for (size_t round = 0; round < Rounds; ++round) {
    earlier[round] = indices([&](size_t i) { return i - (stride << round); });
    hasEarlier[round] = hn::Not(hn::FirstN(d, std::min(lanes, stride << round)));
  }
  auto before = hn::Zero(d);
  for (size_t i = 0; i < count; i += lanes) {
    auto sums = hn::Load(d, values + i);
    for (size_t round = 0; round < Rounds; ++round)
      sums += hn::IfThenElseZero(hasEarlier[round], hn::TableLookupLanes(sums, earlier[round]));
    before = sums + hn::TableLookupLanes(before, last);
    hn::Store(before, d, values + i);
  }
}

template <class U>
void undo(Stage stage, U* values, size_t count, const U* keep) {
  constexpr size_t lanes = hn::MaxLanes(Many<U>());
  if constexpr (lanes > 1) {
    if (stage.stride < lanes) return undoNear<std::bit_width(lanes - 1)>(stage.stride, values, count);
  }
  undoFar(stage, values, count, keep);
}

// A stride beyond the integers leaves them as they are.
template <class U>
uint64_t bitsAfter(Stage stage, const U* values, const U* keep, ResidualSample& sample) {
  const Many<U> d;
  U* output = reinterpret_cast<U*>(sample.bytes);
  size_t dropped = 0;
  for (size_t group = 0; group < sample.groups; ++group) {
    const size_t start = sample.startOf(group);
    // A group that has only some of its neighbours moves on to where it has all.
    const bool isPredicted = start + tokenGroup > stage.stride;
    const size_t from = isPredicted && start < stage.stride ? stage.stride : start;
    for (size_t i = from; i < from + tokenGroup; i += hn::Lanes(d), output += hn::Lanes(d)) {
      auto residual = hn::LoadU(d, values + i);
      if (isPredicted) residual -= guessAt(d, stage, values + i);
      if (keep) {
        residual &= hn::LoadU(d, keep + i);
        dropped += hn::CountTrue(d, hn::LoadU(d, keep + i) == hn::Zero(d));
      }
      hn::Store(residual, d, output);
    }
  }
  return sample.bitsOfAll(usualPrecision, dropped);
}

template <class U>
uint64_t predictAs(U* values, Integers integers, std::span<const size_t> strides, const U* keep,
                   std::vector<Stage>& stages) {
  ResidualSample sample(integers);
  uint64_t bits = bitsAfter({SIZE_MAX}, values, keep, sample);
  while (stages.size() < mostStages) {
    Stage best{0};
    // Each stage costs time, and a sample has its luck.
    uint64_t least = bits - bits / 256;
    const auto consider = [&](Stage stage) HWY_ATTR {
      const uint64_t after = bitsAfter(stage, values, keep, sample);
      if (after < least) best = stage;
      least = std::min(least, after);
      return after;
    };
    for (const size_t stride : strides) {
      if (2 * stride + 2 * tokenGroup > integers.count) break;
      const uint64_t whole = consider({stride});
      // Between unrelated neighbours a difference costs half a bit more, and no variant helps.
      if (stride < shortestFarStride || whole > bits + integers.count * 3 / 8) continue;
      const bool blends = consider({stride, true}) < whole;
      if (!stages.empty()) consider({stride, blends, true});
    }
    if (!best.stride) break;
    apply(best, values, integers.count, keep);
    stages.push_back(best);
    bits = least;
  }
  return bits;
}

void applyStage(Stage stage, Integers integers, const uint8_t* keep) {
  integers.visit(
      [&]<class U>(U* values) { apply(stage, values, integers.count, reinterpret_cast<const U*>(keep)); });
}

void undoStage(Stage stage, Integers integers, const uint8_t* keep) {
  integers.visit(
      [&]<class U>(U* values) { undo(stage, values, integers.count, reinterpret_cast<const U*>(keep)); });
}

uint64_t predict(Integers integers, std::span<const size_t> strides, const uint8_t* keep,
                 std::vector<Stage>& stages) {
  return integers.visit([&]<class U>(U* values) {
    return predictAs(values, integers, strides, reinterpret_cast<const U*>(keep), stages);
  });
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(applyStage);
HWY_EXPORT(undoStage);
HWY_EXPORT(predict);

void applyStage(Stage stage, Integers integers, const uint8_t* keep) {
  HWY_DYNAMIC_DISPATCH(applyStage)(stage, integers, keep);
}

void undoStage(Stage stage, Integers integers, const uint8_t* keep) {
  HWY_DYNAMIC_DISPATCH(undoStage)(stage, integers, keep);
}

uint64_t predict(Integers integers, std::span<const size_t> strides, const uint8_t* keep,
                 std::vector<Stage>& stages) {
  return HWY_DYNAMIC_DISPATCH(predict)(integers, strides, keep, stages);
}

}  // namespace packscope::tensor
#endif
