#pragma once

#include "core/results/error_bound.h"

// An error means something only with its item and its unit.
namespace packscope {

// "0.032 K"
std::string amountText(double amount, const std::string& unit);
// "0.032 K in T". The item is named where there are several.
std::string errorText(double error, const ErrorPlace& place, const Dataset& dataset);

// "lossy within 0.1% of the range", and with the data also "(±0.032 K)".
std::string boundPhrase(const ErrorBound& bound);
std::string boundPhrase(const ErrorBound& bound, const Dataset& dataset);

// "Within 0.1%, T may move by 0.032 K. Coordinates stay exact: lat, lon."
std::string describeBound(const ErrorBound& bound, const Dataset& dataset);

// A sentence on the markers and outliers that were found, or empty.
std::string describeOutliers(std::span<const DatasetItem> items);

// Why the bound gives it no lossy row.
std::string whyNoLoss(const Dataset& dataset);

// The outliers, and the datasets that get no lossy row.
std::vector<std::string> warningsOn(const std::vector<ErrorBound>& bounds,
                                    const std::vector<DatasetPtr>& datasets);

}  // namespace packscope
