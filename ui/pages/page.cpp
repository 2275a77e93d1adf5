#include "ui/pages/page.h"

#include <QEvent>
#include <QSlider>
#include <QSpinBox>
#include <QSplitter>

#include "ui/models/command_line.h"
#include "ui/views/advice.h"
#include "ui/views/view_list.h"

namespace packscope {

Page::Page(const View& view, Workbench& workbench)
    : view_(view), workbench_(workbench), busy_(makeLabel("Working out this view…", "busy")) {
  named(this, view.title);
  busy_->setParent(this);
  busy_->hide();
  slowTimer_.setSingleShot(true);
  slowTimer_.setInterval(std::chrono::milliseconds(700));
  slowTimer_.callOnTimeout(this, &Page::showBusy);
  connect(&workbench, &Workbench::selectionChanged, this, &Page::wantedRowsChanged);
  connect(this, &Page::wantedRowsChanged, this, &Page::refreshSoon);
  connect(&workbench.measurer, &Measurer::rowsChanged, this, [this] {
    if (isVisible()) hasResults() ? refresher_.request() : refresher_.requestNow();
  });
  connect(&workbench.route, &RouteChoice::changed, this, &Page::refreshSoon);
}

ViewInput Page::input() const {
  ViewInput asked{.options = {.view = view_.name, .dark = currentTheme().isDark, .edits = {zooms()}},
                  .dataset = view_.hasSubject() ? workbench_.subject() : nullptr,
                  .links = workbench_.route.links(),
                  .whyNoRows = {},
                  .isLive = !workbench_.savedRun(),
                  .isMeasuring = workbench_.measurer.isRunning(),
                  .ticked = {.chunkBytes = workbench_.chunkBytes()}};
  if (asked.isLive)
    asked.ticked = {workbench_.datasets.ticked(), workbench_.codecs.specs(),
                    workbench_.codecs.specsWithCopy(), workbench_.chunkBytes(), workbench_.loss()};
  if (!chartViews_.isEmpty()) asked.options.hiddenCodecs = chartViews_[0]->hidden();
  ask(asked);
  return asked;
}

StoredRun Page::runFor(const ViewInput& asked) const {
  const StoredRun run = asked.isLive ? workbench_.liveRun(view_.rows(asked)) : *workbench_.savedRun();
  return asked.advice ? runForAdvice(run, asked) : run;
}

std::vector<Zoom> Page::zooms() const {
  std::vector<Zoom> all;
  unsigned number = 0;
  for (const FigureView* chart : chartViews_) {
    for (const auto& panel : chart->figureScene().panels()) {
      ++number;
      if (panel->isZoomed())
        all.push_back({number, panel->geometry().content().x.shownValues(),
                       panel->geometry().content().y.shownValues()});
    }
  }
  return all;
}

QString Page::commandFor(ViewInput asked) const {
  if (asked.isLive)
    return benchCommandFor(workbench_, view_.rows(asked), asked.options.fullShortlist(),
                           asked.ticked.baseline, asked.options.linesPerSecond.value_or(usualLinesPerSecond));
  if (asked.dataset) asked.options.datasets = {asked.dataset->label()};
  return plotCommand(workbench_.runs.shown()->path, asked.options);
}

QString Page::plotCommand(const std::filesystem::path& run, const ViewOptions& options) {
  if (run.empty()) return {};
  return qt(commandLine(commandLine("packscope plot", {run, "-o", "figure.png"}),
                        viewOptions().arguments(options)));
}

Figure Page::figure(const Theme& theme) const {
  return hasResults() ? FigureEdits{zooms()}.appliedTo(result().figure(theme)) : Figure{theme};
}

LazyTable Page::readableTable() const {
  if (const auto& readable = result().readableTable)
    return std::bind_front(readable, gridView_ ? gridView_->gridModel().order() : QList<int>());
  return gridView_ ? [shown = gridView_->shownTable()] { return shown; } : table();
}

void Page::draw(ViewInput asked) {
  analyse(workFor(std::move(asked)), [this](Shown shown) { display(std::move(shown)); });
}

std::function<Page::Shown()> Page::workFor(ViewInput asked) const {
  if (asked.whyNoRows.isEmpty()) asked.whyNoRows = workbench_.whyEmpty();
  return [view = view_, run = runFor(asked), asked] {
    const ViewResult result = view.of(run.read(), asked);
    return Shown{asked, result, result.charts ? result.charts(asked.options.theme()) : QList<Figure>()};
  };
}

void Page::display(Shown shown) {
  const Shown before = std::exchange(shown_, std::move(shown));  // The charts' tooltips still use it.
  const ViewResult& now = shown_.result;
  verdictLabel_->answer(now.verdict, now.isEarly);
  for (qsizetype i = 0; shown_.charts.isEmpty() && i < chartViews_.size(); ++i)
    chartViews_[i]->setFigure(emptyFigure(i == 0 ? now.whyEmpty : QString()));
  for (qsizetype i = 0; i < shown_.charts.size(); ++i)
    chartViews_[i]->setFigure(now.withTooltips(shown_.charts[i]));
  if (gridView_) gridView_->setGrid(now.grid);
  if (now.selected) highlight(now.selected->isEmpty() ? QStringList() : QStringList(*now.selected));
  present();
}

FigureView* Page::addChart(const QString& name, bool picksRows) {
  auto* chart = named(new FigureView, name);
  chartViews_ << chart;
  connect(chart, &FigureView::hiddenChanged, this, &Page::refreshSoon);
  connect(chart, &FigureView::clicked, this, [this, picksRows](const QString& id, bool adding) {
    if (!gridView_ || !picksRows) return;
    QStringList ids = adding && gridView_->selectionMode() != GridView::SingleSelection
                          ? gridView_->selected()
                          : QStringList();
    if (!id.isEmpty() && ids.removeAll(id) == 0) ids << id;
    highlight(ids.last(std::min<qsizetype>(ids.size(), 2)));
    emit picked(gridView_->selected());
  });
  return chart;
}

GridView* Page::addGrid(const QString& name) {
  gridView_ = new GridView(name);
  connect(gridView_, &GridView::selectedByUser, this, [this](const QStringList& ids) {
    highlight(ids);
    emit picked(ids);
  });
  return gridView_;
}

void Page::highlight(const QStringList& ids) {
  gridView_->setSelected(ids);
  chartViews_[0]->setSelected(ids);
}

void Page::onChange(QWidget* control, const std::function<void()>& call) {
  if (auto* combo = qobject_cast<QComboBox*>(control))
    connect(combo, &QComboBox::currentIndexChanged, this, call);
  if (auto* toggle = qobject_cast<QAbstractButton*>(control))
    connect(toggle, &QAbstractButton::toggled, this, call);
  if (auto* spin = qobject_cast<QSpinBox*>(control)) connect(spin, &QSpinBox::valueChanged, this, call);
  if (auto* spin = qobject_cast<QDoubleSpinBox*>(control))
    connect(spin, &QDoubleSpinBox::valueChanged, this, call);
  if (auto* slider = qobject_cast<QSlider*>(control)) connect(slider, &QSlider::valueChanged, this, call);
}

void Page::layOutPage(std::initializer_list<QWidget*> head, QWidget* upper, QWidget* lower,
                      int upperPercent) {
  layOutPage(head, makeSplitter(objectName() + " splitter", Qt::Vertical, upper, lower, upperPercent));
}

void Page::layOutPage(std::initializer_list<QWidget*> head, QWidget* body) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 10, 10, 10);
  layout->setSpacing(8);
  layout->addWidget(makeColumn(head, nullptr, 8));
  layout->addWidget(body, 1);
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

QWidget* makeControls(std::initializer_list<QWidget*> controls) {
  auto* row = new QWidget;
  row->setLayout(makeRow(controls));
  return makeCard(row, 6);
}

QWidget* makeSplitter(const QString& name, Qt::Orientation direction, QWidget* first, QWidget* second,
                      int firstPercent) {
  auto* splitter = remembered(named(new QSplitter(direction), name));
  splitter->addWidget(first);
  splitter->addWidget(second);
  splitter->setHandleWidth(8);
  splitter->setSizes({firstPercent * 100, (100 - firstPercent) * 100});
  splitter->setCollapsible(0, false);
  return splitter;
}

}  // namespace packscope
