#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace packscope {

// The variance of values at each wavenumber along their rows, by Welch's method without overlap.
struct Spectrum {
  static constexpr double tolerance = 0.1;

  size_t length = 0;  // Of a segment. 0 if too few values lie side by side.
  // For 1 to length / 2 waves in a segment.
  std::vector<double> before{};
  std::vector<double> after{};
  std::vector<double> error{};

  // Up to so many in a segment, the variance at every wavenumber stays within the tolerance.
  size_t keptWaves() const;
  std::optional<double> shortestKeptWavelength() const;  // The same in values.
};

// Chooses the longest segments that hold half of the values, since none may have a NaN.
class SegmentLength {
 public:
  void take(std::span<const double> rows, size_t width);
  size_t chosen() const;

 private:
  std::vector<uint64_t> runsOfLength_;
};

class SpectrumMeter {
 public:
  explicit SpectrumMeter(size_t length);
  ~SpectrumMeter();

  // Rows of values, which are NaN where they are missing, and their errors.
  void take(std::span<const double> before, std::span<const double> errors, size_t width);
  Spectrum spectrum() const;

 private:
  class Transform;

  Spectrum sums_;
  uint64_t segments_ = 0;
  std::unique_ptr<Transform> ofValues_;
  std::unique_ptr<Transform> ofErrors_;
};

}  // namespace packscope
