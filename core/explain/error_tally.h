#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace packscope {

// How far values have moved: each error is a value as it came back, less the value as it was.
class ErrorTally {
 public:
  static constexpr size_t bins = 41;  // An odd number, so that one has zero in its middle.

  explicit ErrorTally(double itsBound = 0) : bound(itsBound) {}

  // What is NaN stays out.
  void take(std::span<const double> errors);
  void add(const ErrorTally& other);  // With the same bound.

  double bias() const;
  double rms() const;

  double bound;
  uint64_t values = 0;
  double largest = 0;
  std::array<uint64_t, bins>
      histogram{};  // Evenly from minus the bound to the bound. The ends take the rest.

 private:
  // In bounds, since the squares of doubles can be more or less than a double holds.
  double unit() const;
  double sum_ = 0;
  double squares_ = 0;
};

}  // namespace packscope
