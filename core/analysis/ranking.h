#pragma once

#include "core/analysis/metric.h"

namespace packscope {

// The best on a metric, then those that tie with it. memcpy does not compete.
struct Leaders {
  Leaders(const std::vector<Result>& results, Metric metric);

  Metric metric;
  std::vector<Result> all;
  std::optional<Result> withoutOurs;  // The best of the others, if the first needs our code.
  bool isEarly = false;               // The first has one sample, which wins nothing on speed.
  bool isSettled =
      false;  // No rival is still to come and, where time counts, the first is no longer provisional.
};

// The smallest of some results against their data as it is stored now, or raw if it is in no file.
struct Saving {
  Result smallest;
  std::optional<Result> withoutOurs{};

  double bytesNow() const {
    return static_cast<double>(smallest.storedBytes.value_or(smallest.originalBytes) +
                               smallest.containerBytes);
  }
  double bytesThen() const {
    const uint64_t dictionary = smallest.spec.steps.dictionaryBytes ? smallest.setup.bytes : 0;
    return static_cast<double>(smallest.compressedBytes + dictionary + smallest.containerBytes);
  }
  double share() const { return 1 - bytesThen() / bytesNow(); }
  // Less would not pay for writing the files again.
  static constexpr double worthRewriting = 0.05;
  bool isWorthIt() const { return share() >= worthRewriting; }
};

// `results` are under the same conditions. Nothing for a trace, or until a codec is measured.
std::optional<Saving> savingOf(const std::vector<Result>& results);

// The smallest, the fastest of those that shrink the data, and the best on the link if they have times on it.
// `results` are under the same conditions.
std::vector<Leaders> leadersOf(const std::vector<Result>& results);

}  // namespace packscope
