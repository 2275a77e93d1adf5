#pragma once

#include "core/items/item.h"
#include "core/items/writer_protocol.h"

// How long people's reads of an array take, and the chunk shapes that suit them.
namespace packscope {

// "maps", "series" or sides such as "1x181x360", from any way of typing them. Throws a UsageError.
std::string parseReadShape(std::string_view text);

// The sides of each read in this array.
std::vector<Dimensions> readsIn(const ListedItem& item, const std::vector<std::string>& shapes);

// What a byte of a decoded chunk costs a reader.
struct ReadingCost {
  Dialect dialect;
  double secondsPerByte;
  double storedShare;
};

// At a place chosen at random, with nothing in the library's cache. An empty chunk is for an array without
// any.
std::vector<double> readSecondsOf(const ListedItem& item, const std::vector<Dimensions>& reads,
                                  const Dimensions& chunk, const ReadingCost& cost);

// A few that are the quickest for each read and for all together, among small, middling and large chunks. The
// first is the best guess.
std::vector<Dimensions> chunksForReads(const ListedItem& item, const std::vector<Dimensions>& reads,
                                       const ReadingCost& cost);

}  // namespace packscope
