#include "core/tables/item_tables.h"

namespace packscope {

Columns<Item> itemColumns() {
  return {{"item", &Item::name},
          {"type", &Item::type},
          {"shape", [](const Item& item) { return shapeText(item.dimensions); }},
          {"bytes", &Item::bytes},
          {"stored_bytes", &Item::storedBytes},
          {"stored_as", &Item::storedAs},
          {"fill_value", [](const Item& item) { return Cell::number(item.fillText()); }}};
}

Columns<Item> readableItemColumns() {
  const auto size = [](uint64_t Item::*bytes) {
    return [bytes](const Item& item) { return Cell::number(formatBytes(static_cast<double>(item.*bytes))); };
  };
  return {{"item", &Item::name},
          {"type", &Item::type},
          {"shape", [](const Item& item) { return shapeText(item.dimensions); }},
          {"size", size(&Item::bytes)},
          {"stored", size(&Item::storedBytes)},
          {"fill", [](const Item& item) { return Cell::number(item.fillText()); }},
          {"stored as", &Item::storedAs}};
}

}  // namespace packscope
