// Puts two small bytes into one. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/format.h"

namespace packscope::tensor {

// A half that holds this stands for the next of the large bytes, which are this or more.
constexpr uint8_t escape = 15;

// Returns how many are large, and writes the first `most` of them.
size_t pairUp(const uint8_t* bytes, size_t size, uint8_t* pairs, uint8_t* large, size_t most);
// Takes all of `large`.
void unpair(const uint8_t* pairs, Reader large, size_t size, uint8_t* bytes);

}  // namespace packscope::tensor
