#include "ui/compare/runs_page.h"

#include <QAction>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <algorithm>
#include <set>

#include "ui/charts/figure_view.h"
#include "ui/compare/same_selection.h"
#include "ui/models/command_line.h"
#include "ui/parts/metric_box.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"

namespace packscope {

namespace {

bool sharesData(const StoredRun& a, const StoredRun& b) {
  return std::ranges::any_of(datasetsOf(a.keys()),
                             [others = Counterparts(datasetsOf(b.keys()))](const DatasetPtr& dataset) {
                               return others.of(*dataset) != nullptr;
                             });
}

// The oldest that another can be compared with.
int usualBaseline(const std::vector<OpenRun>& runs) {
  for (const OpenRun& run : runs) {
    if (std::ranges::any_of(
            runs, [&](const OpenRun& other) { return &other != &run && sharesData(run.run, other.run); }))
      return static_cast<int>(&run - runs.data());
  }
  return 0;
}

}  // namespace

RunsPage::RunsPage(Workbench& workbench, QAction* openRuns)
    : Page("Runs", workbench),
      from_(makeCombo("From run")),
      to_(makeCombo("To run")),
      speed_(makeMetricBox("Speed to compare", {Metric::CompressSpeed, Metric::DecompressSpeed})),
      verdict_(named(makeWrappedLabel({}, "verdict"), "Runs verdict")),
      warnings_(named(makeWrappedLabel({}, "warning"), "Runs warnings")),
      chart_(named(new FigureView, "Runs chart")),
      grid_(mainGrid(new GridView("Changes"))) {
  QToolButton* open =
      makeButton("Open runs…", "Saved runs, or lzbench's CSV. You can also drop them on the window.");
  QToolButton* repeat =
      makeButton("Measure the same here",
                 "Tick the first run's datasets, codecs and chunk size, and compare it with this machine");
  for (QComboBox* box : {from_, to_}) box->setMaximumWidth(200);
  auto* controls = new QWidget;
  controls->setLayout(makeRow(
      {makeLabel(" From", "muted"), from_, makeLabel("to", "muted"), to_, open, repeat, nullptr, speed_}));
  layOutPage(makeColumn({makeCard(controls, 6), verdict_, warnings_}, nullptr, 8), makeCard(chart_),
             makeCard(grid_), 0.7);
  remembered(this);

  connect(open, &QToolButton::clicked, openRuns, &QAction::trigger);
  repeat->hide();
  connect(&workbench.runs, &RunList::changed, repeat,
          [repeat, &workbench] { repeat->setHidden(workbench.runs.all().empty()); });
  connect(repeat, &QToolButton::clicked, this, &RunsPage::measureTheSameHere);
  connect(&workbench.runs, &RunList::changed, this, &RunsPage::listRuns);
  connect(&workbench.runs, &RunList::opened, this, [this] {
    chosen_ = chosen_.section('\n', 0, 0);  // The new run is to be compared too.
    listRuns();
    if (this->workbench().runs.all().size() > 1) emit frontWanted();
  });
  for (QComboBox* box : {from_, to_}) connect(box, &QComboBox::activated, this, &RunsPage::keepChoice);
  connect(speed_, &QComboBox::currentIndexChanged, this, &RunsPage::refreshSoon);
  connect(chart_, &FigureView::hiddenChanged, this, &RunsPage::refreshSoon);
  shareSelection(chart_, grid_);
  listRuns();
}

void RunsPage::listRuns() {
  const std::vector<OpenRun>& runs = workbench().runs.all();
  for (QComboBox* box : {from_, to_}) {
    box->clear();
    for (const OpenRun& run : runs) box->addItem(run.name);
    box->addItem(liveRunName);
    box->setEnabled(!runs.empty());
  }
  if (runs.size() > 2) to_->addItem("each other saved run");
  from_->setCurrentIndex(usualBaseline(runs));
  from_->setCurrentText(chosen_.section('\n', 0, 0));
  to_->setCurrentIndex(runs.size() != 2 ? to_->count() - 1 : from_->currentIndex() == 1 ? 0 : 1);
  to_->setCurrentText(chosen_.section('\n', 1));
  emit wantedRowsChanged();
}

void RunsPage::keepChoice() {
  chosen_ = from_->currentText() + '\n' + to_->currentText();
  emit wantedRowsChanged();
}

void RunsPage::measureTheSameHere() {
  const int live = static_cast<int>(workbench().runs.all().size());
  const int from = from_->currentIndex() == live ? 0 : from_->currentIndex();
  const OpenRun theirs = workbench().runs.all().at(from);
  const SameSelection same = selectTheSame(workbench(), theirs.run.keys());
  const QString names = same.leftOut.mid(0, 12).join(", ") + (same.leftOut.size() > 12 ? "…" : ".");
  if (!same.hasData)
    return emit workbench().failed("First add the data that " + theirs.name + " measured: " + names);
  if (!same.leftOut.isEmpty())
    emit workbench().failed("This much of " + theirs.name + " is not measured here: " + names);
  from_->setCurrentIndex(from);
  to_->setCurrentIndex(live);
  workbench().runs.show(nullptr);
  keepChoice();
}

std::vector<size_t> RunsPage::laterIndices() const {
  const size_t saved = workbench().runs.all().size();
  const auto to = static_cast<size_t>(to_->currentIndex());
  std::vector<size_t> indices;
  for (size_t i = 0; i <= saved; ++i) {
    if (static_cast<int>(i) != from_->currentIndex() && (to > saved ? i < saved : i == to))
      indices.push_back(i);
  }
  return indices;
}

OpenRun RunsPage::runAt(size_t index) const {
  if (index < workbench().runs.all().size()) return workbench().runs.all()[index];
  return {liveRunName, {}, workbench().liveRun(workbench().plannedRows())};
}

Metric RunsPage::speed() const { return metricIn(*speed_); }

bool RunsPage::usesLive() const {
  const int live = static_cast<int>(workbench().runs.all().size());
  return live > 0 && (from_->currentIndex() == live || to_->currentIndex() == live);
}

std::vector<RowKey> RunsPage::wantedRows() const {
  if (!usesLive()) return {};
  const Counterparts ticked(workbench().datasets.ticked());
  std::set<DatasetPtr> comparable;
  for (const OpenRun& saved : workbench().runs.all()) {
    for (const DatasetPtr& theirs : datasetsOf(saved.run.keys())) comparable.insert(ticked.of(*theirs));
  }
  std::vector<RowKey> rows = workbench().plannedRows();
  std::erase_if(rows, [&](const RowKey& row) { return !comparable.contains(row.dataset); });
  return rows;
}

QString RunsPage::whyEmpty() const {
  if (workbench().runs.all().empty()) {
    return "Open a saved run to compare it with this machine, or several to compare them with each other.\n"
           "File > Save the run and 'packscope-cli bench --json' make them. lzbench's CSV (-o4) opens too.";
  }
  if (laterIndices().empty()) return "Choose two different runs above.";
  if (!usesLive()) return "These runs have no dataset, codec and chunk size in common.";
  return workbench().measurer.isRunning()
             ? "Measuring…"
             : "This machine has measured none of that run's rows. Press Measure the same here.";
}

void RunsPage::refresh() {
  std::vector<OpenRun> later;
  for (const size_t index : laterIndices()) later.push_back(runAt(index));
  if (later.empty()) return present(nullptr);
  analyse([baseline = runAt(from_->currentIndex()),
           later] { return std::make_shared<const RunChanges>(baseline, later); },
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
    lines << CommandLine("packscope-cli compare")
                 .add(changes_->baseline.path.string())
                 .add(run.path.string())
                 .text();
  }
  return lines.join('\n');
}

}  // namespace packscope
