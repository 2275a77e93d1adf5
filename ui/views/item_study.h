#pragma once

#include "core/analysis/item_shares.h"
#include "core/analysis/slice.h"
#include "core/base/table.h"
#include "ui/charts/shades.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// Which of a dataset's items hold its bytes, how each fares under one codec, and a look into one of them.
struct ItemStudy {
  // Shows the item `wanted` or else the largest array. What `before` has read is used again.
  ItemStudy(DatasetPtr dataset, const std::optional<Row>& row, std::optional<size_t> wanted, uint64_t plane,
            const ItemStudy* before);

  // An item's id is its index among the input's contents.
  Figure figure(const Theme& theme) const;
  Table table() const;
  QString tooltipOf(const ItemShare& share) const;

  DatasetPtr dataset;
  std::optional<Spec> spec;
  std::vector<ItemShare> shares;
  size_t shown = 0;  // Among the shares.
  std::shared_ptr<const Slice> slice;
  std::optional<Shades> shades;
  QString whyNoSlice;
};

inline bool hasItemsToShow(const Dataset& dataset) {
  return dataset.items.size() > 1 || (dataset.items.size() == 1 && dataset.isOpened);
}

Grid itemGrid(const std::shared_ptr<const ItemStudy>& study);

}  // namespace packscope
