#pragma once

#include "core/explain/error_tally.h"
#include "core/explain/restored_array.h"
#include "core/explain/spectrum.h"
#include "core/explain/suggested_bound.h"

namespace packscope {

// What a lossy row does to the measured values of one item. Missing values and outliers stay out of it.
struct ArrayEvidence {
  ArrayEvidence() = default;
  // Throws an Error after a stop.
  ArrayEvidence(const RestoredArray& restored, const std::stop_token& stop);

  const DatasetItem& item() const { return row.dataset->items[place.item]; }
  bool breaksBound() const { return errors.largest > errors.bound || lostValues > 0; }

  RowKey row{};
  ArrayPlace place{};
  bool isSample = false;
  double ratio = 0;  // As RestoredArray's.
  ErrorTally errors{};
  uint64_t lostValues = 0;  // They came back as missing, or had to stay exact and did not.
  Spectrum spectrum{};
  SuggestedBound suggested{};

  // Nearly every slice has an error at the bound. So each is judged by its RMS error as a share of its own
  // standard deviation, which is NaN if it is flat or empty.
  std::vector<double> sliceShares{};
  struct WorstSlice {
    uint64_t number;
    std::string position;
    double share;
  };
  std::optional<WorstSlice> worst{};  // None if nothing moved, or every slice is flat.
};

// Of each of those arrays. Throws an Error, after a stop too.
std::vector<ArrayEvidence> evidenceOf(const RowKey& row, std::span<const ArrayPlace> places,
                                      const std::stop_token& stop);

// For each value of `before`, that of `after` less it.
std::vector<double> errorsOf(std::span<const double> before, std::vector<double> after);

}  // namespace packscope
