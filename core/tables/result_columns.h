#pragma once

#include "core/analysis/metric.h"
#include "core/base/table.h"
#include "core/results/row_dimensions.h"

namespace packscope {

// One column of results, for every table that shows it.
struct ResultColumn {
  std::string name;  // In CSV.
  std::string heading;
  std::string meaning;
  std::function<Cell(const Result&)> exact;
  std::function<Cell(const Result&)> rounded = exact;  // For people.
  std::optional<Metric> metric{};                      // If it is that figure.
};

// Each metric has its column among them, and each speed its spread and its interval.
const ResultColumn& resultColumn(std::string_view name);

// That column of CSV, for a table whose rows each stand for a result.
template <class Item>
TableColumn<Item> csvColumn(std::string_view name, auto resultOf) {
  const ResultColumn& column = resultColumn(name);
  return {name, [&column, resultOf](const Item& item) { return column.exact(std::invoke(resultOf, item)); },
          column.meaning};
}

// With a last column for each dimension of a row that `columns` have no place for.
template <class Item>
Columns<Item> withDimensions(Columns<Item> columns, auto resultOf) {
  for (const RowDimension& dimension : rowDimensions()) {
    if (std::ranges::count(columns, dimension.column, &TableColumn<Item>::name) == 0)
      columns.push_back(csvColumn<Item>(dimension.column, resultOf));
  }
  return columns;
}

// Those of the speeds against a baseline, if any of the results has them.
std::vector<std::string_view> baselineColumnsFor(const std::vector<Result>& results);

}  // namespace packscope
