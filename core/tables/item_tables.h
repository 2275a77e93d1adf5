#pragma once

#include "core/base/table.h"
#include "core/items/item.h"

namespace packscope {

// From "item" to "fill_value".
Columns<Item> itemColumns();
Columns<Item> readableItemColumns();

}  // namespace packscope
