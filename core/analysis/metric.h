#pragma once

#include <span>

#include "core/analysis/result.h"

namespace packscope {

enum class Metric { Ratio, CompressSpeed, DecompressSpeed, RoundTripSpeed, Memory, LinkTime };

struct MetricInfo {
  Metric metric;
  std::string_view name;    // On the command line.
  std::string_view column;  // In CSV; the command line takes it too.
  std::string_view title;
  std::string_view unit;
  bool higherIsBetter;
  bool usuallyLogarithmic;
};

std::span<const MetricInfo> metrics();
const MetricInfo& infoOf(Metric metric);

// Throws a UsageError that lists the names.
Metric parseMetric(std::string_view name);
std::string metricNames();

// In the metric's unit. A result that was not measured has none.
std::optional<Estimate> valueOf(const Result& result, Metric metric);

// "1,234 MB/s ± 0.4%"
std::string describeValue(const Result& result, Metric metric);

}  // namespace packscope
