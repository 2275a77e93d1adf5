#pragma once

#include <array>
#include <span>

#include "core/analysis/result.h"

namespace packscope {

enum class Metric { Ratio, CompressSpeed, DecompressSpeed, RoundTripSpeed, Memory, LinkTime };

// A figure of a result. From its line in one table come its CSV column, its place in the tables for people,
// its axis, its rules and its comparison.
struct MetricInfo {
  enum Kind { Factor, Speed, Bytes, Time };  // Speeds are in MB/s. Less is better of the last two.

  Metric metric;
  std::string_view name;    // On the command line.
  std::string_view column;  // In CSV; the command line takes it too.
  std::string_view title;
  std::string_view heading;  // Over a narrow column.
  Kind kind;
  std::optional<Estimate> (*exact)(const Result& measured);  // In the column's unit.

  bool higherIsBetter() const { return kind <= Speed; }
  bool usuallyLogarithmic() const { return kind != Factor; }
  std::string_view unit() const {
    return std::array{"", "MB/s", "MB", "ms"}[kind];
  }  // On an axis and in a rule.
};

std::span<const MetricInfo> metrics();
const MetricInfo& infoOf(Metric metric);

// Throws a UsageError that lists the names.
Metric parseMetric(std::string_view name);
std::string metricNames();

// In the unit of its column, and of its axis. A result that was not measured has neither.
std::optional<Estimate> exactValueOf(const Result& result, Metric metric);
std::optional<Estimate> valueOf(const Result& result, Metric metric);

// Whether measuring on would leave that figure much as it is.
bool isFinal(const Result& result, Metric metric);

// Beyond both intervals. One sample is never enough for that.
bool isSurelyBetter(const Estimate& a, const Estimate& b, Metric metric);

}  // namespace packscope
