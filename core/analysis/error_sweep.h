#pragma once

#include "core/analysis/result.h"

// What it gains to let the values of one dataset move.
namespace packscope {

// `given`, and powers of ten of the range or, if the first is absolute, about that one.
std::vector<ErrorBound> ladderWith(std::vector<ErrorBound> given);

// As byConditions, with the results of every bound beside their lossless ones.
std::vector<std::vector<Result>> acrossBounds(const std::vector<Result>& results);

// The ways to say how lossy a result is.
enum class ErrorMeasure { Bound, Largest, Psnr };

// A bound's and the largest error's are in percent of the range if the bound is. None where nothing moved.
std::optional<double> errorOf(const Result& lossy, ErrorMeasure measure);

struct ErrorSweep {
  // One configuration's measured lossy results, from the tightest bound to the loosest.
  using Series = std::vector<Result>;

  // Results under other conditions than the first lossy one, its bound apart, are left out.
  explicit ErrorSweep(const std::vector<Result>& results);

  struct Gain {
    Result smallest;
    std::optional<Result> lossless;
    std::optional<Result> withoutOurs;
  };
  std::optional<Gain> gainWithin(const ErrorBound& bound) const;
  // The measured bound in the middle of the others. Lossless if there is none.
  ErrorBound middleBound() const;

  std::vector<Result> lossy;  // Measured or not.
  std::vector<Series> series;
  std::optional<Result> lossless;  // The smallest.
};

}  // namespace packscope
