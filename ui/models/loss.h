#pragma once

#include "core/results/row_key.h"

namespace packscope {

// What the user allows to be lost. Without a bound, that is nothing.
struct Loss {
  std::vector<ErrorBound> bounds{};  // The headlines are about the first.
  bool rounds = false;               // round+ goes before the codecs that take no bound themselves.

  // `keys` with their lossy rows.
  std::vector<RowKey> addTo(const std::vector<RowKey>& keys) const;
  bool operator==(const Loss&) const = default;
};

// As people type them: "0.1%, 1e-3", "±1 % 0.5", "0.1%, pr=1e-8" or "none". Throws a UsageError that names a
// bad one.
std::vector<ErrorBound> parseBounds(const std::string& text);
std::string textOf(const std::vector<ErrorBound>& bounds);

}  // namespace packscope
