#include "core/words/analysis_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/words/result_words.h"

namespace packscope {
namespace {

std::string percentRange(const std::vector<double>& shares) {
  const auto [least, most] = std::ranges::minmax(shares);
  const std::string low = fmt::format("{:.0f}", least * 100);
  const std::string high = fmt::format("{:.0f}", most * 100);
  return low == high ? low + '%' : fmt::format("{} to {}%", low, high);
}

}  // namespace

std::string verdictOn(const HeatMap& map) {
  const std::vector<HeatMap::Winner> winners = map.winners();
  if (winners.empty()) return fmt::format("{}: it is too early to call.", infoOf(map.metric).title);
  constexpr size_t mostNamed = 4;
  const size_t columns = map.columns.size();
  std::string text = fmt::format(
      "{}: {} is best on {} of {}", infoOf(map.metric).title, winners[0].name, winners[0].wins,
      map.hasChunkSizes ? counted(columns, "column", "columns") : counted(columns, "dataset", "datasets"));
  size_t allWins = winners[0].wins;
  for (size_t i = 1; i < winners.size(); ++i) {
    if (i < mostNamed) text += fmt::format(", {} on {}", winners[i].name, winners[i].wins);
    allWins += winners[i].wins;
  }
  if (winners.size() > mostNamed) text += fmt::format(", and {} more", winners.size() - mostNamed);
  text += allWins > columns ? ". A tie counts for each." : ".";
  const auto& other = map.winnerWithoutOurs;
  return other ? text + withoutOurCode(other->name, fmt::format("wins on {}", other->wins)) : text;
}

std::string figureOf(const HeatMap& map, const HeatMap::Entry& entry) {
  const auto value = valueOf(entry.result, map.metric);
  if (!value) return entry.result.measured() ? "no figure" : std::string(nameOf(entry.result.status));
  return map.metric == Metric::Ratio && value->interval == 0 ? formatNumber(value->median)
                                                             : figureOf(entry.result, map.metric);
}

std::string verdictOn(const ChunkSweep::Cost& cost) {
  return fmt::format("Against {}, {} chunks keep {} of the ratio and {} of the {}{}.",
                     cost.largeChunkBytes ? chunkText(cost.largeChunkBytes) + " chunks" : "whole messages",
                     chunkText(cost.smallChunkBytes), percentRange(cost.ratiosKept),
                     percentRange(cost.speedsKept), lowercase(infoOf(cost.speed).title),
                     cost.isProvisional ? " (provisional)" : "");
}

std::string conclusionOn(const ChunkSweep::Cost& cost, Metric metric) {
  return fmt::format("{} chunks keep {} of the {} {}", chunkText(cost.smallChunkBytes),
                     percentRange(metric == Metric::Ratio ? cost.ratiosKept : cost.speedsKept),
                     lowercase(infoOf(metric).title), chunkPhrase(cost.largeChunkBytes));
}

std::string verdictOn(const ThreadSweep::Gain& gain) {
  const auto [least, most] = std::ranges::minmax(gain.speedups);
  const std::string low = formatNumber(least, 2);
  const std::string high = formatNumber(most, 2);
  return fmt::format("On {} threads, {}, the {} is {} times that on {}{}{}.{}", gain.to.contexts,
                     chunkPhrase(gain.to), lowercase(infoOf(gain.speed).title),
                     low == high ? low : low + " to " + high,
                     gain.from.contexts > 1 ? std::to_string(gain.from.contexts) : "one",
                     gain.ofPlainCopy ? ", and memcpy's " + formatNumber(*gain.ofPlainCopy, 2) : "",
                     gain.isProvisional ? " (provisional)" : "",
                     gain.lacksWork ? " Not every thread had a chunk and a core." : "");
}

std::string caseFor(const std::vector<Steps>& steps, const Dataset& dataset, uint64_t chunkBytes) {
  if (steps[0].usesEarlier)
    return dataset.title +
           " repeats its messages with small changes. Their differences could be much smaller.";
  const uint64_t chunks = countChunks(dataset.messages, chunkBytes);
  return fmt::format("{} has {} messages of about {}. A dictionary or a stream could make them much smaller.",
                     dataset.title, formatCount(chunks),
                     formatBytes(static_cast<double>(dataset.measuredBytes) / static_cast<double>(chunks)));
}

}  // namespace packscope
