#pragma once

#include "core/items/item.h"

namespace packscope {

std::optional<double> fitsNumber(const std::string& text);

// Gives the value of a keyword of a header, or nothing.
using FitsKeywords = std::function<std::string(const std::string& key)>;

// An image is shown as it is stored, with its first row at the bottom. An axis has coordinates only if they
// are linear along it.
std::vector<ItemAxis> worldAxesOf(const Dimensions& dimensions, const FitsKeywords& keyword);

}  // namespace packscope
