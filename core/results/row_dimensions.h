#pragma once

#include <span>

#include "core/base/json_fields.h"
#include "core/base/table.h"
#include "core/results/row_key.h"

namespace packscope {

// One thing that tells rows of the same dataset and spec apart. The order of keys, saved runs, tables, titles
// and tooltips all follow from its entry.
struct RowDimension {
  enum class Named { WhereItVaries, WhereItIsSet, WithTheSpec };

  const char* column;  // In CSV.
  const char* heading;
  const char* meaning;
  Named named;
  std::partial_ordering (*compare)(const RowKey& one, const RowKey& other);

  void (*store)(JsonFields& fields, RowKey& key);
  Cell (*exact)(const RowKey& key);
  std::string (*text)(const RowKey& key);    // Below its heading: "4".
  std::string (*phrase)(const RowKey& key);  // In a title: "4 threads".
  double (*position)(const RowKey& key);     // To sort by.

  bool isSetIn(const RowKey& key) const { return std::is_neq(compare(key, {})); }
  bool needsColumnFor(const auto& keys) const {
    return named != Named::WithTheSpec && std::ranges::any_of(keys, [&](const RowKey& key) {
             return named == Named::WhereItIsSet ? isSetIn(key) : std::is_neq(compare(key, keys[0]));
           });
  }
};

std::span<const RowDimension> rowDimensions();
const RowDimension& rowDimension(std::string_view column);

}  // namespace packscope
