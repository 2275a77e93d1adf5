#include "core/recipes/recipe_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/os/files.h"

namespace packscope {
namespace {

constexpr std::string_view blockIndent = "  ";

bool isAmong(std::string_view value, std::string_view choices) {
  return std::ranges::count(split(choices, '|'), value) > 0;
}

// What lies between `open` at the start of `text` and `close`. `text` moves on past them.
std::string_view takeBracketed(std::string_view& text, std::string_view open, std::string_view close) {
  const size_t end = text.find(close, open.size());
  if (end == text.npos) throw Error("{} has no {}", open, close);
  const std::string_view inside = text.substr(open.size(), end - open.size());
  text.remove_prefix(end + close.size());
  return inside;
}

}  // namespace

const std::string& RecipeValues::operator[](std::string_view name) const {
  static const std::string none;
  const auto found = values_.find(name);
  return found == values_.end() ? none : found->second.back();
}

std::vector<std::string> RecipeValues::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

bool RecipeValues::holds(std::string_view condition) const {
  if (condition.starts_with('!')) return !holds(condition.substr(1));
  const size_t sign = condition.find_first_of("=<>");
  const std::string& value = (*this)[condition.substr(0, sign)];
  if (sign == condition.npos) return !value.empty();
  bool lacksValue = false;
  const std::string other = fillLine(condition.substr(sign + 1), lacksValue);
  if (condition[sign] == '=') return isAmong(value, other);
  const auto left = parseNumber<int64_t>(value), right = parseNumber<int64_t>(other);
  if (!right) throw Error("'{}' does not compare with a number", condition);
  return left && (condition[sign] == '<' ? *left < *right : *left > *right);
}

bool RecipeValues::applies(std::string_view header, std::string_view target) const {
  const std::vector<std::string> words = split(takeBracketed(header, "[", "]"), ' ');
  if (words.empty() || (words[0] != "*" && !isAmong(target, words[0]))) return false;
  return std::all_of(words.begin() + 1, words.end(),
                     [&](const auto& word) { return word.empty() || holds(word); });
}

std::string RecipeValues::fillLine(std::string_view line, bool& lacksValue) const {
  const std::string newLine = '\n' + std::string(std::min(line.find_first_not_of(' '), line.size()), ' ');
  std::string filled;
  while (!line.empty()) {
    if (line.starts_with("{?")) {
      bool isLeftOut = false;
      const std::string part = fillLine(takeBracketed(line, "{?", "?}"), isLeftOut);
      if (!isLeftOut) filled += part;
    } else if (line.starts_with("{{") && !line.starts_with("{{{")) {
      const std::string& value = (*this)[takeBracketed(line, "{{", "}}")];
      lacksValue |= value.empty();
      filled += replaced(value, {{"\n", newLine}});
    } else {
      filled += line.front();
      line.remove_prefix(1);
    }
  }
  return filled;
}

std::string RecipeValues::fill(const std::vector<std::string>& lines) const {
  std::vector<std::string> kept;
  for (const std::string& line : lines) {
    bool lacksValue = false;
    std::string filled = fillLine(line, lacksValue);
    if (line.empty() || !trimmed(filled).empty()) kept.push_back(std::move(filled));
  }
  std::string text = fmt::format("{}", fmt::join(kept, "\n"));
  text.erase(text.find_last_not_of('\n') + 1);
  return text.erase(0, text.find_first_not_of('\n'));
}

void RecipeValues::read(const std::filesystem::path& file, std::string_view target) {
  std::vector<std::string> lines;
  std::istringstream text(readFile(file, MiB));
  for (std::string line; std::getline(text, line);)
    lines.push_back(line.erase(line.find_last_not_of(" \r") + 1));

  bool isInForce = true;
  for (size_t next = 0; next < lines.size();) {
    const std::string_view line = lines[next++];
    const size_t number = next;
    if (line.empty() || line.starts_with('#')) continue;
    try {
      if (line.starts_with('[')) {
        isInForce = applies(line, target);
        continue;
      }
      const size_t colon = line.find(':');
      if (colon == line.npos || line.find(' ') < colon)
        throw Error("this is neither [section] nor 'name: value'");
      std::vector<std::string> block{std::string(trimmed(line.substr(colon + 1)))};
      for (; next < lines.size() && (lines[next].empty() || lines[next].starts_with(blockIndent)); ++next)
        block.push_back(lines[next].erase(0, blockIndent.size()));
      if (isInForce) set(std::string(line.substr(0, colon)), fill(block));
    } catch (const Error& error) {
      throw Error("{}, line {}: {}", file.string(), number, error.what());
    }
  }
}

}  // namespace packscope
