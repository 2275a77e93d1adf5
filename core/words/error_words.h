#pragma once

#include "core/analysis/error_sweep.h"
#include "core/analysis/slice_change.h"

namespace packscope {

// "zfp, lossy within 0.1% of the range, gives 330 kB: a ratio of 3.80, against 1.92 lossless."
std::string verdictOn(const ErrorSweep::Gain& gain);
// "Values here move by up to 0.031, of the 0.13 allowed."
std::string describe(const SliceChange& change);

}  // namespace packscope
