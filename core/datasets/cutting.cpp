#include "core/datasets/cutting.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {
namespace {

std::vector<std::string> sidesIn(std::string_view text) {
  return split(replaced(lowercase(text), {{"×", "x"}, {"*", "x"}}), 'x');
}

}  // namespace

std::string Cutting::text() const {
  if (rewritesPages) return "default pages";
  if (linesPerMessage == 0) return shapeText(chunkShape);
  return linesPerMessage == 1 ? "lines" : fmt::format("{} lines", linesPerMessage);
}

bool looksLikeShape(std::string_view text) { return sidesIn(text).size() > 1; }

Cutting parseCutting(std::string_view text) {
  const std::string word = lowercase(trimmed(text));
  if (word.empty() || word == "whole" || word == "uncut") return {};
  if (word == "default pages") return {.rewritesPages = true};
  const auto countIn = [&](std::string_view part) {
    const uint32_t count = parseNumber<uint32_t>(trimmed(part)).value_or(0);
    if (count == 0)
      throw UsageError("'{}' is neither a chunk's shape, such as 17x16x16, nor lines, such as '100 lines'",
                       text);
    return count;
  };
  if (word.ends_with("lines") || word.ends_with("line")) {
    const size_t unit = word.rfind("line");
    return {{}, unit == 0 ? 1 : countIn(word.substr(0, unit))};
  }
  Cutting cutting;
  for (const std::string& side : sidesIn(word)) cutting.chunkShape.push_back(countIn(side));
  if (cutting.chunkShape.size() > mostDimensions)
    throw UsageError("a chunk has at most {} dimensions", mostDimensions);
  return cutting;
}

}  // namespace packscope
