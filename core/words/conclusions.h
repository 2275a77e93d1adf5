#pragma once

#include "core/analysis/batch_sweep.h"

// What a chart shows, short enough for the title of a slide. Each goes after the name of its data, and is
// empty if there is nothing to conclude.
namespace packscope {

// "smallest with xz 6 (ratio 3.80), fastest to compress with lz4 (900 MB/s)"
std::string conclusionOn(const std::vector<Result>& results, Metric first, Metric second,
                         const std::string& linkTitle);

std::string conclusionOn(const BatchSweep& sweep);

}  // namespace packscope
