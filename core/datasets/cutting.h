#pragma once

#include "core/items/box.h"

namespace packscope {

// How items become messages. By default each is one.
struct Cutting {
  Dimensions chunkShape{};       // For arrays. It applies to their last dimensions.
  uint64_t linesPerMessage = 0;  // For untyped bytes.
  bool rewritesPages = false;  // For Parquet: the library's default pages and encodings, not the file's own.

  bool isWhole() const { return *this == Cutting(); }
  std::string text() const;  // "17x16x16", "lines", "100 lines", "default pages", or empty.

  auto operator<=>(const Cutting&) const = default;
};

// Whether `text` is meant as a chunk's shape and not as its size.
bool looksLikeShape(std::string_view text);

// Reads Cutting::text, "whole" or "uncut". Throws a UsageError.
Cutting parseCutting(std::string_view text);

}  // namespace packscope
