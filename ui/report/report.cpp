#include "ui/report/report.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/words/overview.h"
#include "core/words/run_words.h"
#include "ui/compare/run_changes.h"
#include "ui/parts/result_grid.h"
#include "ui/report/repeat_command.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

// Dataset by dataset, with the smallest first.
Grid tableOf(const std::vector<Result>& results) {
  const auto sorted = std::make_shared<std::vector<Result>>();
  for (std::vector<Result>& rivals : acrossBounds(results)) {
    std::ranges::stable_sort(rivals, std::greater(),
                             [](const Result& result) { return result.measured() ? result.ratio() : 0; });
    sorted->insert(sorted->end(), rivals.begin(), rivals.end());
  }
  return resultGrid(sorted);
}

Report::Part partOn(const std::string& name, const Run& run, const Report::Options& options) {
  ExploreOptions each = options.explore;
  each.total = false;
  const std::vector<Result> results = allResults(run, each);
  const std::vector<Result> shown = narrowed(results, each);
  if (std::ranges::none_of(shown, &Result::measured))
    throw Error("{} has no measured results to report", name);
  const Overview overview = overviewOf(run, results, each.route, leadingChunkOf(results));
  Report::Part part{.name = name,
                    .byline = bylineOf(run),
                    .verdicts = {overview.sentence},
                    .headlines = overview.headlines,
                    .cautions = cautionsOn(results),
                    .views = viewsOf(run, results, options),
                    .table = tableOf(shown),
                    .data = dataOf(run),
                    .machine = machineOf(run),
                    .howToRepeat = howToRepeat(run),
                    .command = commandToRepeat(run, each.route, options.links)};
  const std::vector<DatasetPtr> datasets = run.datasets();
  for (const Report::View& view : part.views) {
    // A trace is not stored, so its answer is the link's.
    const bool answers =
        view.topic == ReportTopic::Lossy || (view.topic == ReportTopic::Transfer && datasets[0]->isTrace());
    if (answers && datasets.size() == 1) part.verdicts.push_back(view.charts[0].verdict);
  }
  part.cautions.insert(part.cautions.begin(),
                       {noticeOn(run), overview.leftOut, describe(each.fullShortlist())});
  return part;
}

Report::Part partOnChanges(const std::vector<OpenRun>& runs, const Report::Options& options) {
  const auto changes = std::make_shared<const RunChanges>(runs[0], std::vector(runs.begin() + 1, runs.end()));
  Report::Part part{.name = introductionTo(ReportTopic::Changes).name,
                    .verdicts = split(changes->verdict().toStdString(), '\n'),
                    .cautions = {changes->warnings().toStdString()}};
  if (changes->entries.empty()) return part;
  Figure figure = changesFigure(*changes, {Metric::CompressSpeed, Metric::DecompressSpeed},
                                options.explore.hiddenCodecs, options.theme);
  figure.details = [changes](const QString& id) { return changes->tooltipOf(id); };
  part.views = {{ReportTopic::Changes, {{std::move(figure)}}}};
  part.table = changesGrid(changes);
  return part;
}

// A machine that has given nothing does not cost the others their report.
std::vector<OpenRun> measuredByMachine(const std::vector<OpenRun>& runs) {
  std::vector<OpenRun> all;
  for (const OpenRun& whole : runs) {
    std::vector<OpenRun> parts = byMachine({whole});
    std::erase_if(parts, [](const OpenRun& part) {
      return std::ranges::none_of(part.run.read().rows, isMeasured, &Row::status);
    });
    if (parts.empty()) parts = {whole};
    std::ranges::move(parts, std::back_inserter(all));
  }
  return all;
}

}  // namespace

Report::Report(const std::vector<OpenRun>& given, const Options& options) : theme(options.theme) {
  const std::vector<OpenRun> runs = measuredByMachine(withoutHosts(given));
  if (runs.size() > 1) parts.push_back(partOnChanges(runs, options));
  // The machines of one run may well have measured different data.
  if (given.size() == 1 && !parts.empty() && parts[0].views.empty()) parts.clear();
  Run all;  // Only to name the data and the method, never for figures.
  for (const OpenRun& open : runs) {
    Run run = open.run.read();
    std::erase_if(run.rows, [&](const Row& row) {
      return options.explore.hiddenCodecs.contains(qt(row.spec.codec->name));
    });
    for (Row& row : run.rows) row.problem = withoutFolders(row.problem);
    parts.push_back(partOn(open.name.toStdString(), run, options));
    std::ranges::move(run.rows, std::back_inserter(all.rows));
  }
  title = reportTitleOf(all);
  method = methodOf(all.rows);
}

}  // namespace packscope
