#include "ui/compare/runs_page.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <algorithm>

#include "ui/charts/figure_view.h"
#include "ui/models/command_line.h"
#include "ui/parts/metric_box.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"

namespace packscope {

RunsPage::RunsPage(Workbench& workbench, QAction* openRuns)
    : Page("Runs", workbench),
      choice_(new RunChoice(workbench, openRuns)),
      speed_(makeMetricBox("Speed to compare", {Metric::CompressSpeed, Metric::DecompressSpeed})),
      verdict_(named(makeWrappedLabel({}, "verdict"), "Runs verdict")),
      warnings_(named(makeWrappedLabel({}, "warning"), "Runs warnings")),
      chart_(named(new FigureView, "Runs chart")),
      grid_(mainGrid(new GridView("Changes"))) {
  auto* controls = new QWidget;
  controls->setLayout(makeRow({choice_, nullptr, speed_}));
  layOutPage(makeColumn({makeCard(controls, 6), verdict_, warnings_}, nullptr, 8), makeCard(chart_),
             makeCard(grid_), 0.7);
  remembered(this);

  connect(choice_, &RunChoice::changed, this, &Page::wantedRowsChanged);
  connect(&workbench.runs, &RunList::opened, this, [this] {
    if (this->workbench().runs.all().size() > 1) emit frontWanted();
  });
  connect(speed_, &QComboBox::currentIndexChanged, this, &RunsPage::refreshSoon);
  connect(chart_, &FigureView::hiddenChanged, this, &RunsPage::refreshSoon);
  shareSelection(chart_, grid_);
}

Metric RunsPage::speed() const { return metricIn(*speed_); }

QString RunsPage::whyEmpty() const {
  if (!choice_->hasChoice()) {
    return "Open a saved run to compare it with this machine, or several to compare them with each other.\n"
           "File > Save the run and 'packscope-cli bench --json' make them. lzbench's CSV (-o4) opens too.";
  }
  const std::vector<OpenRun> runs = choice_->runs();
  if (runs.size() < 2) return "Choose two different runs above.";
  if (!choice_->usesLive()) return "These runs have no dataset, codec and chunk size in common.";
  if (workbench().measurer.isRunning()) return "Measuring…";
  if (!workbench().savedRun() && workbench().datasets.isLoading()) return workbench().whyEmpty();
  return (std::ranges::all_of(runs, &OpenRun::isLive)
              ? "These machines have not measured the same data. Press "
              : "None of that run's rows is measured now. Press ") +
         choice_->repeatText() + '.';
}

void RunsPage::refresh() {
  const std::vector<OpenRun> runs = choice_->runs();
  if (runs.size() < 2) return present(nullptr);
  analyse(
      [runs] {
        return std::make_shared<const RunChanges>(runs[0], std::vector(runs.begin() + 1, runs.end()));
      },
      [this](std::shared_ptr<const RunChanges> changes) { present(std::move(changes)); });
}

void RunsPage::present(std::shared_ptr<const RunChanges> changes) {
  changes_ = std::move(changes);
  verdict_->setText(changes_ ? changes_->verdict() : "There is nothing to compare yet.");
  warnings_->setText(hasResults() ? changes_->warnings() : QString());
  warnings_->setHidden(warnings_->text().isEmpty());
  Figure figure = hasResults() ? changesFigure(*changes_, {speed()}, chart_->hidden(), currentTheme())
                               : emptyFigure(whyEmpty());
  figure.details = [changes = changes_](const QString& id) { return changes->tooltipOf(id); };
  chart_->setFigure(std::move(figure));
  grid_->setGrid(changes_ ? changesGrid(changes_) : Grid());
  grid_->parentWidget()->setVisible(hasResults());
}

Figure RunsPage::figure(const Theme& theme) const {
  if (!hasResults()) return {theme};
  return chart_->withZoom(changesFigure(*changes_, {speed()}, chart_->hidden(), theme));
}

std::vector<OpenRun> RunsPage::comparedRuns() const {
  std::vector<OpenRun> runs{changes_->baseline};
  runs.insert(runs.end(), changes_->later.begin(), changes_->later.end());
  return runs;
}

LazyTable RunsPage::table() const {
  return [changes = changes_] { return changes ? changes->table() : Table(); };
}

QString RunsPage::command() const {
  if (!changes_ || changes_->baseline.path.empty()) return benchCommandFor(workbench(), wantedRows());
  QStringList lines;
  for (const OpenRun& run : changes_->later) {
    if (run.path.empty()) return benchCommandFor(workbench(), wantedRows());
    if (run.path == changes_->baseline.path)
      return CommandLine("packscope plot").add(run.path.string()).add("-o", "machines.png").text();
    lines << CommandLine("packscope-cli compare")
                 .add(changes_->baseline.path.string())
                 .add(run.path.string())
                 .text();
  }
  return lines.join('\n');
}

}  // namespace packscope
