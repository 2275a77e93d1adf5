#pragma once

#include <functional>
#include <optional>

#include "core/items/item.h"

namespace packscope {

constexpr uint64_t largestSafetensorsHeader = 100'000'000;

// The tensors that are not empty, in the order of their offsets from the header's end. `dataBytes` is what
// follows the header, if that is known. Throws an Error with the cause.
std::vector<ListedItem> tensorsIn(std::string_view header, std::optional<uint64_t> dataBytes);

// The same for a header that need not be right, at a tenth of the time. Names keep their escapes, and a
// tensor that makes no sense is left out. They come in the header's order.
void skimTensors(std::string_view header, const std::function<void(const ListedItem&)>& visit);

}  // namespace packscope
