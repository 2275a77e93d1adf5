#include "core/analysis/verdicts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/units.h"

namespace packscope {
namespace {

std::string nameLeaders(const std::vector<const Result*>& best) {
  std::string first = best[0]->spec.label();
  if (best.size() == 1) return first;
  if (best.size() == 2) return fmt::format("{} and {} (a tie)", first, best[1]->spec.label());
  return fmt::format("{} (tied with {} more)", first, best.size() - 1);
}

std::string percent(double fraction) {
  if (fraction < 0.001) return "under 0.1%";
  return fmt::format("{:.{}f}%", fraction * 100,
                     fraction < 0.0995 || (fraction > 0.99 && fraction < 1) ? 1 : 0);
}

std::string compareSizes(const Result& a, const Result& b) {
  const double relative = b.ratio() / a.ratio();
  if (relative == 1) return "is the same size as";
  return fmt::format("is {} {} than", percent(std::abs(relative - 1)), relative < 1 ? "smaller" : "larger");
}

std::string compareSpeeds(const Result& a, const Result& b, Metric metric, std::string_view verb) {
  const Estimate speedA = valueOf(a, metric).value();
  const Estimate speedB = valueOf(b, metric).value();
  if (tied(speedA, speedB)) return fmt::format("takes as long to {} (within the noise)", verb);
  const double longer = speedB.median / speedA.median;
  constexpr double readsBetterAsFactor = 1.5;
  if (longer >= readsBetterAsFactor)
    return fmt::format("takes {} times as long to {}", formatNumber(longer, 2), verb);
  if (longer > 1) return fmt::format("takes {} longer to {}", percent(longer - 1), verb);
  if (1 / longer >= readsBetterAsFactor)
    return fmt::format("{}es {} times as fast", verb, formatNumber(1 / longer, 2));
  return fmt::format("{}es {} faster", verb, percent(1 / longer - 1));
}

}  // namespace

std::vector<const Result*> leaders(const std::vector<Result>& results, Metric metric) {
  std::vector<std::pair<Estimate, const Result*>> ranked;
  for (const Result& result : results) {
    const auto value = valueOf(result, metric);
    if (value && !result.spec.isLimit()) ranked.emplace_back(*value, &result);
  }
  const double sign = infoOf(metric).higherIsBetter ? -1 : 1;
  std::ranges::stable_sort(ranked, {}, [sign](const auto& entry) { return sign * entry.first.median; });
  std::vector<const Result*> best;
  for (const auto& [value, result] : ranked) {
    if (tied(value, ranked[0].first)) best.push_back(result);
  }
  return best;
}

std::vector<Headline> headlines(const std::vector<Result>& results, const std::string& linkTitle) {
  // A codec that gives up on the data is fast for the same reason as memcpy.
  constexpr double leastUsefulRatio = 1.01;
  std::vector<Result> shrinking = results;
  std::erase_if(shrinking,
                [](const Result& result) { return !result.measured() || result.ratio() < leastUsefulRatio; });

  std::vector<Headline> lines;
  for (const auto& [title, metric] : {std::pair{"Smallest", Metric::Ratio},
                                      {"Fastest", Metric::CompressSpeed},
                                      {"Fastest to decompress", Metric::DecompressSpeed}}) {
    const std::vector<const Result*> best =
        leaders(metric == Metric::Ratio || shrinking.empty() ? results : shrinking, metric);
    if (best.empty()) continue;
    const double value = valueOf(*best[0], metric)->median;
    Headline& line = lines.emplace_back(Headline{title, nameLeaders(best), formatNumber(value) + " MB/s",
                                                 best[0]->spec.label(), best.size() - 1});
    if (metric == Metric::Ratio)
      line.value = fmt::format("ratio {}{}", formatNumber(value), value > 1 ? "" : ", so nothing shrinks it");
  }
  if (const std::vector<const Result*> best = leaders(results, Metric::LinkTime); !best.empty()) {
    const LinkTime& time = *best[0]->onLink;
    const bool rawWins = time.seconds.median + time.seconds.noise() >= time.rawSeconds;
    lines.push_back({"Best on " + linkTitle, rawWins ? "send raw" : nameLeaders(best),
                     rawWins ? (best[0]->chunkBytes ? "simulated" : "unchunked, simulated")
                             : formatNumber(time.rawSeconds / time.seconds.median) + "× raw, simulated",
                     best[0]->spec.label(), rawWins ? 0 : best.size() - 1});
  }
  return lines;
}

std::string toText(const std::vector<Headline>& headlines) {
  std::string text;
  for (const Headline& line : headlines) {
    text += fmt::format("{}{}: {}, {}", text.empty() ? "" : " · ", line.title, line.winner, line.value);
  }
  return text;
}

std::string compareInWords(const Result& a, const Result& b) {
  const auto name = [&](const Result& result) {
    return a.dataset == b.dataset ? result.spec.label()
                                  : fmt::format("{} on {}", result.spec.label(), result.dataset);
  };
  if (!a.measured() || !b.measured())
    return fmt::format("{} has no figures to compare.", name(a.measured() ? b : a));
  const bool provisional = a.status != Status::Ok || b.status != Status::Ok;
  return fmt::format("{} {} {}, {} and {}.{}", name(a), compareSizes(a, b), name(b),
                     compareSpeeds(a, b, Metric::CompressSpeed, "compress"),
                     compareSpeeds(a, b, Metric::DecompressSpeed, "decompress"),
                     provisional ? " Speeds are provisional." : "");
}

}  // namespace packscope
