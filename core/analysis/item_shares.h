#pragma once

#include "core/results/row.h"

namespace packscope {

// An item, and what one row made of it.
struct ItemShare : DatasetItem {
  std::optional<double> ratio{};  // On the part of it that was measured.

  std::optional<double> compressedBytes() const {
    return ratio ? std::optional(static_cast<double>(bytes) / *ratio) : std::nullopt;
  }
};

// The largest first.
std::vector<ItemShare> sharesOf(const Dataset& dataset, const Row* row);

}  // namespace packscope
