#pragma once

#include "core/analysis/metric.h"

namespace packscope {

// A result has to be at least this good: as fast, or as small in memory.
struct Requirement {
  Metric metric;
  double value;  // In the metric's unit.

  // The factor by which a result misses it: at most 1 if it meets it, and infinite if it lacks the figure.
  double shortfallOf(const Result& result) const;
  bool operator==(const Requirement&) const = default;
};

// "decompress>=1GB/s", "ratio>=1.5", "memory<=10MB", "link-time<=50ms". Throws UsageError.
Requirement parseRequirement(std::string_view text);

// Narrows many results down, within each dataset and chunk size.
struct Shortlist {
  std::vector<Requirement> requirements{};
  std::vector<std::pair<Metric, Metric>> frontiers{};  // If there are any, a result has to be on one.
  size_t top = 0;                                      // 0 for all.
  Metric by = Metric::Ratio;

  bool isActive() const { return !requirements.empty() || !frontiers.empty() || top > 0; }

  // The indices of the results that stay; with `top`, best first. memcpy stays as the limit.
  std::vector<size_t> apply(const std::vector<Result>& results) const;
  bool operator==(const Shortlist&) const = default;
};

}  // namespace packscope
