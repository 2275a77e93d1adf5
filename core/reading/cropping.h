#pragma once

#include "core/items/region.h"
#include "core/reading/item_reader.h"

namespace packscope {

// What lies in a region of the `chosen` items, as items that are read like any other. A box leaves out those
// that it misses. Without a `reader`, stored sizes go by the share of the bytes. Throws an Error with the
// cause if nothing is left.
ContentsPtr cropContents(const ContentsPtr& whole, std::span<const size_t> chosen, const Region& region,
                         ItemReader* reader);

// The same, for bytes of that size.
void checkStretchMeets(const Region& region, uint64_t bytes);

}  // namespace packscope
