#pragma once

#include "core/explain/data_study.h"
#include "ui/charts/figure.h"

namespace packscope {

// Of the study's top group. A tile's id is its node's number.
Plot treemapPlot(const DataStudy& study, const Theme& theme);
QString tooltipOfNode(const DataStudy& study, size_t node);

// Its places have ids that are no numbers, for the tooltips.
Plot picturePlot(const DataPicture& picture, const Theme& theme);
QString tooltipOfPlace(const DataPicture& picture, const QString& id);

}  // namespace packscope
