#pragma once

#include "ui/views/view.h"

// What the views of error bounds share.
namespace packscope {

std::vector<RowKey> lossyRows(const ViewInput& input);
bool canBeLossy(const ViewInput& input, const StoredRun* saved);
// Empty if rows are still to come.
QString whyNothingLossy(const ErrorSweep& sweep, const ViewInput& input);

struct LossyChoice {
  LossyChoice(const ErrorSweep& sweep, const ViewInput& input);

  std::optional<ErrorSweep::Gain> gain;  // Within the bound that is asked for, or else the selected one.
  std::optional<Result> row;             // The user's, or else the smallest.
};

}  // namespace packscope
