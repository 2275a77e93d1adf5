#pragma once

#include "core/analysis/chunk_sweep.h"
#include "core/analysis/data_profile.h"
#include "core/analysis/heat_map.h"

namespace packscope {

std::string verdictOn(const HeatMap& map);
// The entry's figure, or why it has none.
std::string figureOf(const HeatMap& map, const HeatMap::Entry& entry);

std::string verdictOn(const ChunkSweep::Cost& cost);
std::string verdictOn(const DataProfile& profile);

}  // namespace packscope
