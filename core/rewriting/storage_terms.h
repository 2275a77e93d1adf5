#pragma once

#include <string_view>

namespace packscope {

constexpr double bytesPerTB = 1e12;

// How data is kept, and what that costs in the user's currency.
struct StorageTerms {
  double months = 12;
  double reads = 10;  // Of all the data, in those months.
  double pricePerTBMonth = 20;
  double pricePerCoreHour = 0.05;

  bool operator==(const StorageTerms&) const = default;
};

// These take a number as people type it, such as "$0.05" or "1,000", and throw UsageError.
double parseAmount(std::string_view text);
double parseMonths(std::string_view text);
double parseStoragePrice(std::string_view text);  // For a TB, unless it ends in another unit: "0.02/GB".

}  // namespace packscope
