#include "core/base/table_markup.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"

namespace packscope {
namespace {

std::string line(const std::vector<Cell>& cells, std::string_view separator, Replacements replacements) {
  std::vector<std::string> fields(cells.size());
  std::ranges::transform(cells, fields.begin(),
                         [&](const Cell& cell) { return replaced(printable(cell.text), replacements); });
  return fmt::format("{}", fmt::join(fields, separator));
}

bool holdsText(const Table& table, size_t column) {
  return std::ranges::any_of(table.rows, [column](const auto& row) { return row[column].isText; });
}

}  // namespace

std::string toMarkdown(const Table& table, const std::string& caption) {
  const Replacements special{{"\\", "\\\\"}, {"|", "\\|"}, {"*", "\\*"}, {"_", "\\_"}, {"`", "\\`"},
                             {"[", "\\["},   {"<", "\\<"}, {"&", "\\&"}, {"~", "\\~"}};
  std::string text = "| " + line({table.columns.begin(), table.columns.end()}, " | ", special) + " |\n|";
  for (size_t i = 0; i < table.columns.size(); ++i) text += holdsText(table, i) ? "---|" : "--:|";
  for (const auto& row : table.rows) text += "\n| " + line(row, " | ", special) + " |";
  return text + (caption.empty() ? "\n" : "\n\n" + replaced(printable(caption), special) + '\n');
}

std::string toLatex(const Table& table, const std::string& caption) {
  const Replacements special{{"\\", "\\textbackslash{}"},
                             {"&", "\\&"},
                             {"%", "\\%"},
                             {"$", "\\$"},
                             {"#", "\\#"},
                             {"_", "\\_"},
                             {"{", "\\{"},
                             {"}", "\\}"},
                             {"~", "\\textasciitilde{}"},
                             {"^", "\\textasciicircum{}"},
                             {"<", "\\textless{}"},
                             {">", "\\textgreater{}"},
                             {"|", "\\textbar{}"},
                             {"[", "{[}"},
                             {"*", "{*}"},
                             {"±", "$\\pm$"},
                             {"×", "$\\times$"},
                             {"→", "$\\rightarrow$"},
                             {"µ", "$\\mu$"}};
  std::string text = (caption.empty() ? "" : "% " + printable(caption) + '\n') + "\\begin{tabular}{";
  for (size_t i = 0; i < table.columns.size(); ++i) text += holdsText(table, i) ? 'l' : 'r';
  text += "}\n\\toprule\n" + line({table.columns.begin(), table.columns.end()}, " & ", special) +
          " \\\\\n\\midrule\n";
  for (const auto& row : table.rows) text += line(row, " & ", special) + " \\\\\n";
  return text + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace packscope
