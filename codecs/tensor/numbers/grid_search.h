// Finds the even steps that floats were rounded to, or may be. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/numbers/survey.h"

namespace packscope::tensor {

struct RatedGrid {
  Grid grid{};
  int32_t gain = 0;  // What it saves of each element against its ordered bits, in 256ths of a bit.
};

// The grid that the floats lie on, as decimals, packed weather data and scaled counts do. With a bound it is
// at least as coarse as that allows. The gain is 0 if there is none.
RatedGrid findGrid(const Survey& survey, const Tolerance& tolerance);

}  // namespace packscope::tensor
