#pragma once

#include "core/explain/data_study.h"
#include "ui/charts/figure.h"
#include "ui/models/input.h"

// What is selected in the data view, as a part that can be measured.
namespace packscope {

Part partOfNode(const Dataset& dataset, const ItemTree& tree, size_t node);

// A stretch along the data, or a region through all of an array's slices. None in a picture of bits.
std::optional<Part> partAt(const DataStudy& study, Interval x, Interval y);

}  // namespace packscope
