// Rounding floats to multiples of a power of two. SPDX-License-Identifier: MIT
#include <array>

#include "codecs/filters/filters.h"
#include "codecs/filters/limits.h"
#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/filters/round.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// It works on the bits, so that all four formats take one path and no denormal is slow.
template <class Format>
void roundAs(const packscope_shape& shape, const uint8_t* input, size_t size, uint8_t* output) {
  using Lane = std::make_signed_t<typename Format::Bits>;
  constexpr int mantissa = Format::mantissaBits;
  constexpr hn::ScalableTag<Lane> tag;
  constexpr size_t vectorBytes = hn::MaxLanes(tag) * sizeof(Lane);
  const auto all = [&](auto value) HWY_ATTR { return hn::Set(tag, static_cast<Lane>(value)); };

  // The exponent field of the step, which is the largest power of two up to twice the bound.
  const int field = std::min(std::ilogb(shape.array->error_bound) + 1 + Format::bias, 2 * Format::bias);
  const auto step = all(field > 1 ? int64_t{field} << mantissa : 0);
  const auto halfStep = all(field > 1 ? int64_t{field - 1} << mantissa : 0);
  const auto finestExponent = all(field + mantissa);
  const RankLimits limits(shape.element, shape.array->limits);
  const auto sign = all(Format::sign);
  const auto largest = all(Format::infinity - 1);
  const auto zero = hn::Zero(tag);

  const auto allows = [&](auto magnitude, auto bits) HWY_ATTR {
    const auto rank = hn::IfThenElse(hn::Lt(bits, zero), hn::Neg(magnitude), magnitude);
    auto isOut = hn::Or(hn::Lt(rank, all(limits.low)), hn::Gt(rank, all(limits.high)));
    for (const int64_t marker : limits.missing) isOut = hn::Or(isOut, hn::Eq(rank, all(marker)));
    return hn::Not(isOut);
  };
  // Where zero means "no value", what is nearly zero goes to half a step.
  const auto nought = limits.allows(typename Format::Bits{0}) ? zero : halfStep;

  const auto roundVector = [&](const uint8_t* from, uint8_t* to) HWY_ATTR {
    const auto bits = hn::LoadU(tag, reinterpret_cast<const Lane*>(from));
    const auto magnitude = hn::AndNot(sign, bits);
    const auto exponent = hn::Max(hn::ShiftRight<mantissa>(magnitude), all(1));
    const auto dropped = hn::Min(hn::Max(hn::Sub(finestExponent, exponent), zero), all(mantissa));
    const auto unit = hn::Shl(all(1), dropped);
    auto rounded = hn::And(hn::Add(hn::Min(magnitude, largest), hn::ShiftRight<1>(unit)), hn::Neg(unit));
    rounded = hn::IfThenElse(hn::Lt(magnitude, step),
                             hn::IfThenElse(hn::Lt(magnitude, halfStep), nought, step), rounded);
    const auto result = hn::IfThenZeroElse(hn::Eq(rounded, zero), hn::Or(rounded, hn::And(bits, sign)));
    const auto moves = hn::And(allows(magnitude, bits), allows(rounded, bits));
    hn::StoreU(hn::IfThenElse(moves, result, bits), tag, reinterpret_cast<Lane*>(to));
  };

  size_t done = 0;
  for (; done + vectorBytes <= size; done += vectorBytes) roundVector(input + done, output + done);
  alignas(Lane) std::array<uint8_t, vectorBytes> rest{};
  std::copy(input + done, input + size, output + done);
  const size_t restBytes = (size - done) / sizeof(Lane) * sizeof(Lane);
  std::copy_n(input + done, restBytes, rest.data());
  roundVector(rest.data(), rest.data());
  std::copy_n(rest.data(), restBytes, output + done);
}

void roundFloats(const packscope_shape& shape, const uint8_t* input, size_t size, uint8_t* output) {
  withFormatOf(shape.element, [&](auto format) { roundAs<decltype(format)>(shape, input, size, output); });
}

}  // namespace
}  // namespace packscope::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::filters {

HWY_EXPORT(roundFloats);

void roundFloats(const packscope_shape& shape, const uint8_t* input, size_t size, uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(roundFloats)(shape, input, size, output);
}

}  // namespace packscope::filters
#endif
