// Splits a residual into a token, which tells its size, and raw low bits. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/numbers/integers.h"

namespace packscope::tensor {

// A residual is folded to 0, -1, 1, -2... A token has that number's length, and `precision` bits after its
// highest one.
constexpr unsigned usualPrecision = 2, highestPrecision = 7;

inline unsigned rawBitsOf(unsigned token, unsigned precision) { return std::max(token >> precision, 1u) - 1; }

struct Precisions {
  unsigned lowest, highest;
};
// Those at which every token fits a byte, and the raw bits of two narrow residuals fit one write.
Precisions precisionsFor(Integers residuals);

// These read whole vectors, and write as many tokens. The second returns the end of the raw bits, and may
// touch 8 bytes more.
void findTokens(Integers residuals, unsigned precision, uint8_t* tokens);
uint8_t* splitResiduals(Integers residuals, unsigned precision, uint8_t* tokens, uint8_t* rawBits);

// Residuals and tokens come in whole groups.
constexpr size_t tokenGroup = 16;
inline size_t inWholeGroups(size_t count) { return (count + tokenGroup - 1) / tokenGroup * tokenGroup; }

// Takes all of `rawBits`.
void joinResiduals(const uint8_t* tokens, unsigned precision, Reader rawBits, Integers residuals);

}  // namespace packscope::tensor
