#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace packscope {

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);

// In one pass, so that a replacement is never replaced.
using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;
std::string replaced(std::string_view text, Replacements replacements);

// Trimmed parts, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

// The candidate that the fewest edits turn `word` into.
std::string nearestWord(std::string_view word, const std::vector<std::string>& candidates);

// "1 copy", "2,048 copies".
std::string counted(size_t count, std::string_view one, std::string_view many);

// File names need not be UTF-8. Each byte that is not is spelt out, as in "caf\xE9".
std::string validUtf8(std::string_view bytes);

// The same, and control characters, which a terminal would obey, become '?'.
std::string printable(std::string_view bytes);

// As one word of a shell's command line, in quotes where it needs them.
std::string shellWord(std::string_view text);

// The words that a shell would make of it, with quotes and backslashes but no expansion. Throws a UsageError.
std::vector<std::string> shellWords(std::string_view text);

// Ascending numbers, with runs of them as in "1-4,7".
std::string rangesText(const std::vector<unsigned>& numbers);

// The whole of `text` as a number, in any locale.
template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

// A list that ends in "and 7 more" where it is too long.
std::string firstFew(std::vector<std::string> items, std::string_view separator, size_t most = 12);

}  // namespace packscope
