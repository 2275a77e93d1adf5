#include "app/plot_request.h"

#include <map>
#include <set>

#include "app/named_files.h"
#include "app/offscreen_application.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/datasets/loader.h"
#include "core/os/output_files.h"
#include "core/runs/run_source.h"
#include "core/transfer/user_links.h"
#include "ui/charts/figure_table.h"
#include "ui/compare/heat_figure.h"
#include "ui/compare/run_changes.h"
#include "ui/compare/sweep_view.h"
#include "ui/lossy/error_figure.h"
#include "ui/report/report_page.h"
#include "ui/support/text.h"
#include "ui/transfer/transfer_answer.h"

namespace packscope {
namespace {

struct Plotter : PlotRequest {
  void writeImage();
  void writeReport();

 private:
  std::vector<OpenRun> chosenRuns() const;
  Figure figureOf(const Run& run, const Theme& theme) const;
  bool asksForArrows() const;
  bool overlays(const std::vector<OpenRun>& machines) const;
  Figure changesOf(const std::vector<OpenRun>& runs) const;
};

std::vector<DatasetPtr> datasetsCalled(const std::string& name, const std::vector<Run>& runs) {
  std::vector<DatasetPtr> found;
  std::vector<std::string> names;
  for (const Run& run : runs) {
    for (const DatasetPtr& dataset : run.datasets()) {
      if (name == dataset->name || name == dataset->label() || name == dataset->title)
        found.push_back(dataset);
      names.push_back(dataset->label());
    }
  }
  if (found.empty())
    throw UsageError("the run has no dataset '{}', but {}", name,
                     firstFew(distinct(names, std::identity()), "; "));
  return found;
}

std::vector<OpenRun> Plotter::chosenRuns() const {
  std::vector<Run> runs;
  for (const std::string& path : runPaths) runs.push_back(loadRun(path));
  std::set<DatasetPtr> kept;
  for (const std::string& name : datasets)
    std::ranges::copy(datasetsCalled(name, runs), std::inserter(kept, kept.end()));
  std::map<DatasetPtr, DatasetPtr> renamed;
  for (const auto& [name, newName] : newNames) {
    for (const DatasetPtr& dataset : datasetsCalled(name, runs)) {
      Dataset copy = *dataset;
      copy.title = newName + (name == copy.name ? copy.label().substr(name.size()) : "");
      renamed[dataset] = std::make_shared<const Dataset>(std::move(copy));
    }
  }
  std::set<std::string> names;
  std::vector<OpenRun> chosen;
  for (Run& run : runs) {
    const std::string& runPath = runPaths[chosen.size()];
    std::erase_if(run.rows, [&](const Row& row) {
      return (!kept.empty() && !kept.contains(row.dataset)) ||
             (chunkBytes && row.chunkBytes != *chunkBytes) ||
             (bound && row.bound != bound && (row.isLossy() || view == "heat-map"));
    });
    if (bound && !hasLossyRows(run.rows))
      throw UsageError("{} has no such rows within {}", runPath, bound.text());
    for (Row& row : run.rows) {
      if (renamed.contains(row.dataset)) row.dataset = renamed[row.dataset];
    }
    std::string name = nameInput(runPath, names);
    names.insert(name);
    chosen.push_back({qt(name), runPath, StoredRun(std::move(run))});
  }
  return chosen;
}

Figure Plotter::figureOf(const Run& run, const Theme& theme) const {
  const std::string& runPath = runPaths[0];
  const std::vector<Result> results = narrowed(allResults(run, explore), explore);
  if (std::ranges::none_of(results, &Result::measured))
    throw Error("{} has no measured results to plot", runPath);
  if (view == "explore") return exploreFigure(run, results, explore, theme);
  if (view == "heat-map") return heatFigure({results, explore.y.metric, true}, run, explore.route, theme);

  const std::vector<DatasetPtr> all = run.datasets();
  if (all.size() > 1)
    throw UsageError("that view is of one dataset; choose one of the {} with --dataset", all.size());
  if (view == "lossy") {
    const ErrorSweep sweep(results);
    if (sweep.series.empty())
      throw Error("{} has no lossy results; 'bench --error 0.1%' measures some", runPath);
    return errorFigure(sweep, run, errorMeasure, explore.hiddenCodecs, theme);
  }
  if (view != "transfer") {
    if (view == "chunk-size" && !hasSeveralChunkSizes(results))
      throw Error("{} has only one chunk size", runPath);
    if (view == "threads" && infoOf(explore.x.metric).kind != MetricInfo::Speed)
      throw UsageError("--x must be a speed in that view");
    const auto sweep = (view == "threads" ? threadSweep() : chunkSizeSweep()).view(*all[0], results);
    if (!sweep->hasResults())
      throw Error("{} has no codec's results {}", runPath, view == "threads" ? "from --threads" : "to plot");
    return sweep->figure(run, explore.x.metric, explore.hiddenCodecs, theme);
  }
  Run shown = run;
  std::erase_if(shown.rows,
                [&](const Row& row) { return explore.hiddenCodecs.contains(qt(row.spec.codec->name)); });
  const TransferAnswer answer({all[0], defaultTransferChunk, explore.route, allLinks()}, std::move(shown));
  if (!answer.study().bestCodec())
    throw Error("{} has no codec's chunks to simulate a transfer with", runPath);
  return answer.joined(answer.curves(showTime, theme), answer.timelineOrWait(theme));
}

bool Plotter::asksForArrows() const {
  return view == "explore" && explore.y.metric == Metric::Ratio &&
         infoOf(explore.x.metric).kind == MetricInfo::Speed && !explore.total &&
         describe(explore.fullShortlist()).empty() && !yLogarithmic && !xLogarithmic;
}

// Otherwise the machines of one run get a panel each.
bool Plotter::overlays(const std::vector<OpenRun>& machines) const {
  return machines.size() > 1 && !choosesView && asksForArrows() &&
         !RunChanges(machines[0], {machines.begin() + 1, machines.end()}).entries.empty();
}

// Runs may be of different machines, so no frontier or ranking spans them.
Figure Plotter::changesOf(const std::vector<OpenRun>& runs) const {
  if (!asksForArrows())
    throw UsageError(
        "several runs are drawn as arrows from the first, with all rows' ratio against a speed; "
        "for another chart, give one run, or write a report with -o NAME.html");
  const RunChanges changes(runs[0], {runs.begin() + 1, runs.end()});
  if (changes.entries.empty())
    throw Error("{} has no dataset, codec and chunk size in common with the other runs", runPaths[0]);
  for (size_t step = 0; step < changes.later.size(); ++step) {
    if (changes.comparisons[step].matches.empty())
      printNote(printable(changes.later[step].name.toStdString()) +
                " has no row in common with the first run, and is left out.");
  }
  if (!changes.warnings().isEmpty()) printNote(printable(changes.warnings().toStdString()));
  std::vector<Metric> speeds;
  for (const AxisChoice& x : explore.xAxes()) speeds.push_back(x.metric);
  return changesFigure(changes, speeds, explore.hiddenCodecs, theme());
}

void Plotter::writeReport() {
  if (!imageOption.empty())
    throw UsageError("{} is for PNG, SVG and PDF; a report has every view, at the reader's size",
                     imageOption);
  const std::vector<OpenRun> runs = chosenRuns();
  explore.bothSpeeds |= !choosesX;
  explore.x.logarithmic = xLogarithmic.value_or(explore.x.logarithmic);
  explore.y.logarithmic = yLogarithmic.value_or(explore.y.logarithmic);
  const OffscreenApplication application;
  Report report(runs, {explore, allLinks(), errorMeasure, showTime, theme(), yLogarithmic.has_value()});
  if (title) report.title = *title;
  ReportPage page(std::move(report));
  while (page.drawNext()) {
  }
  page.save(figurePath);
}

void Plotter::writeImage() {
  checkFigurePath(figurePath, ", or .html for a report");
  const double resolution = dotsPerInch.value_or(preset->dotsPerInch);
  const FigureSize image{parseFigureSize(qt(size.value_or(preset->size)), resolution), resolution,
                         fontPoints ? *fontPoints : preset->fontPoints};
  const std::vector<OpenRun> runs = withoutHosts(chosenRuns());
  const Run run = runs[0].run.read();
  explore.x.logarithmic = xLogarithmic.value_or(isBestLogarithmic(explore.x.metric, hasLossyRows(run.rows)));
  explore.y.logarithmic = yLogarithmic.value_or(isBestLogarithmic(explore.y.metric, hasLossyRows(run.rows)));

  const OffscreenApplication application;
  const std::vector<OpenRun> machines = byMachine(runs);
  Figure figure = runs.size() > 1 || overlays(machines) ? changesOf(machines) : figureOf(run, theme());
  if (panel) figure = figure.withOnlyPanel(panel - 1);
  if (title || preset->isForAPaper) figure.title = qt(title.value_or(""));
  if (noCaption || preset->isForAPaper) figure.caption.clear();
  const Drawing drawing(figure, image);
  drawing.save(figurePath);
  if (!csvPath.empty()) writeFileAtomically(outputPath(csvPath), toCsv(drawnTable(figure)));
  if (!drawing.warning().isEmpty()) printNote(drawing.warning().toStdString());
}

}  // namespace

void writePlot(PlotRequest request) {
  request.explore.route = request.routing.routeOrDefault();
  Plotter plotter{std::move(request)};
  isReportPath(plotter.figurePath) ? plotter.writeReport() : plotter.writeImage();
}

}  // namespace packscope
