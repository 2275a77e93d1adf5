#pragma once

#include "core/analysis/slice.h"
#include "core/explain/probes.h"
#include "core/results/row.h"

// The bits that each part of the data takes, under one row's configuration or under two. Those that probe
// throw what `probe` does.
namespace packscope {

// What a row made of each of its dataset's items; NaN if it does not tell.
std::vector<double> sharesOfItems(const Row& row);
// Puts the same `into` a list for each key, from a piece of each of `items` or of a thousand that are spread
// over their bytes. Returns whether there was time for all.
bool probeItems(std::span<const RowKey> keys, std::span<const size_t> items, Shares& into,
                const ProbeLimits& limits);

// Along some of a dataset's items, end to end.
struct CostsAlong {
  enum class Method { Messages, Stream, Probes };

  // Whether the rows' own messages tell it, because they are small or there are no bytes to probe.
  static bool goesByMessages(const RowKey& key);
  // Without `items`, as a trace has none, it is of all messages. The rows have their chunks.
  CostsAlong(std::span<const Row> rows, std::span<const size_t> items);
  CostsAlong(std::span<const RowKey> keys, std::span<const size_t> items, const ProbeLimits& limits);

  Method method;
  uint64_t bytes = 0;
  struct Part {
    uint64_t offset;
    uint64_t bytes;
    size_t source;  // The item that it starts in or, of a trace, the message.
  };
  std::vector<Part> parts;
  Shares shares;

  uint64_t probedBytes = 0;  // Of each part.
  uint64_t leadBytes = 0;
  bool isCoarse = false;  // The time ran out.
  bool isFitted = false;  // To the rows' sizes.

  double meanShare(size_t row) const;

 private:
  void stream(std::span<const RowKey> keys, size_t item, const ProbeLimits& limits);
};

// Over a plane of an array, in cells that cover it evenly, row by row.
struct CostsOver {
  // `item` is among the dataset's.
  CostsOver(std::span<const RowKey> keys, size_t item, const Slice& slice, const ProbeLimits& limits);

  size_t width;
  size_t height;
  Shares shares;

  uint64_t tileHeight;  // Of the values around a cell that stand for it.
  uint64_t tileWidth;
  bool
      followsPlanes;  // A tile is led up to by the same in other planes, and otherwise by the rows beside it.
  bool isCoarse;
  bool isFitted;  // To the size of the whole plane.

  double meanShare(size_t row) const;
};

}  // namespace packscope
