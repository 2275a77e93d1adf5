#pragma once

#include "core/items/item.h"

namespace packscope {

constexpr std::string_view npyMagic = "\x93NUMPY";
constexpr uint64_t largestNpyHeader = MiB;

// Reads from after the magic to the first element. `take` gives the next so many bytes, or throws an Error.
ListedItem takeNpyHeader(const std::function<std::string_view(uint64_t bytes)>& take);

}  // namespace packscope
