#include "core/analysis/metric.h"

#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

using Value = std::optional<Estimate>;

Value speedOf(const Result& result, const Estimate& seconds) {
  return seconds.at(static_cast<double>(result.originalBytes) / bytesPerMB / seconds.median);
}

// In the order of Metric.
constexpr std::array<MetricInfo, 6> allMetrics{{
    {Metric::Ratio, "ratio", "ratio", "Ratio", "Ratio", MetricInfo::Factor,
     [](const Result& result) {
       return Value(Estimate{result.ratio(), 0, result.sizeInterval});
     }},
    {Metric::CompressSpeed, "compress", "compress_mb_s", "Compression speed", "Compress MB/s",
     MetricInfo::Speed, [](const Result& result) { return speedOf(result, result.compressSeconds); }},
    {Metric::DecompressSpeed, "decompress", "decompress_mb_s", "Decompression speed", "Decompress MB/s",
     MetricInfo::Speed, [](const Result& result) { return speedOf(result, result.decompressSeconds); }},
    {Metric::RoundTripSpeed, "round-trip", "round_trip_mb_s", "Round-trip speed", "Round trip MB/s",
     MetricInfo::Speed,
     [](const Result& result) { return speedOf(result, result.compressSeconds + result.decompressSeconds); }},
    {Metric::Memory, "memory", "peak_memory_bytes", "Peak memory", "Memory", MetricInfo::Bytes,
     [](const Result& result) {
       return result.peakMemoryBytes ? Value(Estimate{static_cast<double>(*result.peakMemoryBytes)})
                                     : Value();
     }},
    {Metric::LinkTime, "link-time", "seconds", "Time on the link", "On the link", MetricInfo::Time,
     [](const Result& result) { return result.onLink ? Value(result.onLink->seconds) : Value(); }},
}};

}  // namespace

std::span<const MetricInfo> metrics() { return allMetrics; }

const MetricInfo& infoOf(Metric metric) { return allMetrics.at(static_cast<size_t>(metric)); }

std::string metricNames() {
  std::string names;
  for (const MetricInfo& info : allMetrics)
    names += fmt::format("{}{}", names.empty() ? "" : ", ", info.name);
  return names;
}

Metric parseMetric(std::string_view name) {
  const std::string lower = lowercase(trimmed(name));
  if (lower == "compressed_bytes" || lower == "size") return Metric::Ratio;  // They rank alike.
  for (const MetricInfo& info : allMetrics) {
    if (lower == info.name || lower == info.column || lower == lowercase(info.title)) return info.metric;
  }
  throw UsageError("unknown metric '{}'; the metrics are {}", name, metricNames());
}

std::optional<Estimate> exactValueOf(const Result& result, Metric metric) {
  return result.measured() ? infoOf(metric).exact(result) : std::nullopt;
}

std::optional<Estimate> valueOf(const Result& result, Metric metric) {
  std::optional<Estimate> value = exactValueOf(result, metric);
  if (value && infoOf(metric).kind == MetricInfo::Time) value->median *= 1e3;
  // Memory is counted in pages, and a logarithmic axis has no place for 0.
  if (value && infoOf(metric).kind == MetricInfo::Bytes)
    value->median = std::max<double>(value->median, 4 * KiB) / bytesPerMB;
  return value;
}

bool isFinal(const Result& result, Metric metric) {
  return metric == Metric::Ratio || metric == Metric::Memory ? hasExactSize(result.status)
                                                             : result.status == Status::Ok;
}

bool isSurelyBetter(const Estimate& a, const Estimate& b, Metric metric) {
  return !a.isSingle && (infoOf(metric).higherIsBetter() ? isSurelyLess(b, a) : isSurelyLess(a, b));
}

}  // namespace packscope
