#pragma once

#include "core/base/table.h"
#include "core/explain/evidence.h"

namespace packscope {

// A row for each array: for CSV, and with units and few digits for people.
Table evidenceTable(const std::vector<ArrayEvidence>& arrays);
Table readableEvidenceTable(std::span<const ArrayEvidence> arrays);

}  // namespace packscope
