// How alike bytes are to those some way on. SPDX-License-Identifier: MIT
#include "codecs/filters/likeness.h"

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/filters/likeness.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void addLikeness(const uint8_t* bytes, size_t size, size_t step, size_t count, uint32_t* sums) {
  constexpr hn::CappedTag<uint8_t, 64> tag;
  constexpr size_t lanes = hn::MaxLanes(tag);
  using Wide = decltype(hn::SumsOf8(hn::Zero(tag)));
  constexpr hn::DFromV<Wide> wide;
  const auto full = hn::Set(tag, fullLikeness);
  for (size_t k = 0; k < count; ++k) {
    const uint8_t* const later = bytes + (k + 1) * step;
    auto sum = hn::Zero(wide);
    for (size_t first = 0; first < size; first += 8 * lanes) {
      auto ofEight = hn::Zero(tag);
      HWY_UNROLL(8)
      for (size_t i = first; i < first + 8 * lanes; i += lanes) {
        const auto up = hn::Sub(hn::LoadU(tag, bytes + i), hn::LoadU(tag, later + i));
        ofEight = hn::Add(ofEight, hn::SaturatedSub(full, hn::Min(up, hn::Sub(hn::Zero(tag), up))));
      }
      sum = hn::Add(sum, hn::SumsOf8(ofEight));
    }
    sums[k] += static_cast<uint32_t>(hn::GetLane(hn::SumOfLanes(wide, sum)));
  }
}

}  // namespace
}  // namespace packscope::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::filters {

HWY_EXPORT(addLikeness);

void addLikeness(const uint8_t* bytes, size_t size, size_t step, size_t count, uint32_t* sums) {
  HWY_DYNAMIC_DISPATCH(addLikeness)(bytes, size, step, count, sums);
}

}  // namespace packscope::filters
#endif
