#pragma once

#include "core/analysis/shortlist.h"
#include "ui/models/workbench.h"

namespace packscope {

// Measures `rows` again with the workbench's settings: a line for each machine and each way to read files.
// Empty if there are no rows.
QString benchCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows, Shortlist shortlist = {},
                        const std::optional<Spec>& baseline = {},
                        double linesPerSecond = usualLinesPerSecond);
// The same lines, apart.
QStringList benchCommandsFor(const Workbench& workbench, const std::vector<RowKey>& rows, Shortlist shortlist,
                             const std::optional<Spec>& baseline, double linesPerSecond);

// `rows` are of one dataset, at one chunk size.
QString transferCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows,
                           const DatasetPtr& farEnd = nullptr);

QString recommendCommandFor(const Workbench& workbench, const SearchRequest& search);

}  // namespace packscope
