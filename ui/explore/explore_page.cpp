#include "ui/explore/explore_page.h"

#include "core/tables/result_tables.h"
#include "core/words/overview.h"
#include "core/words/run_words.h"
#include "ui/charts/figure_view.h"
#include "ui/explore/chart_controls.h"
#include "ui/explore/headline_bar.h"
#include "ui/models/command_line.h"
#include "ui/parts/chunk_and_link.h"
#include "ui/parts/result_grid.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"

namespace packscope {

ExplorePage::ExplorePage(Workbench& workbench)
    : Page("Explore", workbench),
      headlines_(new HeadlineBar),
      saving_(named(new VerdictLabel, "Saving")),
      controls_(new ChartControls),
      chart_(named(new FigureView, "Explore chart")),
      comparison_(named(new ElidedLabel, "Comparison")),
      grid_(new GridView("Results")),
      sideControls_(makeChunkAndLinkRow(workbench)) {
  sideControls_->setParent(this);
  comparison_->setContentsMargins(8, 0, 8, 3);
  grid_->sortBy("Ratio", Qt::DescendingOrder);
  layOutPage(makeColumn({saving_, headlines_}, nullptr, 8),
             makeCard(makeColumn({controls_, chart_, comparison_}, chart_)), makeCard(grid_));

  connect(&workbench.runs, &RunList::merged, this, &Page::frontWanted);
  connect(controls_, &ChartControls::changed, this, &ExplorePage::refreshSoon);
  connect(controls_, &ChartControls::zoomResetWanted, chart_, &FigureView::resetZoom);
  connect(chart_, &FigureView::zoomChanged, controls_, &ChartControls::setZoomed);
  connect(chart_, &FigureView::hiddenChanged, this, &ExplorePage::refreshSoon);
  connect(chart_, &FigureView::clicked, this, &ExplorePage::pick);
  connect(grid_, &GridView::selectedByUser, this, &ExplorePage::select);

  connect(&workbench.route, &RouteChoice::changed, this, &ExplorePage::refreshSoon);
}

std::vector<RowKey> ExplorePage::wantedRows() const {
  if (workbench().savedRun()) return {};
  return workbench().plannedRows();
}

Figure ExplorePage::figure(const Theme& theme) const {
  if (!shown_) return {theme};
  return chart_->withZoom(exploreFigure(shown_->run, shown_->results, shown_->options, theme));
}

LazyTable ExplorePage::table() const {
  return
      [shown = shown_] { return shown ? benchTable(shown->all, shown->options.fullShortlist()) : Table(); };
}

LazyTable ExplorePage::readableTable() const {
  std::vector<Result> sorted;
  for (const int row : grid_->gridModel().order()) sorted.push_back(results_->at(row));
  return [sorted = std::move(sorted)] { return paperTable(sorted); };
}

QString ExplorePage::command() const {
  const OpenRun* saved = workbench().runs.shown();
  if (!saved) return benchCommandFor(workbench(), wantedRows(), options().fullShortlist(), pinned_);
  if (saved->path.empty()) return {};
  const ExploreOptions chosen = options();
  CommandLine command("packscope plot");
  command.add(saved->path.string()).add("-o", "figure.png");
  if (saved->run.byMachine().size() > 1) command.add("--view", "explore");
  for (const auto& [name, axis] : {std::pair{std::string("--x"), chosen.x}, {"--y", chosen.y}}) {
    command.add(name, infoOf(axis.metric).name);
    if (axis.logarithmic != isBestLogarithmic(axis.metric, hasLossyRows(saved->run.keys())))
      command.add(name + "-scale", axis.logarithmic ? "log" : "linear");
  }
  const Shortlist& shortlist = chosen.shortlist;
  if (chosen.x.metric == Metric::LinkTime || chosen.y.metric == Metric::LinkTime ||
      shortlist.by == Metric::LinkTime)
    command.add(workbench().route);
  for (const QString& codec : chosen.hiddenCodecs) command.add("--hide", codec.toStdString());
  return command.addIf(chosen.bothSpeeds, "--both-speeds")
      .addIf(chosen.total, "--total")
      .addIf(chosen.frontierOnly, "--frontier")
      .addIf(currentTheme().isDark, "--dark")
      .add(shortlist)
      .text();
}

ExploreOptions ExplorePage::options() const {
  ExploreOptions chosen = controls_->options();
  chosen.hiddenCodecs = chart_->hidden();
  chosen.route = workbench().route.route();
  // A saved run has only the pairs that it was measured with.
  if (!workbench().savedRun()) chosen.baseline = pinned_.value_or(Spec()).text;
  return chosen;
}

void ExplorePage::refresh() {
  analyse(
      [stored = shownRun(), options = options(), theme = currentTheme(),
       chunkBytes = workbench().chunkBytes(),
       // Whoever saved a run may have been only looking.
       allows = workbench().savedRun() || workbench().loss().bounds.empty() ? ErrorBound()
                                                                            : workbench().loss().bounds[0]] {
        Run run = stored.read();
        std::vector<Result> all = allResults(run, options);
        std::vector<Result> results = narrowed(all, options);
        const Overview overview = overviewOf(run, all, options.route, chunkBytes, allows);
        Figure figure = exploreFigure(run, results, options, theme);
        figure.notice = (qt(overview.leftOut) + ' ' + figure.notice).trimmed();
        return std::make_shared<const Analysis>(
            Analysis{options, std::move(run), std::move(all), std::move(results), overview.headlines,
                     qt(overview.sentence), overview.isEarly, std::move(figure)});
      },
      [this](std::shared_ptr<const Analysis> analysis) { present(std::move(analysis)); });
}

void ExplorePage::present(std::shared_ptr<const Analysis> analysis) {
  shown_ = std::move(analysis);
  const ExploreOptions& options = shown_->options;
  results_ = {shown_, &shown_->results};
  controls_->setSeveralDatasets(hasSeveralInputs(shown_->run.rows));
  controls_->setLossy(hasLossyRows(shown_->run.rows));
  headlines_->setHeadlines(shown_->headlines);
  saving_->answer(shown_->subject, shown_->isEarly);

  Figure figure = shown_->figure;
  if (figure.plots.isEmpty())
    figure.plots << Plot{.x = axisFor(options.x, options.route), .y = axisFor(options.y, options.route)};
  const bool allHidden = !options.hiddenCodecs.isEmpty() && std::ranges::any_of(*results_, &Result::measured);
  for (Plot& plot : figure.plots)
    plot.emptyText = allHidden ? "Click a codec in the legend to show it again." : workbench().whyEmpty();
  figure.details = [this](const QString& id) { return find(id) ? resultTooltip(*find(id)) : QString(); };
  chart_->setFigure(std::move(figure));
  grid_->setGrid(resultGrid(results_));
  showComparison();
}

void ExplorePage::pick(const QString& id, bool adding) {
  QStringList ids = adding ? grid_->selected() : QStringList();
  if (!id.isEmpty() && ids.removeAll(id) == 0) ids << id;
  select(ids.last(std::min<qsizetype>(ids.size(), 2)));
}

void ExplorePage::select(const QStringList& ids) {
  grid_->setSelected(ids);
  chart_->setSelected(ids);
  const Result* first = ids.size() == 1 || ids.size() == 2 ? find(ids[0]) : nullptr;
  const bool canPair =
      first && first->measured() && !first->isLossy() && !first->dataset->isTotal && !workbench().savedRun();
  const std::optional<Spec> before =
      std::exchange(pinned_, canPair ? std::optional(first->spec) : std::nullopt);
  showComparison();
  if (before.value_or(Spec()).text != pinned_.value_or(Spec()).text) emit wantedRowsChanged();
}

void ExplorePage::showComparison() {
  const QStringList& ids = grid_->selected();
  const Result* first = ids.size() == 1 || ids.size() == 2 ? find(ids[0]) : nullptr;
  const Result* second = ids.size() == 2 ? find(ids[1]) : nullptr;
  const bool comparing = first && second;
  comparison_->setText(
      comparing ? qt(compareInWords(*second, *first))
      : first   ? "Ctrl-click a second point or row to compare it with " + qt(first->label()) +
                    (pinned_ ? ". The others are timed back to back with it, as their baseline." : ".")
              : "Click a point to pin it, Ctrl-click another to compare, or double-click for its code. "
                "Drag or scroll to zoom; right-drag to pan.");
  setRole(comparison_, comparing ? "emphasis" : "small");
}

const Result* ExplorePage::find(const QString& id) const {
  const qsizetype row = grid_->gridModel().grid().ids.indexOf(id);
  return row < 0 ? nullptr : &results_->at(row);
}

}  // namespace packscope
