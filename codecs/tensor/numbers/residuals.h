// Codes integers that lie near zero. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/numbers/tokens.h"
#include "codecs/tensor/planes.h"

namespace packscope::tensor {

// Whole groups from all over some integers.
struct ResidualSample {
  static constexpr size_t mostGroups = 128;

  explicit ResidualSample(Integers all);
  size_t startOf(size_t group) const { return group * step_ + scatter(group, step_ - tokenGroup); }
  Integers integers() { return {bytes, groups * tokenGroup, all_.width}; }
  void gather();

  // What all of the integers would take, in bits, if they were like these. So many `zeros` are not coded.
  uint64_t bitsOfAll(unsigned precision = usualPrecision, size_t zeros = 0);

  size_t groups;  // None if there are too few integers.
  alignas(64) uint8_t bytes[mostGroups * tokenGroup * sizeof(uint64_t)];

 private:
  Integers all_;
  size_t step_;
};

class ResidualCoder {
 public:
  static size_t bound(Integers residuals) { return residuals.count * (residuals.width + 2) + 2 * blockBytes; }

  // Both may write up to a group past the residuals.
  uint8_t* encode(PlaneCoder& planes, Integers residuals, uint8_t* output);
  void decode(PlaneCoder& planes, Reader& reader, Integers residuals);

 private:
  uint8_t* encodeTokens(PlaneCoder& planes, size_t count, size_t rawBytes, uint8_t* output);
  void decodeTokens(PlaneCoder& planes, Reader& reader, size_t count);

  Buffer tokens_;
  Buffer byClass_;
  uint8_t classes_[blockBytes / tokenGroup];
  uint8_t changes_[blockBytes / tokenGroup];
};

}  // namespace packscope::tensor
