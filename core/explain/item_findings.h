#pragma once

#include "core/explain/finding.h"
#include "core/explain/item_sample.h"
#include "core/explain/value_tally.h"

namespace packscope {

// Fewer bytes fit a pattern by chance.
constexpr uint64_t leastJudgedBytes = 64;

// All that one item shows by itself. `tally` has taken the sample, and perhaps more. `read` gives more of it.
std::vector<Finding> findingsOn(const ListedItem& item, const ItemSample& sample, const ValueTally& tally,
                                const ItemSample::Read& read);

// One that claims nothing yet, from so many of its bytes.
Finding findingOn(const Item& item, uint64_t checkedBytes);

// The parts of findingsOn. These rest on the sample alone.
std::optional<Finding::NoiseBits> noiseInFloats(const Item& item, const ItemSample& sample,
                                                const ValueTally& tally);
std::optional<Finding> findingOnBytes(const ListedItem& item, const ItemSample& sample,
                                      const ItemSample::Read& read);

}  // namespace packscope
