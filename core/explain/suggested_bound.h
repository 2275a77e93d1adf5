#pragma once

#include <map>
#include <stop_token>

#include "core/explain/measured_array.h"
#include "core/results/error_bound.h"

namespace packscope {

// A bound that keeps the bits of an array that carry information. Those bits are a relative precision, so
// they are taken at a small magnitude: nine in ten of the values other than zero keep at least as many.
struct SuggestedBound {
  enum class Doubt { None, FewValues, NoStructure, NoNoise };

  SuggestedBound() = default;
  explicit SuggestedBound(const MeasuredArray& array);

  Doubt doubt = Doubt::FewValues;  // With one, nothing is suggested.
  int keptBits = 0;                // Of the mantissa.
  double bound = 0;                // In the item's unit, with three digits.
  bool isFromSample = false;
};

// For the largest arrays of a dataset. Rules for more would not fit on a command line.
struct SuggestedBounds {
  static constexpr size_t mostArrays = 500;

  // Throws an Error after a stop.
  SuggestedBounds(const DatasetPtr& dataset, const std::stop_token& stop);

  std::map<size_t, SuggestedBound> ofItem;
  ErrorBound all;  // It keeps every other item exact, and is empty if nothing is suggested.
};

}  // namespace packscope
