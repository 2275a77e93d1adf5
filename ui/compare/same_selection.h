#pragma once

#include "ui/models/workbench.h"

namespace packscope {

// Ticks the datasets, codecs, levels and filters of `run`, and takes its first row's chunk size and
// each codec's first parameters. Returns what that leaves out. If no dataset is here, nothing changes.
QStringList selectTheSame(Workbench& workbench, const Run& run);

}  // namespace packscope
