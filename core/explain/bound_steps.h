#pragma once

#include "core/results/error_bound.h"

namespace packscope {

// To so many significant digits, as the double that those digits spell.
double rounded(double amount, int digits);
double roundedUp(double amount, int digits);

// An absolute one, whose pattern a command line and the window take as one word.
ErrorBound::Rule ruleFor(const Item& item, double amount);

// The bounds that a slider goes through for one item: from 0.00001% of its range to 10%, twenty to a power of
// ten. Only the part of the given bound that holds for the item changes, and it stays absolute if it is.
class BoundSteps {
 public:
  static constexpr int last = 120;

  BoundSteps(ErrorBound given, const DatasetItem& item);

  ErrorBound at(int step) const;
  int nearest() const { return nearest_; }  // To the given bound.

 private:
  ErrorBound given_;
  std::optional<size_t> rule_;
  int firstStep_ = 0;  // From an amount of 1.
  int nearest_ = 0;
};

}  // namespace packscope
