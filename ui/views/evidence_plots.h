#pragma once

#include "core/explain/evidence.h"
#include "ui/views/slice_figure.h"

namespace packscope {

Plot spectrumPlot(const ArrayEvidence& evidence, const Theme& theme);
// The id of a place is the number of its slice, after `slicePrefix`.
Plot errorBySlice(const ArrayEvidence& evidence, uint64_t shown, const Theme& theme);
constexpr QLatin1String slicePrefix("slice ");

// The pictures and a histogram of the errors, two by two. Without `whole`, those are the slice's.
Figure picturesFigure(const std::shared_ptr<const SliceFigure>& pictures, const ArrayEvidence* whole,
                      const Theme& theme);

}  // namespace packscope
