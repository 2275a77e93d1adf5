#pragma once

#include "core/explain/finding.h"
#include "core/explain/item_sample.h"

namespace packscope {

// An item that is its first part over and over, as a field that was stored again for each time step.
class Tiling {
 public:
  // The shortest part that the sample bears out, if any.
  static std::optional<Tiling> find(const ListedItem& item, const ItemSample& sample,
                                    const ItemSample::Read& read);

  // Whether the bytes of that box are those of its place in the next part or the one before.
  bool holdsIn(const Box& box, std::span<const uint8_t> bytes, const ItemSample::Read& read) const;

  // Adds its finding to the item's others, which then save only of the part that is kept.
  void addTo(std::vector<Finding>& findings, const Item& item, uint64_t checkedBytes) const;

 private:
  size_t dimension_ = 0;  // Of the grid: the first that is longer than one.
  uint64_t period_ = 0;
  uint64_t times_ = 1;
  double packedShare_ = 1;  // Of one part.
};

}  // namespace packscope
