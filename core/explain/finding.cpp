#include "core/explain/finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/base/units.h"

namespace packscope {
namespace {

// What the findings of one group share.
std::string groupKeyOf(const Finding& finding) {
  std::string key = fmt::format("{} ", finding.kind());
  if (const auto* narrower = finding.as<Finding::NarrowerType>()) return key + finding.type + narrower->type;
  if (const auto* copy = finding.as<Finding::Duplicate>()) return key + (copy->times ? "tiled" : "");
  if (const auto* decimals = finding.as<Finding::Decimals>())
    return key + fmt::format("{} {}", finding.type, decimals->needsCodec);
  if (const auto* noise = finding.as<Finding::NoiseBits>())
    return key + fmt::format("{} {}", noise->mantissaBits, noise->boundPercent > 0);
  if (const auto* packed = finding.as<Finding::AlreadyCompressed>())
    return key + fmt::format("{} {}", packed->isUnpacked, packed->method.empty());
  if (const auto* records = finding.as<Finding::Records>()) {
    const filters::PlainLayout& layout = records->layout;
    return key + fmt::format("{} {} {} {} {}", layout.number.element, layout.number.isUnsigned,
                             layout.isBigEndian, layout.recordBytes, records->gains());
  }
  return key;
}

FindingTrial trialOfNoise(const std::vector<Finding>& findings) {
  double percent = 1;
  for (const Finding& finding : findings)
    percent = std::min(percent, finding.as<Finding::NoiseBits>()->boundPercent);
  if (percent <= 0) return {};
  return {{"shuffle+zstd:3", "round+shuffle+zstd:3"}, ErrorBound::parse(fmt::format("{:.1g}%", percent))};
}

FindingTrial trialOf(const std::vector<Finding>& findings, uint64_t allBytes) {
  constexpr uint64_t reachOfPrev = 64 * MiB;
  const Finding& first = findings[0];
  if (first.as<Finding::NarrowerType>() || first.as<Finding::Decimals>())
    return {{"shuffle+zstd:1", "narrow+memcpy", "narrow+shuffle+zstd:1"}};
  if (const auto* copy = first.as<Finding::Duplicate>(); copy && !copy->times && allBytes <= reachOfPrev)
    return {{"zstd:1", "prev+zstd:1"}};
  if (first.as<Finding::NoiseBits>()) return trialOfNoise(findings);
  if (const auto* records = first.as<Finding::Records>(); records && records->gains()) {
    return {{"zstd:1", fmt::format("{}{}+zstd:1", records->byDifferences ? "bytedelta" : "shuffle",
                                   records->layout.strideBytes())}};
  }
  return {};
}

}  // namespace

std::string nameOfNumbers(filters::NumberType type) {
  return fmt::format("{}{}", type.isUnsigned ? "u" : "",
                     nameOf(static_cast<packscope_element>(type.element)));
}

std::string_view Finding::kind() const {
  return std::array{"narrower-type", "duplicate",  "constant", "mostly-missing",
                    "decimals",      "noise-bits", "records",  "already-compressed"}
      .at(what.index());
}

uint64_t FindingGroup::sumOf(uint64_t Finding::*bytes) const {
  uint64_t sum = 0;
  for (const Finding& finding : findings) sum += finding.*bytes;
  return sum;
}

bool FindingGroup::restsOnSample() const { return std::ranges::any_of(findings, &Finding::restsOnSample); }

std::vector<FindingGroup> groupFindings(std::vector<Finding> findings, uint64_t allBytes) {
  std::map<std::string, FindingGroup> byKey;
  for (Finding& finding : findings) byKey[groupKeyOf(finding)].findings.push_back(std::move(finding));
  std::vector<FindingGroup> groups;
  for (auto& [key, group] : byKey) {
    if (group.sumOf(&Finding::bytes) < std::min(allBytes / 500, MiB)) continue;
    std::ranges::stable_sort(group.findings, std::greater(),
                             [](const Finding& one) { return std::pair(one.savingBytes, one.bytes); });
    group.trial = trialOf(group.findings, allBytes);
    groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, std::greater(), [](const FindingGroup& group) {
    return std::pair(group.savingBytes(), group.sumOf(&Finding::storedBytes));
  });
  return groups;
}

}  // namespace packscope
