// Anchors and the matches between them. SPDX-License-Identifier: MIT
#include "codecs/tensor/repeats.h"

#include <algorithm>
#include <bit>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/repeats.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A window has at most 256 words, and a multiple of 16.
void findAnchors(const uint8_t* bytes, size_t window, size_t count, uint8_t* anchors) {
  const hn::CappedTag<uint32_t, 16> d;
  const hn::Repartition<uint8_t, decltype(d)> d8;
  for (size_t i = 0; i < count; ++i, bytes += window) {
    auto best = hn::Zero(d), place = hn::Iota(d, 0);
#pragma GCC unroll 4
    for (size_t word = 0; word < window / 4; word += hn::Lanes(d)) {
#if HWY_TARGET == HWY_SCALAR
      const auto words = hn::Set(d, load<uint32_t>(bytes + word * 4));
      (void)d8;
#else
      const auto words = hn::BitCast(d, hn::LoadU(d8, bytes + word * 4));
#endif
      best = hn::Max(best, ((words * hn::Set(d, 0x9E3779B1)) & hn::Set(d, ~255u)) | place);
      place += hn::Set(d, hn::Lanes(d));
    }
    anchors[i] = hn::GetLane(hn::MaxOfLanes(d, best));
  }
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {
namespace {

HWY_EXPORT(findAnchors);

constexpr size_t keyBytes = 24;
constexpr size_t shortestHit = 48;  // Bytes of low entropy have shorter matches by chance.
constexpr size_t shortestCopy = 2048;
constexpr size_t lzReach = 256 * 1024;  // zstd 1 seldom finds a short repeat from further back.

size_t commonPrefix(const uint8_t* a, const uint8_t* b, size_t most) {
  size_t length = 0;
  while (length + 32 <= most && !std::memcmp(a + length, b + length, 32)) length += 32;
  while (length < most && a[length] == b[length]) ++length;
  return length;
}

size_t commonSuffix(const uint8_t* aEnd, const uint8_t* bEnd, size_t most) {
  size_t length = 0;
  while (length + 8 <= most && !std::memcmp(aEnd - length - 8, bEnd - length - 8, 8)) length += 8;
  return length;
}

}  // namespace

void RepeatFinder::reset(const uint8_t* input, size_t size) {
  input_ = input;
  size_ = size;
  window_ = std::clamp<size_t>(std::bit_floor(size / 64), 128, 1024);
  slotBits_ = std::min<int>(std::bit_width(size / window_) + 2, mostSlotBits);
  std::fill_n(slots_, 1 << slotBits_, Slot{});
}

void RepeatFinder::pass(size_t from, size_t to) {
  for (endAt(to); from < to;) {
    const Repeats repeats = scan(from, to);
    from = repeats.start + repeats.length;
  }
}

bool RepeatFinder::startsWithRepeat(size_t from) {
  const Repeats repeats = scan(from, from + 8 * window_);
  return repeats.length || repeats.shortShare;
}

Repeats RepeatFinder::scan(size_t from, size_t to) {
  const size_t end = std::min(to, size_ - std::min(size_, keyBytes));
  const size_t first = (from + 3) / 4 * 4;
  const size_t windows = first < end ? (end - first) / window_ : 0;
  constexpr size_t batch = 16;
  uint8_t anchors[batch];
  Repeats found{.start = to};
  size_t hits = 0, i = 0;
  for (; i < windows; ++i) {
    const size_t start = first + i * window_;
    if (i % batch == 0)
      HWY_DYNAMIC_DISPATCH(findAnchors)(input_ + start, window_, std::min(batch, windows - i), anchors);
    const size_t position = start + size_t{anchors[i % batch]} * 4;
    const uint8_t* const here = input_ + position;
    const uint64_t a = load<uint64_t>(here), b = load<uint64_t>(here + 8), c = load<uint64_t>(here + 16);
    if (b == c) continue;  // A run, which the sample shows.
    constexpr uint64_t mixer = 0x9E3779B97F4A7C15;
    const uint64_t hash = (std::rotl((std::rotl(a * mixer, 29) ^ b) * mixer, 29) ^ c) * mixer;
    Slot& slot = slots_[hash >> (64 - slotBits_)];
    const Slot earlier = slot;
    slot = {static_cast<uint32_t>(hash >> 20), static_cast<uint32_t>(position)};
    const size_t distance = slot.position - earlier.position;
    if (earlier.fingerprint != slot.fingerprint || !distance || distance > position) continue;

    const size_t after = commonPrefix(here, here - distance, size_ - position);
    const size_t before = commonSuffix(here, here - distance, position - std::max(from, distance));
    if (before + after >= shortestCopy) {
      slot = earlier;  // A second look has to find it too.
      found = {.start = position - before, .length = before + after, .distance = distance};
      break;
    }
    hits += distance <= lzReach && before + after >= shortestHit;
  }
  // Two windows that share a repeat have the same anchor about two times in three.
  found.shortShare = std::min<size_t>(hits * 384 / (i + 1), 240);
  return found;
}

}  // namespace packscope::tensor
#endif
