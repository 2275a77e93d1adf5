#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace packscope {

// How far a float may move. The empty one is lossless, and sorts first.
struct ErrorBound {
  bool isPercent = false;  // Of the finite range of the value's item.
  double amount = 0;

  // "0.01", "1e-3" or "0.1%". Throws UsageError.
  static ErrorBound parse(std::string_view text);
  std::string text() const;  // Empty if it is lossless.

  explicit operator bool() const { return amount > 0; }
  // In the data's unit. The range of doubles can be more than a double holds.
  double forRange(long double range) const;

  auto operator<=>(const ErrorBound&) const = default;
};

// How far the floats of a lossy row moved. Shares are of each item's own range, so items in different units
// weigh alike. An item without a range counts only for `maxError`.
struct Distortion {
  double maxError = 0;
  double maxShare = 0;
  double squaredShares = 0;  // Their sum.
  uint64_t values = 0;

  void add(const Distortion& other);
  // Infinite if nothing moved.
  std::optional<double> psnrDb() const;
};

}  // namespace packscope
