#include "core/base/units.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {
namespace {

struct Quantity {
  double number;
  std::string unit;
};

Quantity parseQuantity(std::string_view text, std::string_view example) {
  text = trimmed(text);
  Quantity quantity{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), quantity.number);
  if (result.ec != std::errc() || !std::isfinite(quantity.number)) {
    throw UsageError("'{}' does not start with a number; write it like {}", text, example);
  }
  if (quantity.number < 0) throw UsageError("'{}' is negative", text);
  quantity.unit = trimmed(text.substr(result.ptr - text.data()));
  if (quantity.unit.starts_with(',')) {
    throw UsageError("the comma in '{}' is ambiguous; use a point for decimals and nothing between thousands",
                     text);
  }
  return quantity;
}

}  // namespace

uint64_t parseSize(std::string_view text) {
  static const std::map<std::string, double> units{
      {"", 1},      {"b", 1},     {"kb", 1e3},  {"mb", 1e6},  {"gb", 1e9},
      {"tb", 1e12}, {"kib", KiB}, {"mib", MiB}, {"gib", GiB}, {"tib", 1024.0 * GiB}};
  const Quantity quantity = parseQuantity(text, "64KiB");
  const std::string unit = lowercase(quantity.unit);
  if (units.contains(unit + "ib")) {
    throw UsageError(
        "the unit in '{0}' is ambiguous; write {0}iB for powers of 1024 or {0}B for powers of 1000",
        trimmed(text));
  }
  if (!units.contains(unit))
    throw UsageError("'{}' is not a size; the units are B, kB, MB, GB, KiB, MiB and GiB", text);
  const double bytes = quantity.number * units.at(unit);
  if (bytes > 0x1p60) throw UsageError("the size '{}' is too large", text);
  if (bytes > 0 && bytes < 1) throw UsageError("the size '{}' is less than a byte", text);
  return static_cast<uint64_t>(std::llround(bytes));
}

Seconds parseDuration(std::string_view text) {
  static const std::map<std::string, double> units{{"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6},
                                                   {"μs", 1e-6}, {"ms", 1e-3}, {"s", 1},
                                                   {"m", 60},    {"min", 60},  {"h", 3600}};
  constexpr double year = 365 * 86400.0;
  const Quantity quantity = parseQuantity(text, "10s");
  if (quantity.number == 0 && quantity.unit.empty()) return Seconds(0);
  const auto unit = units.find(lowercase(quantity.unit));
  if (unit == units.end()) throw UsageError("'{}' needs a unit of time: us, ms, s, min or h", text);
  if (quantity.number * unit->second > year) throw UsageError("'{}' is longer than a year", text);
  return Seconds(quantity.number * unit->second);
}

double parseRate(std::string_view text) {
  static const std::map<std::string_view, double> bytesIn{
      {"b/s", 0.125}, {"bps", 0.125}, {"bit/s", 0.125}, {"bits/s", 0.125}, {"B/s", 1},
      {"Bps", 1},     {"byte/s", 1},  {"bytes/s", 1},   {"Byte/s", 1},     {"Bytes/s", 1}};
  const Quantity quantity = parseQuantity(text, "1Gb/s");
  std::string_view unit = quantity.unit;
  const size_t prefix = unit.empty() ? std::string::npos : std::string_view("kKmMgGtT").find(unit[0]);
  const size_t power = prefix == std::string::npos ? 0 : prefix / 2 + 1;
  unit.remove_prefix(power ? 1 : 0);
  const bool binary = unit.starts_with('i');
  unit.remove_prefix(binary ? 1 : 0);
  if (!bytesIn.contains(unit)) {
    throw UsageError(
        "the unit of '{}' is missing or ambiguous; write Gb/s or Mb/s for bits, and GB/s or MB/s for bytes",
        text);
  }
  // Someone who types the prefix in lower case may have done the same to a B.
  if (unit == "b/s" && quantity.unit.find_first_of("mgt") == 0) {
    throw UsageError("'{}' is ambiguous; write Gb/s or Mb/s for bits, and GB/s or MB/s for bytes", text);
  }
  const double rate = quantity.number * std::pow(binary ? 1024 : 1000, power) * bytesIn.at(unit);
  if (rate == 0) throw UsageError("a rate cannot be zero");
  if (rate < 1 || rate > 1e18) throw UsageError("the rate '{}' is outside 1 B/s to 1,000,000 TB/s", text);
  return rate;
}

std::string formatBitRate(double bytesPerSecond) {
  std::string text = formatBytes(bytesPerSecond * 8);
  text.back() = 'b';
  return text + "/s";
}

std::string formatCount(uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string formatNumber(double value, int digits) {
  if (value == 0) return "0";
  if (!std::isfinite(value) || std::abs(value) > 1e15) return fmt::format("{:.3g}", value);
  if (value < 0) return "-" + formatNumber(-value, digits);
  // Rounding may carry into the next power of ten, as 9.996 does.
  const double carried = value * (1 + 0.5 * std::pow(10, -digits));
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(carried)));
  if (decimals <= 0) return formatCount(std::llround(value));
  return fmt::format("{:.{}f}", value, std::min(decimals, 12));
}

std::string formatBytes(double bytes) {
  if (bytes < 999.5) return fmt::format("{:.0f} B", bytes);
  for (const char* unit : {"kB", "MB", "GB"}) {
    bytes /= 1000;
    if (bytes < 999.5) return fmt::format("{} {}", formatNumber(bytes), unit);
  }
  return formatNumber(bytes / 1000) + " TB";
}

std::string formatExactSize(uint64_t bytes) {
  for (const auto& [factor, unit] : {std::pair{GiB, "GiB"}, {MiB, "MiB"}, {KiB, "KiB"}}) {
    if (bytes >= factor && bytes % factor == 0) return fmt::format("{} {}", bytes / factor, unit);
  }
  return fmt::format("{} B", bytes);
}

std::string formatDuration(double seconds) {
  if (seconds == 0) return "0 s";
  if (seconds < 0.9995e-6) return formatNumber(seconds * 1e9) + " ns";
  if (seconds < 0.9995e-3) return formatNumber(seconds * 1e6) + " µs";
  if (seconds < 0.9995) return formatNumber(seconds * 1e3) + " ms";
  return formatNumber(seconds) + " s";
}

std::string formatWait(double seconds) {
  for (const auto& [unit, length] : {std::pair{" days", 86400}, {" h", 3600}, {" min", 60}}) {
    if (seconds >= 2 * length) return formatNumber(seconds / length) + unit;
  }
  return formatDuration(seconds);
}

}  // namespace packscope
