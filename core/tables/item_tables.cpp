#include "core/tables/item_tables.h"

#include <fmt/ranges.h>

#include "core/words/bound_words.h"

namespace packscope {

Columns<Item> itemColumns() {
  return {{"item", &Item::name},
          {"type", &Item::type},
          {"shape", [](const Item& item) { return shapeText(item.dimensions); }},
          {"bytes", &Item::bytes},
          {"stored_bytes", &Item::storedBytes},
          {"stored_as", &Item::storedAs},
          {"fill_value", [](const Item& item) { return Cell::number(item.fillText()); }},
          {"unit", [](const Item& item) { return item.meaning.unit; }},
          {"role", [](const Item& item) { return std::string(nameOf(item.meaning.role)); }},
          {"missing_values", [](const Item& item) {
             return Cell::number(fmt::format("{}", fmt::join(item.meaning.missing, " ")));
           }}};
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
           [bound](const DatasetItem& item) { return Cell::number(fmt::format("{}", bound.forItem(item))); }},
          {"least", ofSpread([](Of spread) { return spread.least; })},
          {"most", ofSpread([](Of spread) { return spread.most; })},
          {"outliers", ofSpread([](Of spread) { return spread.outliers; })},
          {"movable_from", ofSpread([](Of spread) { return spread.limits.low; })},
          {"movable_to", ofSpread([](Of spread) { return spread.limits.high; })},
          {"unmovable", ofSpread([](Of spread) {
             return fmt::join(std::span(spread.limits.missing, spread.limits.missing_count), " ");
           })}};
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
