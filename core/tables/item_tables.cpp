#include "core/tables/item_tables.h"

#include <fmt/ranges.h>

#include "core/words/bound_words.h"

namespace packscope {

Columns<Item> itemColumns() {
  return {
      {"item", &Item::name, "The item's name"},
      {"type", &Item::type, "NumPy's name for its elements, `bfloat16` or `bytes`"},
      {"shape", [](const Item& item) { return shapeText(item.dimensions); },
       "Its dimensions, such as `24x64x128`"},
      {"bytes", &Item::bytes, "Its size in memory"},
      {"stored_bytes", &Item::storedBytes, "Its size in the file"},
      {"stored_as", &Item::storedAs, "The compression and the chunks that the file uses for it"},
      {"fill_value", [](const Item& item) { return Cell::number(item.fillText()); },
       "The value that stands for no data"},
      {"unit", [](const Item& item) { return item.meaning.unit; }, "The unit that the file declares"},
      {"role", [](const Item& item) { return std::string(nameOf(item.meaning.role)); },
       "`coordinate`, `flags`, or empty for ordinary values"},
      {"missing_values",
       [](const Item& item) { return Cell::number(fmt::format("{}", fmt::join(item.meaning.missing, " "))); },
       "The values that the file declares as missing"}};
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

Columns<DatasetItem> boundColumns(const ErrorBound& bound) {
  using Of = const filters::Spread&;
  const auto ofSpread = [](auto figureOf) {
    return [figureOf](const DatasetItem& item) {
      return Cell::number(item.spread.range() > 0 ? fmt::format("{}", figureOf(item.spread)) : "");
    };
  };
  return {{"absolute_bound",
           [bound](const DatasetItem& item) { return Cell::number(fmt::format("{}", bound.forItem(item))); },
           "How far a value may move, in the item's unit. It is 0 if the item stays exact."},
          {"least", ofSpread([](Of spread) { return spread.least; }), "The low end of the item's range"},
          {"most", ofSpread([](Of spread) { return spread.most; }), "The high end of its range"},
          {"outliers", ofSpread([](Of spread) { return spread.outliers; }),
           "How many values stand apart from the rest, and stay exact"},
          {"movable_from", ofSpread([](Of spread) { return spread.limits.low; }),
           "Values below this stay exact, and no other value may fall below it"},
          {"movable_to", ofSpread([](Of spread) { return spread.limits.high; }),
           "Values above this stay exact, and no other value may rise above it"},
          {"unmovable", ofSpread([](Of spread) {
             return fmt::join(std::span(spread.limits.missing, spread.limits.missing_count), " ");
           }),
           "Values between those two that stay exact too, and that no other value may become"}};
}

Columns<DatasetItem> readableBoundColumns(const ErrorBound& bound) {
  return {{"range",
           [](const DatasetItem& item) {
             return item.spread.range() > 0
                        ? fmt::format("{:.6g} to {:.6g}", item.spread.least, item.spread.most)
                        : "";
           }},
          {"may move by", [bound](const DatasetItem& item) {
             const double amount = bound.forItem(item);
             return amount > 0 ? amountText(amount, item.meaning.unit)
                    : item.meaning.role == Meaning::Role::Values
                        ? "exact"
                        : fmt::format("exact: {}", nameOf(item.meaning.role));
           }}};
}

}  // namespace packscope
