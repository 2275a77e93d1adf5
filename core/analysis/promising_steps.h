#pragma once

#include "core/codecs/steps.h"
#include "core/datasets/dataset.h"

namespace packscope {

// Of dict+, stream+ and prev+, those that this data is likely to gain from. It reads some of the bytes.
std::vector<Steps> promisingSteps(const Dataset& dataset, uint64_t chunkBytes);

}  // namespace packscope
