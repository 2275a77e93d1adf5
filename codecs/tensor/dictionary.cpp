// A small hash table of elements. SPDX-License-Identifier: MIT
#include "codecs/tensor/dictionary.h"

namespace packscope::tensor {
namespace {

constexpr int slotBits = 13;  // Nearly empty, since each collision costs a mispredicted branch.

template <class T>
size_t slotOf(T value) {
  if constexpr (sizeof(T) == 8) return value * 0x9E3779B97F4A7C15 >> (64 - slotBits);
  return static_cast<uint32_t>(value * 0x2C9277B5u) >> (32 - slotBits);
}

// Returns the number of entries, or 0 if there are too many.
template <class T>
size_t indexAs(const uint8_t* input, size_t count, uint8_t* indices, uint8_t* entries) {
  // An empty slot leads to the first entry, so the usual case is a single comparison.
  uint8_t slots[1 << slotBits] = {};
  T values[Dictionary::mostEntries];
  values[0] = load<T>(input);
  size_t size = 1;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    const T value = load<T>(input + i * sizeof(T));
    size_t slot = slotOf(value), index = slots[slot];
    if (__builtin_expect(values[index] != value, 0)) {
      while (slots[slot] && values[slots[slot]] != value) slot = (slot + 1) % sizeof slots;
      index = slots[slot];
      if (!index && value != values[0]) {
        if (size == Dictionary::mostEntries) return 0;
        values[size] = value;
        slots[slot] = index = size++;
      }
    }
    indices[i] = index;
  }
  std::memcpy(entries, values, size * sizeof(T));
  return size;
}

}  // namespace

bool Dictionary::index(size_t width, const uint8_t* input, size_t count, uint8_t* indices) {
  size =
      withElement(width, [&](auto zero) { return indexAs<decltype(zero)>(input, count, indices, entries); });
  return size != 0;
}

void Dictionary::lookUp(size_t width, const uint8_t* indices, size_t count, uint8_t* output) const {
  withElement(width, [indices, count, output, table = entries](auto zero) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(output + i * sizeof zero, table + indices[i] * sizeof zero, sizeof zero);
    }
  });
}

}  // namespace packscope::tensor
