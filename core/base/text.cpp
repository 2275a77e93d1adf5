#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <numeric>

#include <utility>
#include "core/base/units.h"

#include "core/base/error.h"

namespace packscope {
namespace {

size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    size_t diagonal = costs[0]++;
    for (size_t i = 1; i <= to.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = costs[i];
      costs[i] = std::min({replaced, costs[i] + 1, costs[i - 1] + 1});
    }
  }
  return costs.back();
}

// Of the character that `bytes` start with; 0 if they start with none.
size_t utf8Length(std::string_view bytes) {
  const int ones = std::countl_one(static_cast<uint8_t>(bytes[0]));
  if (ones == 0) return 1;
  if (ones == 1 || ones > 4 || std::ssize(bytes) < ones) return 0;
  char32_t point = bytes[0] & (0x7F >> ones);
  for (const char byte : bytes.substr(1, ones - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    point = point << 6 | (byte & 0x3F);
  }
  const bool isShortest = point >= std::array<char32_t, 3>{0x80, 0x800, 0x10000}[ones - 2];
  return isShortest && point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF) ? ones : 0;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string replaced(std::string_view text, Replacements replacements) {
  std::string result;
  while (!text.empty()) {
    const auto* match =
        std::ranges::find_if(replacements, [&](const auto& pair) { return text.starts_with(pair.first); });
    result += match == replacements.end() ? text.substr(0, 1) : match->second;
    text.remove_prefix(match == replacements.end() ? 1 : match->first.size());
  }
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (true) {
    const size_t end = text.find(separator);
    parts.emplace_back(trimmed(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string nearestWord(std::string_view word, const std::vector<std::string>& candidates) {
  const auto nearest = std::ranges::min_element(
      candidates, {}, [word](const std::string& candidate) { return editDistance(word, candidate); });
  return nearest == candidates.end() ? std::string() : *nearest;
}

std::string validUtf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const size_t length = utf8Length(bytes);
    if (length == 0) text += fmt::format("\\x{:02X}", static_cast<uint8_t>(bytes[0]));
    text += bytes.substr(0, length);
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return text;
}

std::string printable(std::string_view bytes) {
  std::string text = validUtf8(bytes);
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
  return text;
}

std::vector<std::string> shellWords(std::string_view text) {
  std::vector<std::string> words;
  bool isInWord = false;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (!quote && std::isspace(static_cast<unsigned char>(letter))) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    if (quote ? letter == quote : letter == '\'' || letter == '"') {
      quote = quote ? '\0' : letter;
      continue;
    }
    const bool escapes = letter == '\\' && i + 1 < text.size() &&
                         (!quote || (quote == '"' && (text[i + 1] == '"' || text[i + 1] == '\\')));
    words.back() += escapes ? text[++i] : letter;
  }
  if (quote) throw UsageError("a {} is not closed", quote);
  return words;
}

std::string rangesText(const std::vector<unsigned>& numbers) {
  std::string text;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += fmt::format("{}{}", first ? "," : "", numbers[first]);
    if (last > first) text += fmt::format("-{}", numbers[last]);
  }
  return text;
}

std::string shellWord(std::string_view text) {
  const auto isPlain = [](unsigned char letter) {
    return (letter < 0x80 && std::isalnum(letter)) ||
           std::string_view("+,-./:=_").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, isPlain)) return std::string(text);
  const bool isText = validUtf8(text) == text;  // The clipboard carries nothing else.
  std::string word = "'";
  for (const char letter : text) {
    if (const auto byte = static_cast<uint8_t>(letter); !isText && byte >= 0x80) {
      word += fmt::format(R"x('"$(printf '\{:o}')"')x", byte);
    } else {
      word += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
  }
  return word + '\'';
}

std::string counted(size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", formatCount(count), count == 1 ? one : many);
}

std::string firstFew(std::vector<std::string> items, std::string_view separator, size_t most) {
  if (const size_t count = items.size(); count > most) {
    items.resize(most);
    items.back() = fmt::format("and {} more", formatCount(count - most + 1));
  }
  return fmt::format("{}", fmt::join(items, separator));
}

}  // namespace packscope
