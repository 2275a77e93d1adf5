#pragma once

#include <optional>

#include "core/items/box.h"

namespace packscope {

// A part of some items: a box of each array, or a stretch of all their bytes end to end. By default, all.
struct Region {
  static constexpr uint64_t theEnd = UINT64_MAX;

  // As in NumPy, a negative number counts from the end.
  struct Side {
    std::optional<int64_t> start{};
    std::optional<int64_t> stop{};
    bool isIndex = false;  // Just `start`.

    auto operator<=>(const Side&) const = default;
  };
  std::vector<Side> sides{};  // As in NumPy, so many of them go with an array's first dimensions,
  size_t leadingSides = 0;    // and the others, which follow a "...", with its last.

  uint64_t startByte = 0;
  uint64_t endByte = theEnd;

  static Region ofBox(const Box& box);  // In the dimensions that users see.
  static Region ofBytes(uint64_t start, uint64_t end) { return {{}, 0, start, end}; }
  // "0,2:5,10:40,:" or "10MB:20MB". Throws a UsageError.
  static Region parse(std::string_view text);
  std::string text() const;

  bool isAll() const { return *this == Region(); }
  bool isBox() const { return !sides.empty(); }
  // Cut to fit. Nothing if there are too few dimensions, or if it holds no element.
  std::optional<Box> boxIn(const Dimensions& dimensions) const;

  auto operator<=>(const Region&) const = default;
};

}  // namespace packscope
