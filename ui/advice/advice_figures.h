#pragma once

#include "ui/advice/advice.h"
#include "ui/charts/figure.h"

// The ids in these charts are those of the advice's entries.
namespace packscope {

// A bar for each of the cheapest, up to `mostBars`. Raw, the files as they are, the best, the best without
// loss and the selected one are always among them.
Figure costFigure(const AdvicePtr& advice, const QString& selected, int mostBars, const Theme& theme);

// What each saves at other bandwidths or months, under a strip of the winners.
Figure reachFigure(const AdvicePtr& advice, const QString& selected, const Theme& theme);

}  // namespace packscope
