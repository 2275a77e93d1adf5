#pragma once

#include <array>

#include "core/analysis/metric.h"
#include "core/base/table.h"
#include "core/runs/run.h"

namespace packscope {

inline constexpr std::array comparedMetrics{Metric::Ratio, Metric::CompressSpeed, Metric::DecompressSpeed};

// One figure, in an earlier and a later run.
struct Change {
  enum class Kind { Same, WithinNoise, Better, Worse, Lost };

  Kind kind;
  double fraction = 0;  // Above 0 is better.
};

// One configuration on one dataset. `before` has figures.
struct Match {
  Result before;
  Result after;

  Change change(Metric metric) const;
  // "better", "within noise", or the status of a row that no longer works.
  std::string_view verdict(Metric metric) const;
};

// The dataset of the same name or, failing that, of the same bytes; or null.
DatasetPtr counterpartOf(const Dataset& old, const std::vector<DatasetPtr>& datasets);

// What changed from one run to another, in the rows that both have.
struct Comparison {
  Comparison(const Run& before, const Run& after);

  // The figures that fell beyond the noise and by more than `allowed`, or are gone.
  size_t countRegressions(double allowed) const;
  // "Of 60 figures, 3 are better, ..."
  std::string summary() const;
  Table table() const;

  std::vector<Match> matches;
  std::vector<std::string> warnings;
};

}  // namespace packscope
