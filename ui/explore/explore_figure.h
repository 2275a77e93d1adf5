#pragma once

#include <QSet>

#include "core/analysis/shortlist.h"
#include "core/runs/run.h"
#include "ui/parts/result_plot.h"

namespace packscope {

struct ExploreOptions {
  AxisChoice x{Metric::CompressSpeed};
  AxisChoice y{Metric::Ratio};
  bool bothSpeeds = false;
  bool total = false;
  QSet<QString> hiddenCodecs{};
  Route route{};
  bool frontierOnly = false;
  Shortlist shortlist{};
  std::optional<std::string> baseline{};  // Only the pairs with it count; by default, those that the run has.

  std::vector<AxisChoice> xAxes() const;
  Shortlist fullShortlist() const;
};

// The run's results or their totals, before and after the shortlist.
std::vector<Result> allResults(const Run& run, const ExploreOptions& options);
std::vector<Result> narrowed(const std::vector<Result>& all, const ExploreOptions& options);

// The scatter charts of `results`. A point's id is its result's key.
Figure exploreFigure(const Run& run, const std::vector<Result>& results, const ExploreOptions& options,
                     const Theme& theme);

}  // namespace packscope
