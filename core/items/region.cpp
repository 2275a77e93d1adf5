#include "core/items/region.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/options.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

Region parseStretch(std::string_view text) {
  const std::vector<std::string> ends = split(text, ':');
  if (ends.size() != 2 || text.find(',') != text.npos)
    throw UsageError("'{}' is not a region; write a box as 0,2:5,10:40,: or bytes as 10MB:20MB", text);
  const auto sizeOr = [](std::string_view end, uint64_t otherwise) {
    return trimmed(end).empty() ? otherwise : parseSize(end);
  };
  const Region region = Region::ofBytes(sizeOr(ends[0], 0), sizeOr(ends[1], Region::theEnd));
  if (region.endByte <= region.startByte)
    throw UsageError("the region {} is empty, since it does not end after its start", text);
  return region;
}

Region::Side parseSide(std::string_view text) {
  const auto numberIn = [](std::string_view word) -> std::optional<int64_t> {
    if (trimmed(word).empty()) return std::nullopt;
    if (const auto number = parseNumber<int64_t>(trimmed(word)); number && *number != INT64_MIN)
      return number;
    throw UsageError("'{}' is not an index; bytes need a unit, as in 10MB:20MB", trimmed(word));
  };
  if (trimmed(text).empty()) throw UsageError("a side of the region is missing; write : for all of it");
  const std::vector<std::string> ends = split(text, ':');
  if (ends.size() > 2) throw UsageError("'{}' has a step, which a region cannot have", trimmed(text));
  if (ends.size() == 1) return {numberIn(text), {}, true};
  const Region::Side side{numberIn(ends[0]), numberIn(ends[1])};
  if (const int64_t start = side.start.value_or(0);
      side.stop && (start < 0) == (*side.stop < 0) && *side.stop <= start)
    throw UsageError("the side {} is empty, since it does not end after its start", trimmed(text));
  return side;
}

}  // namespace

Region Region::ofBox(const Box& box) {
  Region region;
  for (size_t i = 0; i < box.start.size(); ++i) {
    const auto start = static_cast<int64_t>(box.start[i]);
    region.sides.push_back(box.size[i] == 1 ? Side{start, {}, true}
                                            : Side{start, start + static_cast<int64_t>(box.size[i])});
  }
  region.leadingSides = region.sides.size();
  return region;
}

Region Region::parse(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (std::ranges::any_of(text, [](unsigned char letter) { return std::isalpha(letter); }))
    return parseStretch(text);
  Region region;
  bool hasDots = false;
  for (const std::string& side : split(text, ',')) {
    if (trimmed(side) != "...") {
      region.sides.push_back(parseSide(side));
      region.leadingSides += !hasDots;
    } else if (std::exchange(hasDots, true)) {
      throw UsageError("the region {} has more than one ...", text);
    }
  }
  return region;
}

std::string Region::text() const {
  if (!isBox()) {
    const auto spell = [](uint64_t bytes) {
      const std::string brief = bytes ? spellSize(bytes) : "0B";
      return parseSize(brief) == bytes ? brief : fmt::format("{}B", bytes);
    };
    return spell(startByte) + ':' + (endByte == theEnd ? "" : spell(endByte));
  }
  const auto spell = [](std::optional<int64_t> end) { return end ? std::to_string(*end) : ""; };
  std::vector<std::string> words;
  for (const Side& side : sides) {
    if (words.size() == leadingSides) words.emplace_back("...");
    words.push_back(spell(side.start) + (side.isIndex ? "" : ':' + spell(side.stop)));
  }
  return fmt::format("{}", fmt::join(words, ","));
}

std::optional<Box> Region::boxIn(const Dimensions& dimensions) const {
  if (dimensions.size() < sides.size()) return std::nullopt;
  Box box = Box::whole(dimensions);
  for (size_t i = 0; i < sides.size(); ++i) {
    const size_t at = i < leadingSides ? i : dimensions.size() - sides.size() + i;
    const uint64_t length = dimensions[at];
    const auto placeOf = [length](int64_t index) {
      return index < 0 ? length - std::min<uint64_t>(-index, length) : std::min<uint64_t>(index, length);
    };
    const int64_t first = sides[i].start.value_or(0);
    const uint64_t start = placeOf(first);
    const uint64_t stop = sides[i].isIndex ? std::min(start + 1, length)
                          : sides[i].stop  ? placeOf(*sides[i].stop)
                                           : length;
    if (stop <= start || (sides[i].isIndex && first < 0 && static_cast<uint64_t>(-first) > length))
      return std::nullopt;
    box.start[at] = start;
    box.size[at] = stop - start;
  }
  return box;
}

}  // namespace packscope
