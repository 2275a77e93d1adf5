#include "core/codecs/filter.h"

#include <algorithm>
#include <array>

#include "codecs/filters/filters.h"
#include "core/base/text.h"
#include "core/items/element_type.h"

namespace packscope {

size_t Filter::widthFor(const Shape& shape) const {
  if (!followsType || shape.element == PACKSCOPE_UNTYPED) return width;
  const size_t element = bytesOf(static_cast<packscope_element>(shape.element));
  const size_t pixel = element * shape.channels;
  return forward == filters::delta && pixel > 0 && pixel <= 8 ? pixel : element;
}

std::span<const Filter> allFilters() {
  using namespace filters;
  static constexpr std::array<Filter, 18> all{{
      {"shuffle", 1, shuffle, unshuffle, true},
      {"shuffle2", 2, shuffle, unshuffle},
      {"shuffle4", 4, shuffle, unshuffle},
      {"shuffle8", 8, shuffle, unshuffle},
      {"bitshuffle", 4, bitshuffle, unbitshuffle, true},
      {"bitshuffle1", 1, bitshuffle, unbitshuffle},
      {"bitshuffle2", 2, bitshuffle, unbitshuffle},
      {"bitshuffle4", 4, bitshuffle, unbitshuffle},
      {"bitshuffle8", 8, bitshuffle, unbitshuffle},
      {"delta", 1, delta, undelta, true},
      {"delta1", 1, delta, undelta},
      {"delta2", 2, delta, undelta},
      {"delta3", 3, delta, undelta},
      {"delta4", 4, delta, undelta},
      {"delta5", 5, delta, undelta},
      {"delta6", 6, delta, undelta},
      {"delta7", 7, delta, undelta},
      {"delta8", 8, delta, undelta},
  }};
  return all;
}

std::optional<Filter> findFilter(std::string_view name) {
  const auto found = std::ranges::find(allFilters(), name, &Filter::name);
  if (found != allFilters().end()) return *found;
  using namespace filters;
  for (Filter filter : {Filter{"shuffle", 0, shuffleRecords, unshuffleRecords},
                        Filter{"bytedelta", 0, bytedelta, unbytedelta}}) {
    if (!name.starts_with(filter.name)) continue;
    const std::string_view digits = name.substr(filter.name.size());
    filter.width = parseNumber<size_t>(digits).value_or(0);
    if (filter.width >= 2 && filter.width <= widestRecord && digits[0] != '0') return filter;
  }
  return std::nullopt;
}

}  // namespace packscope
