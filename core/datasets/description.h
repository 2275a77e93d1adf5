#pragma once

#include "core/datasets/dataset.h"
#include "core/reading/contents.h"

namespace packscope {

// For Dataset::description.
std::string describeItems(const Contents& contents, const Dataset& dataset);

}  // namespace packscope
