#pragma once

#include "core/rewriting/planning.h"

namespace packscope {

struct WrittenItem {
  ItemPlan plan;
  uint64_t bytes = 0;  // As its promise counts them.
  double maxError = 0;
};

// Fills the draft as `plan` says, which is planFile's, reads all of it back, and waits for the disk. Throws
// an Error if any value does not come back as it has to.
std::vector<WrittenItem> writeChecked(const SourceFile& source, const FilePlan& plan, const Draft& draft,
                                      Crew& crew, const Effort& effort);

}  // namespace packscope
