#include "core/codecs/codec_info.h"

#include <fmt/ranges.h>

#include <cmath>

#include "core/base/units.h"

namespace packscope {

std::string Parameter::spell(int64_t value) const {
  const auto index = static_cast<uint64_t>(value) - static_cast<uint64_t>(min);
  return index < choices.size() ? choices[index] : std::to_string(value);
}

std::string Parameter::rangeText() const {
  return choices.empty() ? fmt::format("{}..{}", min, max) : fmt::format("{}", fmt::join(choices, ", "));
}

std::vector<int> CodecInfo::levelsBetween(int low, int high) const {
  std::vector<int> levels;
  for (int64_t level = low; level <= high; ++level) {
    if (level != 0 || low == high || !(flags & PACKSCOPE_LEVEL_0_IS_ALIAS))
      levels.push_back(static_cast<int>(level));
  }
  return levels;
}

bool CodecInfo::namesLevel(int level) const {
  return hasLevels() && (level != defaultLevel || !(flags & PACKSCOPE_DEFAULT_LEVEL_IS_UNNAMED));
}

std::string CodecInfo::specAt(int level) const {
  return namesLevel(level) ? fmt::format("{}:{}", name, level) : name;
}

bool CodecInfo::gainsFromFilters() const {
  return elementTypes == 0 && family != "Numeric" && name != copyCodec;
}

std::string CodecInfo::levelsText() const {
  return hasLevels() ? fmt::format("{}..{}", minLevel, maxLevel) : "";
}

std::string CodecInfo::versionText() const {
  return flags & PACKSCOPE_VERSION_FROM_BUILD ? version + " (build)" : version;
}

double CodecInfo::roughBytesPerSecond(int level) const {
  constexpr double middlingMBs = 50;
  if (!(minLevelMBs > 0 && maxLevelMBs > 0)) return middlingMBs * bytesPerMB;
  // Far below zero, levels only give up ratio.
  const double fastest = std::min(std::max(minLevel, -5), defaultLevel);
  const double effort = maxLevel > fastest ? std::max(level - fastest, 0.0) / (maxLevel - fastest) : 0;
  return minLevelMBs * std::pow(maxLevelMBs / minLevelMBs, effort) * bytesPerMB;
}

}  // namespace packscope
