#pragma once

#include "core/datasets/dataset.h"
#include "core/reading/item_reader.h"

// Where the floats of items lie, which is what an error bound goes by.
namespace packscope {

// With what the item's file declares. It has floats.
filters::SpreadFinder spreadFinderFor(const Item& item);

// Why a file that starts so cannot be floats of that type from its first byte to its last. Empty if it can.
std::string whyNotPlainFloats(std::string_view type, std::string_view start, std::optional<uint64_t> bytes);

// Of each item, from the bytes that are measured. Throws TooSlow if it would not end in time.
void findSpreads(Dataset& dataset, const Contents& contents, const TimeSlot& time = {});

// With what decides whether a bound may touch it, but no spread.
DatasetItem asBoundsSeeIt(const FoundItem& item);

// From all of its bytes. Throws an Error.
DatasetItem withSpread(const FoundItem& item, ItemReader& reader);

}  // namespace packscope
