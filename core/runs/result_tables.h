#pragma once

#include "core/analysis/shortlist.h"
#include "core/base/table.h"

namespace packscope {

// The columns that scripts rely on; docs/command-line.md lists them.
Table benchTable(const std::vector<Result>& results, const Shortlist& shortlist = {});

// Fewer columns, rounded for people.
Table readableTable(const std::vector<Result>& results, const Shortlist& shortlist = {});

// Narrow enough for a page. A status other than ok follows the codec's name.
Table paperTable(const std::vector<Result>& results);

}  // namespace packscope
