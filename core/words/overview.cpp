#include "core/words/overview.h"

#include "core/analysis/error_sweep.h"
#include "core/base/text.h"
#include "core/words/error_words.h"
#include "core/words/run_words.h"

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

std::vector<Headline> headlinesOf(const std::vector<Result>& results, const Route& route, bool namesChunks) {
  const std::vector<Leaders> leaders = leadersOf(results);
  std::vector<Headline> lines = headlines(leaders, route.link.title);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (leaders[i].all[0].isLossy() && !lines[i].first.empty()) lines[i].title.insert(0, "Lossy · ");
  }
  if (!lines.empty() && results[0].dataset->isTotal) lines[0].title += " in total";
  if (!lines.empty() && namesChunks) lines[0].title += ", " + chunkPhrase(results[0].chunkBytes);
  if (!lines.empty()) lines[0].title += suffixOf(results[0].within({}), false);
  return lines;
}

// Names the data that the headlines are about, with what could be saved of it.
std::string subjectOf(std::vector<Result> results, const Run& run) {
  std::erase_if(results, std::mem_fn(&Result::isLossy));
  if (results.empty()) return "There is nothing to measure yet.";
  const Dataset& data = *results[0].dataset;
  const std::optional<Saving> saving = savingOf(results);
  std::vector<std::string> titles;
  for (const DatasetPtr& dataset : run.datasets()) {
    if (dataset->siteName() == data.siteName())
      titles.push_back(dataset->title);  // A total is one machine's.
  }
  if (data.isTotal)
    return "The total of " + firstFew(titles, ", ", 4) + (saving ? ". " + describe(*saving) : ".");
  return saving ? describe(*saving) : about(data) + data.sizeText() + '.';
}

std::string adviceWithin(const ErrorBound& bound, const std::vector<Result>& results) {
  const std::optional<ErrorSweep::Gain> gain = ErrorSweep(results).gainWithin(bound);
  return gain ? " With the error that you allow, " + verdictOn(*gain) : "";
}

}  // namespace

Overview overviewOf(const Run& run, const std::vector<Result>& results, const Route& route,
                    uint64_t chunkBytes, ErrorBound allows) {
  const std::vector<Result> leading = headlineResults(results, chunkBytes, allows);
  const std::vector<Headline> lines = headlinesOf(leading, route, hasSeveralChunkSizes(results));
  return {subjectOf(leading, run) + adviceWithin(allows, leading), lines, describeLeftOut(leading),
          lines.empty() || lines[0].isEarly};
}

}  // namespace packscope
