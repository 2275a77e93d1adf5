// Codes residuals that are mostly zero, and the rest in clusters of one sign. SPDX-License-Identifier: MIT
//
// Only the places next to an earlier non-zero one are coded, so the time goes by those and not by the size.
#pragma once

#include <span>

#include "codecs/tensor/numbers/integers.h"

namespace packscope::tensor {

// Residuals that form a box. A place's neighbours lie 1, `row` and `plane` before it.
struct Band {
  size_t count, row, plane;
};

class ClusterCoder {
 public:
  // Narrow integers, band after band. Null if too few are zero for it to be quick. It writes at most 8 bytes
  // for each, and 1 KiB.
  uint8_t* encode(Integers residuals, std::span<const Band> bands, uint8_t* output);
  void decode(Reader& reader, std::span<const Band> bands, Integers residuals);

 private:
  Scratch kinds_, starts_;
};

}  // namespace packscope::tensor
