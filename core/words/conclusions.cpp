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

std::optional<BestOnAxis> bestOnAxis(std::vector<Result> results, Metric metric,
                                     const std::string& linkTitle) {
  // It is no feat to be quick at shrinking nothing.
  if (metric != Metric::LinkTime && std::ranges::any_of(results, &Result::shrinks))
    std::erase_if(results, [](const Result& result) { return !result.shrinks(); });
  const Leaders leaders(results, metric);
  if (leaders.all.empty()) return std::nullopt;
  const Result& first = leaders.all[0];
  const std::string what = superlativeOf(metric, linkTitle) + (leaders.isEarly ? " so far" : "");
  if (metric == Metric::LinkTime && !first.onLink->beatsRaw())
    return {{what, "no codec", formatDuration(first.onLink->rawSeconds)}};
  const size_t ties = leaders.all.size() - 1;
  const MetricInfo& info = infoOf(metric);
  return {{what,
           first.label() + (ties == 0   ? ""
                            : ties == 1 ? " or " + leaders.all[1].label()
                                        : fmt::format(" or {} others", ties)),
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
