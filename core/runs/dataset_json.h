#pragma once

#include <array>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/datasets/dataset.h"

namespace packscope {

// Everything about a dataset but its bytes.
Json toJson(const Dataset& dataset);
Dataset datasetFromJson(const Json& json);

// Long lists are saved as short arrays of whole numbers.
template <size_t Count>
std::array<uint64_t, Count> countsOf(const Json& json) {
  std::array<uint64_t, Count> counts{};
  for (size_t i = 0; i < Count; ++i) {
    if (!json.at(i).is_number_unsigned())
      throw Error("it is damaged: {} should be whole numbers", toText(json).substr(0, 60));
    counts.at(i) = json[i];
  }
  return counts;
}

}  // namespace packscope
