#include "ui/pages/page.h"

#include <QEvent>
#include <QSlider>
#include <QSpinBox>
#include <QSplitter>

#include "ui/models/command_line.h"
#include "ui/views/advice.h"
#include "ui/views/edited_figure.h"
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
  connect(&workbench.picks, &Picks::changed, this, [this] {
    if (!isVisible()) return;
    showPicks();
    if (gridView_ && showsPicks_) gridView_->scrollToRow(inspected_.back().pick.id);
    if (result().selected) refreshSoon();  // It is drawn around its selection.
  });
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
  if (!chartViews_.isEmpty()) asked.options.hiddenNames = chartViews_[0]->hidden();
  asked.selected = showsPicks_ ? inspected_.back().pick.id : workbench_.picks.last().id;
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
  return plotCommand(workbench_.runs.shown()->path, withKeptEdits(asked.options, workbench_.figures));
}

QString Page::plotCommand(const std::filesystem::path& run, const ViewOptions& options) {
  if (run.empty()) return {};
  return qt(commandLine(commandLine("packscope plot", {run, "-o", "figure.png"}),
                        viewOptions().arguments(options)));
}

Figure Page::figure(const Theme& theme) const {
  return hasResults() ? zoomed(result().figure(theme), zooms()) : Figure{theme};
}

int Page::panelInFront() const {
  const bool showsOneOfSeveral = shown_.charts.size() > 1 &&
                                 std::ranges::count_if(chartViews_, &QWidget::isVisible) == 1 &&
                                 shown_.charts[0].plots.size() == 1;
  return showsOneOfSeveral ? static_cast<int>(std::ranges::find_if(chartViews_, &QWidget::isVisible) -
                                              chartViews_.begin()) +
                                 1
                           : 0;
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
    return Shown{asked, result, result.charts ? result.charts(asked.options.theme()) : QList<Figure>(),
                 result.choices()};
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
  const bool hadRows = !before.result.grid.ids.isEmpty();
  showPicks();
  if (showsPicks_ && gridView_ && !hadRows) gridView_->scrollToRow(inspected_.back().pick.id);
  // Only now is it known what this view calls the selection.
  if (showsPicks_ && now.selected && *now.selected != inspected_.back().pick.id &&
      shown_.input.selected != input().selected)
    refreshSoon();
  present();
}

Choices Page::choicesCalled(const QStringList& ids) const {
  std::vector<Pick> wanted;
  for (const QString& id : ids) wanted.push_back({id});
  return matching(shown_.choices, wanted);
}

Choices Page::suggested() const {
  if (const Choices own = choicesCalled({result().selected.value_or("")}); !own.empty()) return own;
  for (const Headline& line : result().headlines) {
    if (!line.row) continue;
    if (const Choices winner = matching(shown_.choices, {Pick::of(*line.row)}); !winner.empty())
      return winner;
  }
  const auto ratioOf = [](const Choice& choice) {
    return choice.result && choice.result->measured() ? choice.result->ratio() : 0;
  };
  const auto smallest = std::ranges::max_element(shown_.choices, {}, ratioOf);
  return smallest != shown_.choices.end() && ratioOf(*smallest) > 0 ? Choices{*smallest} : Choices();
}

void Page::showPicks() {
  inspected_ = matching(shown_.choices, workbench_.picks.all());
  showsPicks_ = !inspected_.empty();
  if (!showsPicks_) inspected_ = suggested();
  QStringList ids;
  for (const Choice& choice : inspected_) ids << choice.pick.id;
  // The rows of some tables are no configurations, and have a selection of their own.
  const QStringList& rows = result().grid.ids;
  if (rows.isEmpty() || (!ids.isEmpty() && rows.contains(ids.back()))) {
    highlight(ids);
  } else if (result().selected) {
    highlight({*result().selected});
  }
  emit inspectedChanged();
}

void Page::pick(const QStringList& ids) {
  std::vector<Pick> picks;
  for (const Choice& choice : choicesCalled(ids)) picks.push_back(choice.pick);
  if (picks.size() != static_cast<size_t>(ids.size())) {
    if (result().grid.ids.contains(ids.back())) highlight({ids.back()});
    return emit picked(ids.back());
  }
  if (picks == workbench_.picks.all()) return showPicks();
  workbench_.picks.set(picks);
}

FigureView* Page::addChart(const QString& name, bool picksRows) {
  auto* chart = named(new FigureView, name);
  chartViews_ << chart;
  connect(chart, &FigureView::hiddenChanged, this, &Page::refreshSoon);
  connect(chart, &FigureView::clicked, this, [this, picksRows](const QString& id, bool adding) {
    if (!picksRows) return;
    QStringList ids;
    for (const Choice& choice : adding ? inspected_ : Choices()) ids << choice.pick.id;
    if (!id.isEmpty() && ids.removeAll(id) == 0) ids << id;
    pick(ids.last(std::min<qsizetype>(ids.size(), 2)));
  });
  return chart;
}

GridView* Page::addGrid(const QString& name) {
  gridView_ = new GridView(name);
  connect(gridView_, &GridView::selectedByUser, this, [this] { pick(QStringList(gridView_->selected())); });
  // The row that the view suggests looks selected already.
  connect(gridView_, &GridView::clicked, this, [this] { pick(QStringList(gridView_->selected())); });
  return gridView_;
}

void Page::highlight(const QStringList& ids) {
  if (gridView_) gridView_->setSelected(ids);
  if (!chartViews_.isEmpty()) chartViews_[0]->setSelected(ids);
}

void Page::setControls(std::initializer_list<QWidget*> controls) { controls_ = makeRowWidget(controls); }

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
  auto* splitter = remembered(named(new QSplitter(Qt::Vertical), objectName() + " splitter"));
  splitter->addWidget(upper);
  splitter->addWidget(lower);
  splitter->setHandleWidth(8);
  splitter->setSizes({upperPercent * 100, (100 - upperPercent) * 100});
  splitter->setCollapsible(0, false);
  layOutPage(head, splitter);
}

void Page::layOutPage(std::initializer_list<QWidget*> head, QWidget* body) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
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

}  // namespace packscope
