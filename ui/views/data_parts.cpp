#include "ui/views/data_parts.h"

#include <cmath>

#include "core/base/text.h"
#include "core/datasets/selection.h"
#include "ui/views/plane_plot.h"

namespace packscope {

Part partOfNode(const Dataset& dataset, const ItemTree& tree, size_t node) {
  if (node == ItemTree::root) return {};
  Part part{.title = tree[node].isItem() || tree[node].isRun ? tree[node].name : tree[node].name + '*'};
  // Thousands of patterns would be slow to match, and no use in a command.
  if (const std::vector<size_t> items = tree.itemsOf(node);
      tree[node].isRun && items.back() - items.front() + 1 == items.size()) {
    uint64_t start = 0;
    for (size_t item = 0; item < items.front(); ++item) start += dataset.items[item].bytes;
    part.region = Region::ofBytes(start, start + tree[node].bytes);
    return part;
  }
  for (std::vector<size_t> open{node}; !open.empty();) {
    const ItemTree::Node& one = tree[open.back()];
    open.pop_back();
    if (one.isRun) {
      open.insert(open.end(), one.children.begin(), one.children.end());
    } else {
      part.patterns.push_back(patternFor(one.name) + (one.isItem() ? "" : "*"));
    }
  }
  return part;
}

std::optional<Part> partAt(const DataStudy& study, Interval x, Interval y) {
  if (!study.hasItsPicture()) return std::nullopt;
  const DataPicture& picture = *study.picture;
  Part part = partOfNode(*study.dataset, *study.tree, picture.subject.node);
  if (const auto& slice = picture.slice) {
    part.title.clear();
    part.region = Region::ofBox(boxAt(*slice, x, y));
    for (size_t side = 0; side < part.region.sides.size(); ++side) {
      if (side != slice->rows.dimension && side != slice->columns.dimension) part.region.sides[side] = {};
    }
    return part;
  }
  if (!picture.along) return std::nullopt;
  // Round ends make a short name, and a drag is no more exact.
  const auto all = static_cast<double>(picture.along->bytes);
  const double step = std::pow(10, std::max(std::floor(std::log10(x.high - x.low)) - 1, 0.0));
  const double start = std::clamp(std::floor(x.low / step) * step, 0.0, all - 1);
  const double end = std::clamp(std::ceil(x.high / step) * step, start + 1, all);
  part.title = trimmed(fmt::format("{} {} to {}", part.title, formatBytes(start), formatBytes(end)));
  part.region = Region::ofBytes(part.region.startByte + static_cast<uint64_t>(start),
                                part.region.startByte + static_cast<uint64_t>(end));
  return part;
}

}  // namespace packscope
