#include "core/base/table.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"

namespace packscope {
namespace {

std::string csvField(const Cell& cell) {
  std::string text = validUtf8(cell.text);
  if (cell.isText && text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  // Spreadsheets in some locales split at semicolons and tabs.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

size_t codePoints(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Cell::Cell(double value) : text(fmt::format("{:.7g}", value)) {}

Cell Cell::number(std::string text) {
  Cell cell;
  cell.text = std::move(text);
  return cell;
}

void Table::append(Table more) {
  columns = std::move(more.columns);
  meanings = std::move(more.meanings);
  std::ranges::move(more.rows, std::back_inserter(rows));
}

std::string toCsv(const Table& table) {
  std::string csv = fmt::format("{}\n", fmt::join(table.columns, ","));
  for (const auto& row : table.rows) {
    for (size_t i = 0; i < row.size(); ++i) csv += (i ? "," : "") + csvField(row[i]);
    csv += '\n';
  }
  return csv;
}

std::string toAligned(const Table& table) {
  std::vector<size_t> widths;
  std::vector<bool> isText(table.columns.size());
  for (const std::string& column : table.columns) widths.push_back(codePoints(column));
  for (const auto& row : table.rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], codePoints(printable(row[i].text)));
      if (row[i].isText) isText[i] = true;
    }
  }
  std::string text;
  const auto addLine = [&](const std::vector<Cell>& cells) {
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string shown = printable(cells[i].text);
      const std::string padding(widths[i] - codePoints(shown), ' ');
      text += isText[i] ? shown + padding : padding + shown;
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  };
  addLine({table.columns.begin(), table.columns.end()});
  for (const auto& row : table.rows) addLine(row);
  return text;
}

}  // namespace packscope
