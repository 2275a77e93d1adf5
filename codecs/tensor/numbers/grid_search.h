// Finds the even steps that floats were rounded to, or may be. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/numbers/survey.h"

namespace packscope::tensor {

struct RatedGrid {
  Grid grid{};
  int32_t gain =
      0;  // What it saves of each element against its ordered bits, less `shift`, in 256ths of a bit.
  bool isAllowed = false;  // By the bound, and not found in the values.
};

// The grid that the floats lie on, as decimals, packed weather data and scaled counts do. With a bound it is
// at least as coarse as that allows. The gain is 0 if there is none.
RatedGrid findGrid(const Survey& survey, unsigned shift, const Tolerance& tolerance);

}  // namespace packscope::tensor
