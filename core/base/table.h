#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <vector>

namespace packscope {

// Text is guarded against being read as a formula; numbers are not, so level -5 stays a number.
struct Cell {
  Cell() = default;
  Cell(std::string text) : text(std::move(text)), isText(true) {}
  Cell(const char* text) : Cell(std::string(text)) {}
  Cell(bool value) : text(value ? "true" : "false") {}
  Cell(std::integral auto value) : text(std::to_string(value)) {}
  Cell(double value);

  // A number that is formatted already.
  static Cell number(std::string text);

  std::string text;
  bool isText = false;
};

// The one record that feeds every tabular output.
struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows{};

  // `more` has the same columns, unless this has none yet.
  void append(Table more);
};

// A column's name beside the way to its cells, so that the two cannot fall out of step.
template <class Item>
using Columns = std::vector<std::pair<std::string, std::function<Cell(const Item&)>>>;

// For a column that is the same in every row.
inline auto always(Cell cell) {
  return [cell = std::move(cell)](const auto& /*item*/) { return cell; };
}

template <class Item>
Table tabulate(const auto& items, const Columns<Item>& columns) {
  Table table;
  for (const auto& [name, cellOf] : columns) table.columns.push_back(name);
  for (const Item& item : items) {
    std::vector<Cell>& row = table.rows.emplace_back();
    for (const auto& [name, cellOf] : columns) row.push_back(cellOf(item));
  }
  return table;
}

std::string toCsv(const Table& table);

// Columns lined up for a terminal.
std::string toAligned(const Table& table);

}  // namespace packscope
