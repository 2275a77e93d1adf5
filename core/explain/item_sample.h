#pragma once

#include "core/items/item.h"

namespace packscope {

// The boxes in which all that was written of an item is best read. They end where its stored chunks do.
std::vector<Box> piecesOf(const ListedItem& item);

// Windows of an item that are spread over it, or all of it if that is not much more.
struct ItemSample {
  using Read = std::function<void(const Box&, std::span<uint8_t>)>;
  struct Window {
    Box box;
    std::span<const uint8_t> bytes;
  };

  // `item` decides only where the windows lie.
  ItemSample(const ListedItem& item, uint64_t wantedBytes, const Read& read);
  ItemSample(const ItemSample&) = delete;

  std::vector<uint8_t> bytes;
  std::vector<Window> windows;
};

// With zstd 1, after a shuffle of that width. It stands in for any general codec.
uint64_t packedBytesOf(std::span<const uint8_t> bytes, size_t shuffledWidth = 1);

}  // namespace packscope
