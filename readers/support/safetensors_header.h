#pragma once

#include <optional>

#include "core/items/item.h"

namespace packscope {

constexpr uint64_t largestSafetensorsHeader = 100'000'000;

// The tensors that are not empty, in the order of their offsets from the header's end. `dataBytes` is what
// follows the header, if that is known. Throws an Error with the cause.
std::vector<ListedItem> tensorsIn(std::string_view header, std::optional<uint64_t> dataBytes);

}  // namespace packscope
