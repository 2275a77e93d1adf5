#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace packscope {

struct CsvRecord {
  size_t line = 0;
  std::vector<std::string> fields;  // In the order of the columns asked for.
  char separator = ',';

  // A finite number of at least 0. Beside another separator, a spreadsheet may write a decimal comma.
  std::optional<double> amount(size_t column) const;
};

// Reads CSV as people save it: with commas, semicolons or tabs, any line end, empty rows, titles
// above the header, and columns in any order and letter case. Throws Error if no header names all
// of `columns`, which are in lower case.
void readCsv(std::string_view text, const std::vector<std::string>& columns,
             const std::function<void(const CsvRecord&)>& onRecord);

// Whether readCsv would find its header.
bool hasCsvHeader(std::string_view text, const std::vector<std::string>& columns);

}  // namespace packscope
