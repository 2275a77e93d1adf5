#include "core/base/csv_reader.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {
namespace {

using Fields = std::vector<std::string>;

// Takes one row off the front of `text`.
Fields takeRow(std::string_view& text, char separator) {
  Fields fields(1);
  bool quoted = false;
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == '"' && quoted && text.starts_with('"')) {
      fields.back() += letter;
      text.remove_prefix(1);
    } else if (letter == '"' && (quoted || trimmed(fields.back()).empty())) {
      quoted = !quoted;
    } else if (!quoted && letter == separator) {
      fields.emplace_back();
    } else if (!quoted && (letter == '\n' || letter == '\r')) {
      if (letter == '\r' && text.starts_with('\n')) text.remove_prefix(1);
      break;
    } else {
      fields.back() += letter;
    }
  }
  for (std::string& field : fields) field = std::string(trimmed(field));
  return fields;
}

std::optional<std::vector<size_t>> findColumns(Fields header, const Fields& columns) {
  for (std::string& name : header) {
    name = lowercase(name);
    std::ranges::replace(name, ' ', '_');
  }
  std::vector<size_t> positions;
  for (const std::string& column : columns) {
    const auto found = std::ranges::find(header, column);
    if (found == header.end()) return std::nullopt;
    if (std::ranges::count(header, column) > 1) throw Error("two columns are named {}", column);
    positions.push_back(found - header.begin());
  }
  return positions;
}

struct Header {
  std::vector<size_t> positions;
  Fields fields;
};

Header takeHeader(std::string_view& text, const Fields& columns, CsvRecord& record) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
  constexpr size_t mostTitleLines = 100;
  while (!text.empty() && ++record.line <= mostTitleLines) {
    std::string_view rest;
    for (const char separator : {',', ';', '\t', '|'}) {
      rest = text;
      Fields fields = takeRow(rest, separator);
      if (auto positions = findColumns(fields, columns)) {
        record.separator = separator;
        text = rest;
        return {std::move(*positions), std::move(fields)};
      }
    }
    text = rest;
  }
  throw Error("found no header with the columns {} (the text must be UTF-8)", fmt::join(columns, ", "));
}

}  // namespace

std::optional<double> CsvRecord::amount(size_t column) const {
  std::string field = fields.at(column);
  if (separator != ',') std::ranges::replace(field, ',', '.');
  const auto number = parseNumber<double>(field);
  return number && std::isfinite(*number) && *number >= 0 ? number : std::nullopt;
}

bool hasCsvHeader(std::string_view text, const Fields& columns) try {
  CsvRecord record;
  takeHeader(text, columns, record);
  return true;
} catch (const Error&) {
  return false;
}

void readCsv(std::string_view text, const Fields& columns,
             const std::function<void(const CsvRecord&)>& onRecord) {
  CsvRecord record;
  const Header header = takeHeader(text, columns, record);
  const auto isEmpty = [](const std::string& field) { return field.empty(); };
  while (!text.empty()) {
    ++record.line;
    Fields fields = takeRow(text, record.separator);
    if (std::ranges::all_of(fields, isEmpty) || fields == header.fields) continue;
    while (fields.back().empty()) fields.pop_back();
    if (fields.size() > header.fields.size()) {
      throw Error("line {} has {} fields, but the header has {}", record.line, fields.size(),
                  header.fields.size());
    }
    fields.resize(header.fields.size());
    record.fields.clear();
    for (const size_t position : header.positions) record.fields.push_back(std::move(fields[position]));
    onRecord(record);
  }
}

}  // namespace packscope
