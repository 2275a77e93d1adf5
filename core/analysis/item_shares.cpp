#include "core/analysis/item_shares.h"

#include <algorithm>

namespace packscope {

std::vector<ItemShare> sharesOf(const Dataset& dataset, const Row* row) {
  std::vector<ItemShare> shares;
  size_t message = 0;
  size_t chunk = 0;
  for (const DatasetItem& item : dataset.items) {
    ItemShare& share = shares.emplace_back(ItemShare{item});
    if (!row || !row->chunks || item.messages == 0) continue;
    uint64_t compressed = 0;
    for (const size_t end = message + item.messages; message < end; ++message) {
      for (uint64_t left = countChunks(dataset.messages[message].bytes, row->chunkBytes); left > 0; --left)
        compressed += row->chunks->at(chunk++).compressedBytes;
    }
    share.ratio = static_cast<double>(item.measuredBytes) / static_cast<double>(compressed);
  }
  std::ranges::stable_sort(shares, std::greater(), &Item::bytes);
  return shares;
}

}  // namespace packscope
