#include "core/analysis/metric.h"

#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

constexpr std::array allMetrics{
    MetricInfo{Metric::Ratio, "ratio", "ratio", "Ratio", "", true, false},
    MetricInfo{Metric::CompressSpeed, "compress", "compress_mb_s", "Compression speed", "MB/s", true, true},
    MetricInfo{Metric::DecompressSpeed, "decompress", "decompress_mb_s", "Decompression speed", "MB/s", true,
               true},
    MetricInfo{Metric::RoundTripSpeed, "round-trip", "round_trip_mb_s", "Round-trip speed", "MB/s", true,
               true},
    MetricInfo{Metric::Memory, "memory", "peak_memory_bytes", "Peak memory", "MB", false, true},
    MetricInfo{Metric::LinkTime, "link-time", "seconds", "Time on the link", "ms", false, true},
};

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

std::optional<Estimate> valueOf(const Result& result, Metric metric) {
  if (!result.measured()) return std::nullopt;
  const auto speed = [&](const Estimate& seconds) {
    return Estimate{static_cast<double>(result.originalBytes) / bytesPerMB / seconds.median, seconds.spread};
  };
  switch (metric) {
    case Metric::Ratio: return Estimate{result.ratio()};
    case Metric::CompressSpeed: return speed(result.compressSeconds);
    case Metric::DecompressSpeed: return speed(result.decompressSeconds);
    case Metric::RoundTripSpeed: return speed(result.compressSeconds + result.decompressSeconds);
    case Metric::LinkTime:
      if (!result.onLink) break;
      return Estimate{result.onLink->seconds.median * 1e3, result.onLink->seconds.spread};
    // Memory is counted in pages, and a logarithmic axis has no place for 0.
    case Metric::Memory:
      if (!result.peakMemoryBytes) break;
      return Estimate{static_cast<double>(std::max(*result.peakMemoryBytes, 4 * KiB)) / bytesPerMB};
  }
  return std::nullopt;
}

std::string describeValue(const Result& result, Metric metric) {
  const auto value = valueOf(result, metric);
  if (!value) return "";
  if (metric == Metric::Ratio) return formatNumber(value->median, 4);
  if (metric == Metric::LinkTime) return formatDuration(result.onLink->seconds.median) + ", simulated";
  if (metric == Metric::Memory) return formatBytes(static_cast<double>(*result.peakMemoryBytes));
  const std::string text = fmt::format("{} {}", formatNumber(value->median), infoOf(metric).unit);
  return result.samples > 1 ? fmt::format("{} ± {:.1f}%", text, value->spread * 100) : text;
}

}  // namespace packscope
