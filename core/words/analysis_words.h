#pragma once

#include "core/analysis/chunk_sweep.h"
#include "core/analysis/heat_map.h"
#include "core/analysis/thread_sweep.h"
#include "core/codecs/steps.h"

namespace packscope {

std::string verdictOn(const HeatMap& map);
// The entry's figure, or why it has none.
std::string figureOf(const HeatMap& map, const HeatMap::Entry& entry);

std::string verdictOn(const ChunkSweep::Cost& cost);
// Of the ratio or the speed alone, for the title of a slide.
std::string conclusionOn(const ChunkSweep::Cost& cost, Metric metric);
std::string verdictOn(const ThreadSweep::Gain& gain);
// Why these, which promisingSteps gave, are worth a try.
std::string caseFor(const std::vector<Steps>& steps, const Dataset& dataset, uint64_t chunkBytes);
// `codec` is the label of the row that the ratios are from.

}  // namespace packscope
