#pragma once

#include <QSet>

#include "core/analysis/chunk_sweep.h"
#include "core/runs/run.h"
#include "ui/charts/figure.h"
#include "ui/tables/grid_model.h"

// A point's or a row's id is its result's key.
namespace packscope {

// The ratio and `speed` against the chunk size, with a line for each configuration.
Figure chunkFigure(const ChunkSweep& sweep, const Run& run, Metric speed, const QSet<QString>& hiddenCodecs,
                   const Theme& theme);

Grid chunkGrid(const std::shared_ptr<const ChunkSweep>& sweep);

}  // namespace packscope
