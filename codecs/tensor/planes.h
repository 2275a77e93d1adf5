// Codes byte planes, each in the way that suits it. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/huffman.h"

namespace packscope::tensor {

class PlaneCoder {
 public:
  // Splits `count` elements into planes. Those with a bit in `flatPlanes` are stored without a look.
  // Returns the end of what it wrote; it may touch as much as 1.7 times the input and 200 bytes.
  uint8_t* encode(size_t width, const uint8_t* input, size_t count, unsigned flatPlanes, uint8_t* output);
  // Before each stream, which must not depend on an earlier one.
  void forget();
  // One plane, in format 2.
  uint8_t* encodeTokens(const uint8_t* plane, size_t size, uint8_t* output);
  void decode(size_t width, Reader& reader, size_t count, uint8_t* output);

 private:
  uint8_t* encodePlane(const uint8_t* plane, size_t size, int depth, uint8_t* output,
                       EarlierCounts* earlier = nullptr);
  uint8_t* encodeMostlyConstant(const uint8_t* plane, size_t size, uint8_t filler, int depth,
                                uint8_t* output);
  uint8_t* encodePairs(const uint8_t* plane, size_t size, int depth, uint8_t* output);
  void decodePairs(Reader& reader, size_t size, int depth, uint8_t* output);
  void decodePlane(Reader& reader, size_t size, int depth, uint8_t* output);

  struct Squeezed {
    uint8_t bitmap[blockBytes / 8];
    Buffer kept;
  };

  bool mayPair_ = false;
  EarlierCounts earlier_[widestElement];
  Buffer planes_;
  Squeezed squeezed_[deepestNesting];
  HuffmanTables tables_;
};

}  // namespace packscope::tensor
