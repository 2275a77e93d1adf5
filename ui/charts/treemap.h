#pragma once

#include <QFontMetricsF>

#include "ui/charts/plot_geometry.h"

namespace packscope {

// A treemap's tiles as boxes, in fractions of its area, each as square as can be (Bruls, Huizing and van
// Wijk, 2000). One whose parts would be too small to see stays closed.
QList<PlotBox> layOutTreemap(const PlotGeometry::Content& content);

// What fits into a tile of its text and, below that, its short text.
QString textOfTile(const PlotBox& tile, QSizeF room, const QFontMetricsF& metrics);

}  // namespace packscope
