#include "ui/views/view.h"

#include "core/analysis/chunk_sweep.h"
#include "core/transfer/study.h"

namespace packscope {

std::vector<Spec> Ticked::toSweep(const std::vector<Spec>& all) const {
  if (allLevels) return all;
  std::vector<Spec> few = oneLevelEach(all);
  for (const Spec& spec : all) {
    if (picked.contains(spec.text) && std::ranges::count(few, spec.text, &Spec::text) == 0)
      few.push_back(spec);
  }
  return few;
}

Results::Results(Run measured, std::vector<Result> each, const ViewOptions& options)
    : run(std::move(measured)),
      all(options.total && hasSeveralInputs(each) ? totals(each) : std::move(each)) {
  for (const size_t i : options.fullShortlist().apply(all)) shortlisted.push_back(all[i]);
}

std::vector<Result> resultsOf(const Run& run, const ViewInput& input, bool withLinkTimes) {
  std::vector<Result> results =
      withLinkTimes ? resultsOn(input.options.route, run.rows) : resultsOf(run.rows);
  const auto paired = std::ranges::find_if(
      run.rows, [](const Row& row) { return !row.baseline.empty() && !row.isPairedWithTwin; });
  const bool isOwn = !input.isLive && paired != run.rows.end();
  keepPairsWith(isOwn ? paired->baseline : input.ticked.baseline.value_or(Spec()).text, results);
  return results;
}

Figure ViewResult::withTooltips(Figure drawn) const {
  if (drawn.details) return drawn;
  drawn.details = [grid = grid](const QString& id) {
    const auto row = static_cast<int>(grid.ids.indexOf(id));
    return row < 0 ? QString() : grid.tooltip(row);
  };
  return drawn;
}

bool View::covers(const DatasetPtr& subject, const DatasetPtr& dataset) const {
  if (scope == Scope::OneInput) return subject && subject->nameAndSite() == dataset->nameAndSite();
  return !hasSubject() || isSameDataset(subject, dataset);
}

ViewResult View::of(Run run, const ViewInput& input) const {
  std::erase_if(run.rows, [&](const Row& row) {
    return !covers(input.dataset, row.dataset) && !row.isOf(input.options.route.farEnd);
  });
  std::vector<Result> results = resultsOf(run, input, showsLinkTimes || input.options.needsLinkTimes());
  return of(std::make_shared<const Results>(std::move(run), std::move(results), input.options), input);
}

ViewResult View::of(const ResultsPtr& results, const ViewInput& input) const {
  ViewResult result = draw(results, input);
  result.results = results;
  if (result.whyEmpty.isEmpty()) result.whyEmpty = input.whyNoRows;
  if (!result.choices)
    result.choices = [results] {
      return choicesOf(std::shared_ptr<const std::vector<Result>>(results, &results->shortlisted));
    };
  if (result.figure && !result.charts)
    result.charts = [figure = result.figure](const Theme& theme) { return QList{figure(theme)}; };
  return result;
}

std::vector<RowKey> tickedRows(const ViewInput& input) {
  const Ticked& ticked = input.ticked;
  return ticked.loss.addTo(planRows(ticked.datasets, ticked.specsWithCopy, ticked.chunkBytes));
}

}  // namespace packscope
