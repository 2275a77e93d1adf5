#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace packscope {

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

constexpr uint64_t KiB = 1024;
constexpr uint64_t MiB = 1024 * KiB;
constexpr uint64_t GiB = 1024 * MiB;
constexpr double bytesPerMB = 1e6;

// These throw UsageError. A size without a unit is in bytes; a duration needs its unit, except 0.
uint64_t parseSize(std::string_view text);
Seconds parseDuration(std::string_view text);

// Bytes a second, from "1Gb/s", "125 MB/s" or "1Gbit/s". Throws UsageError.
double parseRate(std::string_view text);

std::string formatBitRate(double bytesPerSecond);        // 942 Mb/s
std::string formatCount(uint64_t count);                 // 5,729,368
std::string formatNumber(double value, int digits = 3);  // 1,234  12.3  0.0123
std::string formatBytes(double bytes);                   // 5.73 MB
std::string formatExactSize(uint64_t bytes);             // 64 KiB; parseSize reads it back
std::string formatDuration(double seconds);              // 12.3 ms
std::string formatWait(double seconds);                  // The same, and 17.0 min or 3.20 days

}  // namespace packscope
