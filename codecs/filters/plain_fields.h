// The part of findStretches that cuts a record into its fields. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/filters/plain_numbers.h"

namespace packscope::filters {

struct PlainField {
  PlainNumbers numbers{};
  uint32_t cost = 0;  // Of its difference from the record before, as DifferenceCost counts.

  bool operator==(const PlainField&) const = default;
};

struct PlainFields {
  size_t offset = 0;  // Of the first field.
  std::vector<PlainField> fields;
  uint32_t cost = 0;
  // The same, if all were the integers that suit them best.
  RatedNumbers alike;
};

// `bytes` has at least four records.
PlainFields findFields(std::span<const uint8_t> bytes, size_t recordBytes);

}  // namespace packscope::filters
