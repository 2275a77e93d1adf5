#pragma once

#include "core/analysis/error_sweep.h"

namespace packscope {

// "zfp, lossy within 0.1% of the range, gives 330 kB: a ratio of 3.80, against 1.92 lossless."
std::string verdictOn(const ErrorSweep::Gain& gain);

}  // namespace packscope
