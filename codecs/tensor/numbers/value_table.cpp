// Counts, collects and sorts distinct values. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/value_table.h"

#include <bitset>

#include "codecs/filters/targets.h"
#include "codecs/tensor/numbers/radix_sort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/numbers/value_table.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

template <class Bits>
HWY_INLINE uint32_t hashOf(Bits bits) {
  uint32_t hash = static_cast<uint32_t>(bits) + 0x7F4A7C15;
  if constexpr (sizeof bits == 8) hash += static_cast<uint32_t>(bits >> 32) * 0x85EBCA6B;
  return (hash ^ hash >> 15) * 0x9E3779B1;
}

// A sample of places says little of how many values there are. A sample of values, those with a low hash,
// does.
template <class Bits>
size_t estimateDistinctAs(const uint8_t* elements, size_t count) {
  constexpr size_t run = 64, wanted = 256, seenBits = 14;
  const int rarity = std::bit_width(count / wanted / 2);
  const uint32_t highest = UINT32_MAX >> rarity;
  std::bitset<1 << seenBits> seen;
  for (size_t start = 0; start + run <= count; start += run) {
    alignas(64) uint32_t hashes[run];
    alignas(64) uint8_t isLow[run];
    for (size_t i = 0; i < run; ++i) {
      hashes[i] = hashOf(load<Bits>(elements + (start + i) * sizeof(Bits)));
      isLow[i] = hashes[i] <= highest;
    }
    uint64_t low = 0;
    for (size_t i = 0; i < 8; ++i) low |= load<uint64_t>(isLow + 8 * i) << i;
    for (; low; low &= low - 1) {
      const size_t place = __builtin_ctzll(low);
      seen[hashes[place % 8 * 8 + place / 8] << rarity >> (32 - seenBits)] = true;
    }
  }
  return seen.count() << rarity;
}

size_t estimateDistinct(Elements elements) {
  return withElement(elements.type.width, [](auto zero) { return &estimateDistinctAs<decltype(zero)>; })(
      elements.bytes, elements.count);
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(estimateDistinct);

size_t estimateDistinct(Elements elements) { return HWY_DYNAMIC_DISPATCH(estimateDistinct)(elements); }

template <class U>
bool ValueTable::buildAs(const U* values, size_t count, size_t most, uint32_t* places) {
  struct Entry {
    U value;
    uint32_t number;
  };
  const int slotBits = std::bit_width(most) + 1;
  const size_t lastSlot = (size_t{1} << slotBits) - 1;
  auto* const slots = reinterpret_cast<uint32_t*>(slots_.reserve((lastSlot + 1) * sizeof(uint32_t)));
  auto* const entries = reinterpret_cast<Entry*>(found_.reserve(2 * (most + 1) * sizeof(Entry)));
  std::fill_n(slots, lastSlot + 1, 0);

  // An empty slot leads to the first entry, which is zero, the median.
  entries[0] = {};
  uint32_t size = 1;
  // Values that all meet in a few slots must not take quadratic time.
  size_t probesLeft = 8 * count;
  for (size_t i = 0; i < count; ++i) {
    const U value = values[i];
    size_t slot = value * uint64_t{0x9E3779B97F4A7C15} >> (64 - slotBits);
    while (entries[slots[slot]].value != value) {
      if (slots[slot]) {
        if (!--probesLeft) return false;
        slot = (slot + 1) & lastSlot;
      } else {
        if (size > most) return false;
        entries[size] = {value, size};
        slots[slot] = size++;
      }
    }
    places[i] = slots[slot];
  }

  using S = std::make_signed_t<U>;
  S lowest = 0, highest = 0;
  for (size_t i = 0; i < size; ++i) {
    lowest = std::min<S>(lowest, entries[i].value);
    highest = std::max<S>(highest, entries[i].value);
  }
  const uint64_t varying = ~uint64_t{0} >> std::countl_zero(uint64_t{U(U(highest) - U(lowest))} | 1);
  radixSort<11>(entries, entries + size, size, varying,
                [=](const Entry& entry) { return uint64_t{U(entry.value - lowest)}; });

  entries_ = Integers::in(sorted_, size, sizeof(U));
  uint32_t* const placeOf = slots;
  for (uint32_t i = 0; i < size; ++i) {
    put(entries_.bytes + i * sizeof(U), entries[i].value);
    placeOf[entries[i].number] = i;
  }
  const uint32_t zero = placeOfZero_ = placeOf[0];
  for (size_t i = 0; i < count; ++i) places[i] = placeOf[places[i]] - zero;
  return true;
}

bool ValueTable::build(Integers values, size_t most, Integers places) {
  return values.visit([&](const auto* each) {
    return buildAs(each, values.count, most, reinterpret_cast<uint32_t*>(places.bytes));
  });
}

void lookUp(Integers places, size_t placeOfZero, Elements table, uint8_t* elements) {
  withElement(table.type.width, [=, each = reinterpret_cast<const uint32_t*>(places.bytes)](auto zero) {
    const uint32_t last = table.count - 1, first = placeOfZero;
    const uint8_t* const entries = table.bytes;
    uint8_t* const output = elements;
#pragma GCC unroll 8
    for (size_t i = 0, count = places.count; i < count; ++i)
      std::memcpy(output + i * sizeof zero, entries + std::min(each[i] + first, last) * sizeof zero,
                  sizeof zero);
  });
}

}  // namespace packscope::tensor
#endif
