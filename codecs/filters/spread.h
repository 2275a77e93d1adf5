// Tells an array's values from its markers and outliers. SPDX-License-Identifier: MIT
#pragma once

#include <packscope/codec.h>

#include <cmath>
#include <map>
#include <span>
#include <vector>

namespace packscope::filters {

// Where the values of an array lie, without those that are missing or stand far from the rest.
struct Spread {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  packscope_limits limits{HUGE_VAL, -HUGE_VAL, 0, {}};
  uint64_t outliers = 0;  // What stands far from the rest, though nothing declares it missing.
  double outlier = 0;     // The most frequent of those.

  // That of doubles can be more than a double holds.
  long double range() const { return least < most ? static_cast<long double>(most) - least : 0; }
};

// Every bound that Packscope applies goes by this.
class SpreadFinder {
 public:
  // `element` is a float. The rest is what the data's file declares.
  explicit SpreadFinder(uint32_t element, std::vector<double> missing = {}, double lowestValid = -HUGE_VAL,
                        double highestValid = HUGE_VAL);

  // Any part of the array that starts with a whole element.
  void take(std::span<const uint8_t> bytes);
  Spread spread() const;

  // The values that lie about as far from the centre, and on the same side of it.
  struct Bin {
    double least;
    double most;
    uint64_t count = 0;
    uint64_t hashes = 0;  // A bit for each value, to tell a few markers from many values.
    bool mayHaveUsualMarker = false;
  };

 private:
  bool isValue(double value) const;
  size_t placeOf(double value) const;

  uint32_t element_;
  std::vector<double> missing_;
  double lowestValid_;
  double highestValid_;
  double centre_ = 0;
  std::vector<uint32_t> numbers_;  // Of each distance's bin, from 1.
  std::vector<Bin> bins_;
  std::map<double, uint64_t> usualMarkers_;  // How often each was met.
};

}  // namespace packscope::filters
