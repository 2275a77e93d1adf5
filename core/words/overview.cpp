#include "core/words/overview.h"

#include <fmt/format.h>

#include "core/analysis/error_sweep.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

std::vector<Result> headlineResults(std::vector<Result> results, uint64_t chunkBytes, ErrorBound allows) {
  std::erase_if(results, [&](const Result& result) { return result.isLossy() && result.bound != allows; });
  if (results.empty()) return {};
  if (std::ranges::count(results, chunkBytes, &Result::chunkBytes) == 0) chunkBytes = results[0].chunkBytes;
  std::erase_if(results, [&](const Result& result) { return result.chunkBytes != chunkBytes; });
  if (hasSeveralInputs(results)) results = totals(results);
  std::erase_if(results,
                [](const Result& result) { return result.caveats.withoutFloats > 0; });  // Of other data.
  return results.empty() ? results : acrossBounds(results)[0];
}

std::vector<Headline> headlinesOf(const std::vector<Result>& results, const Route& route, bool namesChunks,
                                  bool leavesLossyOut) {
  const std::vector<Leaders> leaders = leadersOf(results);
  std::vector<Headline> lines = headlines(leaders, route.link.title);
  if (lines.empty()) return lines;
  if (results[0].dataset->isTotal) lines[0].title += " in total";
  if (namesChunks) lines[0].title += ", " + chunkPhrase(results[0]);
  lines[0].title += suffixOf(results[0].within({}), false);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (leavesLossyOut) lines[i].title += ", lossless";
    if (leaders[i].all[0].isLossy() && !lines[i].first.empty()) lines[i].title += ", lossy";
  }
  return lines;
}

// Of those that give most of the saving, the quickest, if it is far quicker.
std::string quickerThan(const Result& smallest, std::vector<Result> results) {
  constexpr double mostOfIt = 0.8;
  constexpr double farQuicker = 2;
  std::erase_if(results, [least = mostOfIt * Saving{smallest}.share()](const Result& result) {
    return !result.measured() || Saving{result}.share() < least;
  });
  const Leaders quickest(results, Metric::CompressSpeed);
  const Result& quick = quickest.all.at(0);
  const double factor = smallest.compressSeconds.median / quick.compressSeconds.median;
  if (factor < farQuicker) return "";
  return fmt::format(" {} {}, and compresses {} times as fast.", quick.label(), savingPhrase(quick),
                     formatNumber(factor, 2));
}

// The smallest, and then the alternative that matters most, if there is room for it.
std::string answerFrom(const std::vector<Result>& results, const Run& run) {
  constexpr size_t twoLines = 185;
  if (results.empty()) return "There is nothing to measure yet.";
  const Dataset& data = *results[0].dataset;
  const Leaders smallest(results, Metric::Ratio);
  if (smallest.all.empty())
    return fmt::format("No codec has a result for {}{}.", data.isTotal ? "all of the datasets" : data.title,
                       std::ranges::count(results, Status::Pending, &Result::status) > 0 ? " yet" : "");
  const Result& best = smallest.all[0];
  const Saving saving{best};
  // A total is one machine's.
  std::string answer =
      describe(saving, std::ranges::count(distinct(run.datasets(), &Dataset::nameAndSite), data.siteName(),
                                          &std::pair<std::string, std::string>::second));
  if (!saving.isWorthIt()) return answer;

  std::vector<Result> exact = results;
  std::erase_if(exact, std::mem_fn(&Result::isLossy));
  const Leaders lossless(exact, Metric::Ratio);
  std::string other;
  if (best.isLossy()) {
    answer.insert(0, replaced(boundPhrase(best.bound, data), {{"lossy within", "Within"}}) + ", ");
    if (!lossless.all.empty())
      other = fmt::format(" Without loss, {} {}.", lossless.all[0].label(), savingPhrase(lossless.all[0]));
  } else if (smallest.withoutOurs) {
    return answer + withoutOurCode(smallest.withoutOurs->label(), savingPhrase(*smallest.withoutOurs));
  } else {
    other = quickerThan(best, exact);
  }
  return answer.size() + other.size() <= twoLines ? answer + other : answer;
}

}  // namespace

Overview overviewOf(const Run& run, const std::vector<Result>& results, const Route& route,
                    uint64_t chunkBytes, ErrorBound allows) {
  const std::vector<Result> leading = headlineResults(results, chunkBytes, allows);
  const bool isCutInSeveralWays =
      hasSeveralChunkSizes(results) ||
      (!hasSeveralInputs(results) && distinct(datasetsOf(results), &Dataset::cutting).size() > 1);
  const std::vector<Headline> lines =
      headlinesOf(leading, route, isCutInSeveralWays, hasLossyRows(results) && !hasLossyRows(leading));
  std::string leftOut = describeLeftOut(leading);
  if (hasLossyRows(leading) && std::ranges::any_of(results, [&](const Result& result) {
        return result.isLossy() && result.bound != allows;
      }))
    leftOut += fmt::format(" Of the lossy rows, the cards count only those within {}.", allows.text());
  return {answerFrom(leading, run), lines, leftOut, lines.empty() || lines[0].isEarly};
}

}  // namespace packscope
