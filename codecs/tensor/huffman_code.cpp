// Fits, writes and reads a length-limited code. SPDX-License-Identifier: MIT
#include <algorithm>

#include "codecs/tensor/huffman.h"

namespace packscope::tensor {
namespace {

constexpr size_t groupSymbols = 8;

// Keys are a count of under 2^18 above a symbol, and arrive in the symbols' order.
void sortKeys(uint32_t* keys, size_t size) {
  if (size <= 40) return std::sort(keys, keys + size);
  uint32_t spare[256];
  for (int shift = 8; shift < 26; shift += 6) {
    uint16_t starts[65] = {};
    for (size_t i = 0; i < size; ++i) ++starts[(keys[i] >> shift & 63) + 1];
    if (starts[1] == size) continue;
    for (size_t digit = 1; digit < 64; ++digit) starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < size; ++i) spare[starts[keys[i] >> shift & 63]++] = keys[i];
    std::copy_n(spare, size, keys);
  }
}

using LengthCounts = std::array<uint32_t, longestCode + 1>;

// Huffman's algorithm with two queues, with the lengths cut off at `limit`.
LengthCounts countLengths(const uint32_t* keys, size_t size, unsigned limit) {
  if (size < 2) __builtin_unreachable();  // One symbol needs no code, and the caller knows.
  // A rarer symbol takes as much of the code space as one of this weight.
  uint32_t total = 0;
  for (size_t i = 0; i < size; ++i) total += keys[i] >> 8;
  const uint32_t leastWeight = total >> limit;

  uint32_t leaves[257], nodes[256];
  uint8_t leafParents[257], nodeParents[256], depths[256];
  for (size_t i = 0; i < size; ++i) leaves[i] = std::max(keys[i] >> 8, leastWeight);
  leaves[size] = UINT32_MAX;
  size_t leaf = 0, node = 0;
  for (size_t made = 0; made + 1 < size; ++made) {
    nodes[made] = UINT32_MAX;
    uint32_t weight = 0;
    for (int child = 0; child < 2; ++child) {
      const bool takesLeaf = leaves[leaf] <= nodes[node];
      weight += std::min(leaves[leaf], nodes[node]);
      leafParents[leaf] = nodeParents[node] = made;
      leaf += takesLeaf;
      node += !takesLeaf;
    }
    nodes[made] = weight;
  }
  depths[size - 2] = 0;
  for (size_t i = size - 2; i-- > 0;) depths[i] = depths[nodeParents[i]] + 1;
  LengthCounts counts{};
  for (size_t i = 0; i < size; ++i) ++counts[std::min(depths[leafParents[i]] + 1u, limit)];
  return counts;
}

// Each step frees the space of one longest code, by pairing it with a shorter one.
void repayCodeSpace(LengthCounts& counts, unsigned limit) {
  uint32_t space = 0;
  for (unsigned length = 1; length <= limit; ++length) space += counts[length] << (limit - length);
  for (; space > 1u << limit; --space) {
    unsigned length = limit - 1;
    while (!counts[length]) --length;
    --counts[limit];
    --counts[length];
    counts[length + 1] += 2;
  }
}

}  // namespace

HuffmanCode HuffmanCode::fit(const Histogram& counts, unsigned lengthLimit) {
  uint32_t keys[256];
  uint8_t ascending[256];
  size_t size = 0;
  for (uint32_t symbol = 0; symbol < 256; ++symbol) {
    keys[size] = counts[symbol] << 8 | symbol;
    ascending[size] = symbol;
    size += counts[symbol] != 0;
  }
  sortKeys(keys, size);
  LengthCounts lengthCounts = countLengths(keys, size, lengthLimit);
  repayCodeSpace(lengthCounts, lengthLimit);

  HuffmanCode code;
  for (unsigned length = lengthLimit; length > 0; --length) {
    for (uint32_t i = 0; i < lengthCounts[length]; ++i) code.lengths[keys[code.symbolCount++] & 255] = length;
  }
  code.assignValues(ascending);
  return code;
}

void HuffmanCode::assignValues(const uint8_t* ascending) {
  LengthCounts counts{}, nextValue{}, nextPlace{};
  for (size_t i = 0; i < symbolCount; ++i) ++counts[lengths[ascending[i]]];
  for (unsigned length = longestCode; length > 1; --length) {
    nextValue[length - 1] = (nextValue[length] + counts[length]) / 2;
    nextPlace[length - 1] = nextPlace[length] + counts[length];
  }
  for (size_t i = 0; i < symbolCount; ++i) {
    const uint8_t symbol = ascending[i], length = lengths[symbol];
    values[symbol] = nextValue[length]++;
    symbols[nextPlace[length]++] = symbol;
  }
}

uint8_t* HuffmanCode::write(uint8_t* output) const {
  uint32_t groups = 0;
  uint8_t* next = output + sizeof groups;
  for (size_t group = 0; group < 256 / groupSymbols; ++group) {
    const uint8_t* first = &lengths[group * groupSymbols];
    if (!load<uint64_t>(first)) continue;
    groups |= 1u << group;
    for (size_t i = 0; i < groupSymbols; i += 2) *next++ = first[i] | first[i + 1] << 4;
  }
  put(output, groups);
  return next;
}

HuffmanCode HuffmanCode::read(Reader& reader) {
  HuffmanCode code;
  uint8_t ascending[256];
  uint32_t space = 0;
  for (auto groups = reader.get<uint32_t>(); groups; groups &= groups - 1) {
    size_t symbol = std::countr_zero(groups) * groupSymbols;
    for (auto nibbles = reader.get<uint32_t>(); nibbles; nibbles >>= 4, ++symbol) {
      const unsigned length = nibbles & 15;
      check(length <= longestCode);
      code.lengths[symbol] = length;
      ascending[code.symbolCount] = symbol;
      code.symbolCount += length != 0;
      space += length ? 1u << (longestCode - length) : 0;
    }
  }
  check(space == 1u << longestCode);  // So that any bits decode.
  code.assignValues(ascending);
  return code;
}

}  // namespace packscope::tensor
