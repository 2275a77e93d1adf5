#pragma once

#include "core/codecs/spec.h"
#include "core/datasets/data_kinds.h"

namespace packscope {

enum class SpecsFor { Chart, Link };  // For a link they are fewer, and all are quick.

// What people with such data would compare, of the codecs that there are. Several kinds share one list, so
// every dataset has every row, and totals are of all. `withinBounds` adds the lossy ones, if there are
// floats.
std::vector<Spec> suitedSpecs(const DataKinds& kinds, const Catalog& catalog, SpecsFor purpose,
                              bool withinBounds = false);

// The steps that general codecs gain from on such data. Plain text has none.
std::vector<Steps> suitedSteps(const DataKinds& kinds);

}  // namespace packscope
