// Replaces elements that have few distinct values by one byte each. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/format.h"

namespace packscope::tensor {

struct Dictionary {
  static constexpr size_t mostEntries = 256;
  uint8_t entries[mostEntries * widestElement] = {};
  size_t size = 0;

  // Takes its entries from `count` elements, at least one. False if they have too many values.
  bool index(size_t width, const uint8_t* input, size_t count, uint8_t* indices);
  void lookUp(size_t width, const uint8_t* indices, size_t count, uint8_t* output) const;
};

}  // namespace packscope::tensor
