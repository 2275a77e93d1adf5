// Finds where floats change from one grid to another. SPDX-License-Identifier: MIT
#pragma once

#include <vector>

#include "codecs/tensor/numbers/integers.h"

namespace packscope::tensor {

// Each variable of a file may have a grid of its own, and so may each level of weather data. Returns the
// places at which they should be coded apart, ascending.
std::vector<size_t> changesOfGrid(Elements floats);

}  // namespace packscope::tensor
