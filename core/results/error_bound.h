#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/datasets/dataset.h"

namespace packscope {

// How far floats may move. The empty one is lossless, and sorts first.
struct ErrorBound {
  bool isPercent = false;  // Of the range of the value's item.
  double amount = 0;

  // For the items that match, by their name or its last parts. The last that matches counts.
  struct Rule {
    std::string pattern;
    bool isPercent;
    double amount;

    bool matches(const std::string& name) const;
    auto operator<=>(const Rule&) const = default;
  };
  std::vector<Rule> rules{};

  // "0.01", "0.1%" or "0.1%,pr=1e-8,T*=0". Throws UsageError.
  static ErrorBound parse(std::string_view text);
  std::string text() const;  // Empty if it is lossless.
  explicit operator bool() const;

  // What is asked of the item, without rules. It is empty for all but floats, and for coordinates and flags
  // unless a rule has their very name.
  ErrorBound askedOf(const DatasetItem& item) const;
  // In the item's unit. 0 if it stays exact.
  double forItem(const DatasetItem& item) const { return askedOf(item).forRange(item.spread.range()); }
  double forRange(long double range) const;
  // Whether it asks anything of the dataset's items.
  bool reaches(const Dataset& dataset) const;
  // Throws a UsageError if a rule matches none, since a slip would leave an item to the wrong bound.
  void checkRules(std::span<const DatasetItem> items) const;
  void checkRules(const std::vector<DatasetPtr>& datasets) const;

  auto operator<=>(const ErrorBound&) const = default;
};

// How far the floats of a lossy row moved. Shares are of each item's own range, so items in different units
// weigh alike.
struct Distortion {
  double maxError = 0;
  double maxShare = 0;
  double squaredShares = 0;  // Their sum.
  uint64_t values = 0;
  uint64_t item = 0;  // That of `maxError`, among its dataset's.

  void add(const Distortion& other);
  // Infinite if nothing moved.
  std::optional<double> psnrDb() const;
};

// The item in which a lossy row moved a value furthest.
struct ErrorPlace {
  std::string item{};
  std::string unit{};
  double bound = 0;  // In that unit. 0 if it is not known.
};

}  // namespace packscope
