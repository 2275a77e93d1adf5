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
  std::vector<std::string> meanings{};  // Of the columns, for the manual.

  // `more` has the same columns, unless this has none yet.
  void append(Table more);
};

// A column's name beside the way to its cells and what they mean, so that they cannot fall out of step.
template <class Item>
struct TableColumn {
  TableColumn(std::string_view name, std::function<Cell(const Item&)> cellOf, std::string meaning = {})
      : name(name), cellOf(std::move(cellOf)), meaning(std::move(meaning)) {}
  template <class Base>
  TableColumn(const TableColumn<Base>& other) : TableColumn(other.name, other.cellOf, other.meaning) {}

  std::string name;
  std::function<Cell(const Item&)> cellOf;
  std::string meaning;  // In Markdown. Only the columns of CSV need one.
};

template <class Item>
using Columns = std::vector<TableColumn<Item>>;

// For a column that is the same in every row.
inline auto always(Cell cell) {
  return [cell = std::move(cell)](const auto& /*item*/) { return cell; };
}

template <class Item>
Table tabulate(const auto& items, const Columns<Item>& columns) {
  Table table;
  for (const TableColumn<Item>& column : columns) {
    table.columns.push_back(column.name);
    table.meanings.push_back(column.meaning);
  }
  for (const Item& item : items) {
    std::vector<Cell>& row = table.rows.emplace_back();
    for (const TableColumn<Item>& column : columns) row.push_back(column.cellOf(item));
  }
  return table;
}

std::string toCsv(const Table& table);

// Columns lined up for a terminal.
std::string toAligned(const Table& table);

}  // namespace packscope
