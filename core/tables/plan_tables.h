#pragma once

#include "core/base/table.h"
#include "core/rewriting/archive.h"

namespace packscope {

// For people: a row for each array, and one for all the rest.
Table readableTable(const FilePlan& plan);
// The chunk shapes that are worth a thought, beside the stored one.
Table tradeTable(const FilePlan& plan, const ItemPlan& item);
Table readableTable(const WrittenFile& file);

// For CSV. A file's rows add up to its size.
Table writtenTable(const std::vector<WrittenFile>& files);
Table planTable(const FilePlan& plan);  // The same, with nothing written.

}  // namespace packscope
