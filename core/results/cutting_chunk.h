#pragma once

#include <algorithm>

#include "core/results/row_key.h"

namespace packscope {

// The row's chunk size, or 0 if no message is long enough to be cut by it.
inline uint64_t chunkBytesThatCut(const RowKey& key) {
  const Dataset& dataset = *key.dataset;
  // The messages of such a sample may be mere pieces of its items.
  if (!key.chunkBytes || dataset.isTotal || (dataset.isSample() && dataset.cutting.isWhole()))
    return key.chunkBytes;
  const auto isCut = [&](const Message& message) { return message.bytes > key.chunkBytes; };
  return std::ranges::any_of(dataset.messages, isCut) ? key.chunkBytes : 0;
}

}  // namespace packscope
