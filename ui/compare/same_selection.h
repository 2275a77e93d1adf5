#pragma once

#include "ui/models/workbench.h"

namespace packscope {

struct SameSelection {
  bool hasData;  // Without any, nothing was changed.
  QStringList leftOut;
};

// Ticks the datasets, codecs, levels and filters of `run`, and takes its first row's chunk size and
// each codec's first parameters.
SameSelection selectTheSame(Workbench& workbench, const std::vector<RowKey>& keys);

}  // namespace packscope
