#include "ui/page/page.h"

#include <QEvent>
#include <QLabel>
#include <QSplitter>
#include <algorithm>

#include "core/runs/host_aliases.h"
#include "ui/charts/figure_view.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"

namespace packscope {
namespace {

HostAliases aliasesIn(const Workbench& workbench) {
  HostAliases aliases;
  for (const Host& host : workbench.machines.hosts()) aliases.add(host.name);
  for (const OpenRun& open : workbench.runs.all()) aliases.add(datasetsOf(open.run.keys()));
  return aliases;
}

}  // namespace

Page::Page(const QString& title, Workbench& workbench)
    : workbench_(workbench), busy_(makeLabel("Working out this view…", "busy")) {
  named(this, title);
  busy_->setParent(this);
  busy_->hide();
  slowTimer_.setSingleShot(true);
  slowTimer_.setInterval(std::chrono::milliseconds(700));
  slowTimer_.callOnTimeout(this, &Page::showBusy);
  connect(&workbench, &Workbench::selectionChanged, this, &Page::wantedRowsChanged);
  connect(this, &Page::wantedRowsChanged, this, &Page::refreshSoon);
  connect(&workbench.measurer, &Measurer::rowsChanged, this, &Page::refreshSoon);
}

StoredRun Page::shownRun() const {
  return workbench_.savedRun() ? *workbench_.savedRun() : workbench_.liveRun(wantedRows());
}

Figure Page::figureToShare(const Theme& theme) const {
  Figure shared = figure(theme);
  const HostAliases aliases = aliasesIn(workbench_);
  shared.forEachText(
      [&](QString& text) { text = QString::fromStdString(aliases.hiddenIn(text.toStdString())); });
  return shared;
}

LazyTable Page::tableToShare() const {
  return [readable = readableTable(), aliases = aliasesIn(workbench_)] {
    Table shared = readable();
    for (std::string& heading : shared.columns) heading = aliases.hiddenIn(heading);
    for (std::vector<Cell>& row : shared.rows) {
      for (Cell& cell : row) cell.text = aliases.hiddenIn(cell.text);
    }
    return shared;
  };
}

LazyTable Page::readableTable() const {
  if (!mainGrid_) return table();
  return [table = mainGrid_->shownTable()] { return table; };
}

void Page::layOutPage(QWidget* head, QWidget* upper, QWidget* lower, double upperShare) {
  auto* splitter = remembered(named(new QSplitter(Qt::Vertical), objectName() + " splitter"));
  splitter->addWidget(upper);
  splitter->addWidget(lower);
  splitter->setHandleWidth(8);
  splitter->setSizes({qRound(upperShare * 10000), qRound((1 - upperShare) * 10000)});
  splitter->setCollapsible(0, false);
  layOutPage(head, splitter);
}

void Page::layOutPage(QWidget* head, QWidget* body) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 10, 10, 10);
  layout->setSpacing(8);
  layout->addWidget(head);
  layout->addWidget(body, 1);
}

void Page::shareSelection(FigureView* chart, GridView* grid) {
  connect(grid, &GridView::selectedByUser, chart, &FigureView::setSelected);
  connect(chart, &FigureView::clicked, grid, [chart, grid](const QString& id) {
    grid->setSelected(id.isEmpty() ? QStringList() : QStringList(id));
    chart->setSelected(grid->selected());
  });
}

bool Page::isComplete() const {
  return !isAnalysing() && workbench_.hasStarted() && !workbench_.datasets.isLoading() &&
         std::ranges::count(workbench_.results->findAll(wantedRows()), Status::Pending, &Row::status) == 0;
}

// A trace of a million calls takes seconds to simulate, and until then the view shows the state before.
void Page::showBusy() {
  busy_->adjustSize();
  busy_->move((width() - busy_->width()) / 2, height() / 3);
  busy_->raise();
  busy_->show();
}

void Page::endAnalysis() {
  slowTimer_.stop();
  busy_->hide();
}

void Page::refreshSoon() {
  if (isVisible()) refresher_.request();
}

void Page::showEvent(QShowEvent* /*event*/) { refresher_.request(); }

void Page::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) refreshSoon();
}

}  // namespace packscope
