#include "core/words/conclusions.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/ranking.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/words/batch_words.h"
#include "core/words/result_words.h"

namespace packscope {
namespace {

struct BestOnAxis {
  std::string what;
  std::string who;
  std::string figure;
};

std::string superlativeOf(Metric metric, const std::string& linkTitle) {
  switch (metric) {
    case Metric::Ratio: return "smallest";
    case Metric::CompressSpeed: return "fastest to compress";
    case Metric::DecompressSpeed: return "fastest to decompress";
    case Metric::RoundTripSpeed: return "fastest both ways";
    case Metric::Memory: return "least memory";
    default: return "fastest on " + linkTitle;
  }
}

// "a", "a or b", "a, b or c", and "a, b, c or 2 others" where a title has no room for all.
std::string namesOf(const std::vector<Result>& results) {
  constexpr size_t most = 4;
  std::string names = results[0].label();
  for (size_t i = 1; i < results.size(); ++i) {
    if (i + 1 == most && results.size() > most)
      return fmt::format("{} or {} others", names, results.size() - i);
    names += (i + 1 == results.size() ? " or " : ", ") + results[i].label();
  }
  return names;
}

// The one that is drawn in front, then those that tie with it. A provisional point has no whiskers that would
// show a tie.
std::vector<Result> drawnAsBest(const std::vector<Result>& results, Metric metric) {
  std::vector<Result> best = Leaders(results, metric).all;
  std::ranges::stable_sort(best, {}, [metric](const Result& result) {
    const double median = valueOf(result, metric)->median;
    return std::pair(metric == Metric::LinkTime && !result.onLink->beatsRaw(),
                     infoOf(metric).higherIsBetter() ? -median : median);
  });
  if (!best.empty() && !isFinal(best[0], metric)) return {best[0]};
  std::erase_if(best, [metric](const Result& result) { return !isFinal(result, metric); });
  return best;
}

std::optional<BestOnAxis> bestOnAxis(std::vector<Result> results, Metric metric,
                                     const std::string& linkTitle) {
  const bool isEarly = std::ranges::any_of(results, [metric](const Result& result) {
    return result.status == Status::Pending ||
           (result.measured() && !result.spec.isPlainCopy() && !isFinal(result, metric));
  });
  // It is no feat to be quick at shrinking nothing.
  if (metric != Metric::LinkTime && std::ranges::any_of(results, &Result::shrinks))
    std::erase_if(results, [](const Result& result) { return !result.shrinks(); });
  const std::vector<Result> best = drawnAsBest(results, metric);
  if (best.empty()) return std::nullopt;
  const Result& first = best[0];
  const std::string what = superlativeOf(metric, linkTitle) + (isEarly ? " so far" : "");
  if (metric == Metric::LinkTime && !first.onLink->beatsRaw())
    return {{what, "no codec", formatDuration(first.onLink->rawSeconds)}};
  const MetricInfo& info = infoOf(metric);
  return {{what, namesOf(best),
           metric == Metric::Ratio
               ? "ratio " + formatNumber(first.ratio())
               : figureOf(first, metric) + (info.kind == MetricInfo::Speed ? " MB/s" : "")}};
}

}  // namespace

std::string conclusionOn(const std::vector<Result>& results, Metric first, Metric second,
                         const std::string& linkTitle) {
  const std::optional<BestOnAxis> one = bestOnAxis(results, first, linkTitle);
  const std::optional<BestOnAxis> other = bestOnAxis(results, second, linkTitle);
  if (!one || !other) return "";
  const auto phrase = [](const BestOnAxis& best) {
    return fmt::format("{} with {} ({})", best.what, best.who, best.figure);
  };
  if (first == second) return phrase(*one);
  if (one->who != other->who) return phrase(*one) + ", " + phrase(*other);
  return fmt::format("{} ({}) and {} ({}) with {}", one->what, one->figure, other->what, other->figure,
                     one->who);
}

std::string conclusionOn(const BatchSweep& sweep) {
  const std::optional<BatchSweep::Finding> found = sweep.finding();
  if (!found) return "";
  const Result& enough = found->enough;
  return fmt::format("{} reaches a ratio of {} {}, for a delay of {}", enough.label(),
                     formatNumber(enough.ratio()), chunkPhrase(enough), describe(sweep.delayOf(enough)));
}

}  // namespace packscope
