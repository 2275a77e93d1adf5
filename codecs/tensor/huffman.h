// A Huffman coder of bytes in six streams. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/statistics.h"

namespace packscope::tensor {

constexpr unsigned longestCode = 11;
constexpr size_t huffmanStreams = 6;

// Longer codes come first and have the lower values, so the value of every code fits in a byte.
struct HuffmanCode {
  std::array<uint8_t, 256> lengths{};  // 0 for a symbol without a code.
  std::array<uint8_t, 256> values{};
  std::array<uint8_t, 256> symbols{};  // Those with a code, longest first.
  size_t symbolCount = 0;

  // `counts` holds at least two symbols.
  static HuffmanCode fit(const Histogram& counts, unsigned lengthLimit);
  static HuffmanCode read(Reader& reader);
  uint8_t* write(uint8_t* output) const;

 private:
  void assignValues(const uint8_t* ascending);
};

// Where a stream's symbols start among `size`.
inline size_t streamStart(size_t stream, size_t size) { return size * stream / huffmanStreams; }

// `counts` may be a sample's, but has no zero for a byte that occurs. Returns the end of what it wrote,
// and may touch 8 bytes more.
uint8_t* encodeHuffman(const uint8_t* bytes, size_t size, const Histogram& counts, uint8_t* output);

struct HuffmanTables {
  // The table for an index of n bits starts at 2^n. Each level is made from the one before.
  alignas(64) uint64_t levels[2][(2 << longestCode) + 8];
};

void decodeHuffman(Reader& reader, uint8_t* output, size_t size, HuffmanTables& tables);

}  // namespace packscope::tensor
