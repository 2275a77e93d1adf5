#pragma once

#include "core/analysis/slice.h"
#include "ui/charts/shades.h"

namespace packscope {

constexpr const char* gapName = "missing, or an outlier";

// `shades` where the slice lies in its plane, with the first row at the top. So y is minus the row.
Plot planePlot(const Slice& slice, const Shades& shades, const Theme& theme);

}  // namespace packscope
