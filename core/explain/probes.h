#pragma once

#include "core/reading/item_reader.h"
#include "core/results/row_key.h"

// What a small part of the data costs under any codec: the size with it, less the size of what leads up to
// it. That needs nothing of the codec but its round trip, and its headers and tables cancel out.
namespace packscope {

struct ProbeLimits {
  TimeSlot time{};
  std::stop_token stop{};
};

// An array from one of a dataset's items. So many steps along its first dimension only lead up to the rest.
struct Piece {
  size_t item;
  Dimensions size;
  uint64_t leadSteps = 0;
  std::vector<uint8_t> bytes{};
};

// For each key, and in it for each place, the compressed size over the raw one. NaN where there was no time.
using Shares = std::vector<std::vector<double>>;

// The places lie in rows of `width`, and are taken from coarse to fine. The keys are of one dataset, whose
// contents are here. Throws an Error with the cause, after a stop too.
Shares probe(std::span<const RowKey> keys, size_t places, size_t width,
             const std::function<Piece(size_t place, ItemReader& reader)>& pieceAt,
             const ProbeLimits& limits);

// Gives a place without a share that of the next coarser place that has one. Returns whether there was any.
bool fillFromCoarser(Shares& shares, size_t width);

// Small parts lack what a codec learns from far away, so probes tell where the bits go better than how many
// there are. This bends the shares until their mean is one that was measured. Noise and constants stay as
// they are where that is enough.
void fitToMean(std::vector<double>& shares, double mean);

// About `bytes` of an item from `offset` on, in whole rows or planes where they fit, after up to `leadBytes`.
Piece stretchOf(const Dataset& dataset, size_t item, uint64_t offset, uint64_t bytes, uint64_t leadBytes,
                ItemReader& reader);

// How many bytes the keys can take in about a second, going by their codecs' usual speeds.
uint64_t bytesForASecond(std::span<const RowKey> keys);

}  // namespace packscope
