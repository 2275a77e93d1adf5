#pragma once

#include <QSet>

#include "core/analysis/error_sweep.h"
#include "core/runs/run.h"
#include "ui/charts/figure.h"

namespace packscope {

// In the order of ErrorMeasure, as `plot` takes them.
inline const std::vector<std::string> errorMeasureNames{"bound", "max-error", "psnr"};

// Ratio against error, of a sweep with a series. Absolute bounds and shares of the range get a chart each.
// A point's id is its result's key.
Figure errorFigure(const ErrorSweep& sweep, const Run& run, ErrorMeasure measure,
                   const QSet<QString>& hiddenCodecs, const Theme& theme);

}  // namespace packscope
