#pragma once

#include "ui/models/workbench.h"

namespace packscope {

struct SameSelection {
  bool hasData;  // Without any, nothing was changed.
  QStringList leftOut;
};

// Ticks the datasets, codecs, levels and filters of `run`, and takes its first row's chunk size and
// each codec's first parameters. The datasets are those listed on `host`.
SameSelection selectTheSame(Workbench& workbench, const std::vector<RowKey>& keys, const std::string& host);

// Beside what is ticked on one machine, ticks its namesakes on the other, or else adds the same paths there.
void tickTheSame(DatasetList& datasets, const std::string& from, const std::string& to);

}  // namespace packscope
