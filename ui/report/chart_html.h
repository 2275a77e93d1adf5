#pragma once

#include "ui/charts/figure_export.h"
#include "ui/report/html.h"
#include "ui/report/report.h"

namespace packscope {

// A chart is laid out twice, since one that is merely shrunk cannot be read on a phone.
enum class Screen { Wide, Narrow };

// This needs the GUI thread.
Drawing drawFor(Screen screen, const Report::Chart& chart);

// Its `number` is not that of another chart of the page.
Html chartHtml(const Report::Chart& chart, int number, const Drawing& wide, const Drawing& narrow);

}  // namespace packscope
