#pragma once

#include "core/analysis/chunk_sweep.h"
#include "core/analysis/data_profile.h"
#include "core/analysis/heat_map.h"
#include "core/analysis/item_shares.h"

namespace packscope {

std::string verdictOn(const HeatMap& map);
// The entry's figure, or why it has none.
std::string figureOf(const HeatMap& map, const HeatMap::Entry& entry);

std::string verdictOn(const ChunkSweep::Cost& cost);
// `codec` is the label of the row that the ratios are from.
std::string verdictOn(const std::vector<ItemShare>& shares, const std::string& codec);
std::string verdictOn(const DataProfile& profile);

}  // namespace packscope
