#pragma once

#include "core/transfer/study.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// A row for each lane, with its spec as its id.
Grid laneGrid(const std::shared_ptr<const Study>& study);

}  // namespace packscope
