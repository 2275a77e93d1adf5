#include "core/codecs/filter.h"

#include <array>

#include "codecs/filters/filters.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {

std::span<const Filter> allFilters() {
  using namespace filters;
  static constexpr std::array<Filter, 12> all{{
      {"shuffle2", 2, shuffle, unshuffle},
      {"shuffle4", 4, shuffle, unshuffle},
      {"shuffle8", 8, shuffle, unshuffle},
      {"bitshuffle", 4,
       [](size_t /*width*/, const uint8_t* input, size_t size, uint8_t* output) {
         bitshuffle(input, size, output);
       },
       [](size_t /*width*/, const uint8_t* input, size_t size, uint8_t* output) {
         unbitshuffle(input, size, output);
       }},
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

const Filter& findFilter(std::string_view name) {
  std::vector<std::string> names;
  for (const Filter& filter : allFilters()) {
    if (filter.name == name) return filter;
    names.emplace_back(filter.name);
  }
  throw UsageError(
      "unknown filter '{}'; did you mean '{}'? The filters are shuffle2, 4 and 8, bitshuffle, and delta1 to "
      "8",
      name, nearestWord(name, names));
}

}  // namespace packscope
