#include "ui/advice/advice_page.h"

#include <QEvent>
#include <QSplitter>
#include <QStackedWidget>

#include "core/tables/advice_tables.h"
#include "ui/advice/advice_figures.h"
#include "ui/advice/advice_grid.h"
#include "ui/advice/invitation.h"
#include "ui/advice/question_controls.h"
#include "ui/charts/figure_view.h"
#include "ui/models/command_line.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"

namespace packscope {
namespace {

constexpr const char* otherFiguresText =
    "The search was for other figures or rules, so these are only its finalists, ranked again.";

QSplitter* makeAdviceSplitter(const QString& name, Qt::Orientation direction, QWidget* first, QWidget* second,
                              int firstPercent) {
  auto* splitter = remembered(named(new QSplitter(direction), name));
  splitter->addWidget(first);
  splitter->addWidget(second);
  splitter->setHandleWidth(8);
  splitter->setSizes({firstPercent * 100, (100 - firstPercent) * 100});
  splitter->setCollapsible(0, false);
  return splitter;
}

}  // namespace

AdvicePage::AdvicePage(Workbench& workbench)
    : Page("Advice", workbench),
      searches_(workbench),
      controls_(new QuestionControls(workbench)),
      body_(new QStackedWidget),
      invitation_(new Invitation),
      verdict_(named(new VerdictLabel, "Verdict")),
      otherFigures_(
          named(makeWrappedLabel(QString(otherFiguresText) + " Find the best searches anew.", "emphasis"),
                "Other figures")),
      limits_(named(makeWrappedLabel({}, "small"), "Limits of the advice")),
      costs_(named(new FigureView, "Cost chart")),
      reach_(named(new FigureView, "Range chart")),
      finalists_(mainGrid(new GridView("Finalists"))) {
  finalists_->setSelectionMode(QAbstractItemView::SingleSelection);
  for (QLabel* label : {otherFigures_, limits_}) label->setContentsMargins(10, 0, 10, 0);
  costs_->installEventFilter(this);
  QSplitter* charts =
      makeAdviceSplitter("Advice charts splitter", Qt::Horizontal, makeCard(costs_), makeCard(reach_), 52);
  QSplitter* results = makeAdviceSplitter("Advice splitter", Qt::Vertical, charts, makeCard(finalists_), 64);
  body_->addWidget(invitation_);
  body_->addWidget(makeColumn({verdict_, otherFigures_, limits_, results}, results, 6));
  layOutPage(makeCard(controls_), body_);

  connect(controls_, &QuestionControls::changed, this, &AdvicePage::refreshSoon);
  connect(controls_, &QuestionControls::searchWanted, this, &AdvicePage::search);
  connect(invitation_, &Invitation::accepted, this, &AdvicePage::search);
  connect(&searches_, &Searches::changed, this, &AdvicePage::refreshSoon);
  connect(&workbench, &Workbench::adviceWanted, this, [this](Goal goal) {
    emit frontWanted();
    controls_->startOn(goal);
  });
  for (FigureView* chart : {costs_, reach_}) connect(chart, &FigureView::clicked, this, &AdvicePage::pick);
  connect(finalists_, &GridView::selectedByUser, this,
          [this](const QStringList& ids) { pick(ids.value(0)); });
}

bool AdvicePage::hasData() const {
  const DatasetPtr dataset = workbench().subject();
  return dataset && dataset->canBeMeasured() && !workbench().codecs.catalog().codecs().empty();
}

void AdvicePage::search() {
  if (hasData() && controls_->problem().isEmpty())
    searches_.start(controls_->question(), controls_->budget());
}

void AdvicePage::refresh() {
  const Question& question = controls_->question();
  const auto current = [this]() -> Searches::DonePtr {
    const Question& now = controls_->question();
    return controls_->problem().isEmpty() && !searches_.isRunning(now) ? searches_.find(now) : nullptr;
  };
  const Searches::DonePtr done = current();
  controls_->setCanSearch(hasData() && !searches_.isRunning(question));
  if (!shown_ || shown_->search != done) explain();
  if (!done) return;
  analyse(
      [done, question, bounds = workbench().loss().bounds] {
        return std::make_shared<const Advice>(done, question, bounds);
      },
      [this, current](AdvicePtr advice) {
        if (advice->search == current()) present(std::move(advice));
      });
}

void AdvicePage::explain() {
  const Question& question = controls_->question();
  shown_.reset();
  picked_.clear();
  finalists_->setGrid({});
  body_->setCurrentWidget(invitation_);
  if (workbench().savedRun()) {
    invitation_->tell("A saved run has no bytes to search",
                      "Choose this machine under Showing, and tick a dataset.");
  } else if (!controls_->problem().isEmpty()) {
    invitation_->tell("One field needs another look", {}, controls_->problem());
  } else if (searches_.isRunning(question)) {
    invitation_->tellOfSearch();
  } else if (!hasData()) {
    invitation_->tell("There is nothing to search yet", workbench().whyEmpty());
  } else if (searches_.find(question)) {
    invitation_->tell({}, "Ranking the finalists…");
  } else {
    invitation_->invite(*workbench().subject(), question, controls_->budget(), searches_.failure(question));
  }
}

// The volume only scales the costs.
bool AdvicePage::isForOtherFigures() const {
  const auto flagsOf = [](Question question) {
    question.route.volumeBytes = 0;
    return CommandLine({}).add(question, {}).text();
  };
  const SearchRequest& searched = shown_->search->request;
  return flagsOf(searched.question) != flagsOf(shown_->found.question) ||
         (searched.dataset->hasFloats() && searched.bounds != workbench().loss().bounds);
}

void AdvicePage::present(AdvicePtr advice) {
  const bool isNew = !std::exchange(shown_, std::move(advice));
  verdict_->answer(shown_->verdict, isForOtherFigures());
  if (!hasResults()) setRole(verdict_, "refusal");
  otherFigures_->setVisible(isForOtherFigures());
  limits_->setText(shown_->limits + ' ' + shown_->notice);
  finalists_->setGrid(adviceGrid(shown_));
  if (isNew) finalists_->sortBy(shown_->isStorage() ? "Cost" : "Time", Qt::AscendingOrder);
  body_->setCurrentIndex(1);
  draw();
}

QString AdvicePage::selectedId() const {
  if (shown_->entryOf(picked_)) return picked_;
  return hasResults() ? shown_->entryOf(shown_->found.best()).id : QString();
}

void AdvicePage::pick(const QString& id) {
  picked_ = id;
  drawer_.request();
}

void AdvicePage::draw() {
  if (!shown_) return;
  constexpr int framePixels = 76;
  constexpr int barPixels = 24;
  const QString id = selectedId();
  const QStringList selected = id.isEmpty() ? QStringList() : QStringList(id);
  costs_->setFigure(costFigure(shown_, id, (costs_->height() - framePixels) / barPixels, currentTheme()));
  costs_->setSelected(selected);
  reach_->setFigure(reachFigure(shown_, id, currentTheme()));
  finalists_->setSelected(selected);
}

// A higher chart has room for more bars.
bool AdvicePage::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) drawer_.request();
  return false;
}

StoredRun AdvicePage::shownRun() const {
  const Searches::DonePtr done = searches_.find(controls_->question());
  return done ? done->finalists : Page::shownRun();
}

Figure AdvicePage::figure(const Theme& theme) const {
  if (!hasResults()) return {theme};
  constexpr int mostBars = 10;
  Figure figure = costs_->withZoom(costFigure(shown_, selectedId(), mostBars, theme));
  figure.plots << reach_->withZoom(reachFigure(shown_, selectedId(), theme)).plots;
  figure.columns = 1;
  figure.title = qt(shown_->found.study.dataset->title + ": the best for " +
                    (shown_->isStorage() ? "" : "a ") + std::string(nameOf(shown_->found.question.goal)));
  figure.notice = (QString(isForOtherFigures() ? otherFiguresText : "") + ' ' + shown_->notice).trimmed();
  figure.caption = shown_->verdict + ' ' + shown_->limits + ' ' + shown_->caption;
  return figure;
}

LazyTable AdvicePage::table() const {
  return [shown = hasResults() ? shown_ : nullptr] {
    return shown ? recommendationTable(shown->found) : Table();
  };
}

QString AdvicePage::command() const {
  if (!hasData() || !controls_->problem().isEmpty()) return {};
  const DatasetPtr dataset = workbench().subject();
  return recommendCommandFor(
      workbench(), {.dataset = dataset,
                    .catalog = workbench().codecs.catalogFor(*dataset),
                    .question = controls_->question(),
                    .budget = controls_->budget(),
                    .bounds = dataset->hasFloats() ? workbench().loss().bounds : std::vector<ErrorBound>()});
}

std::optional<RecipeTarget> AdvicePage::recipeTarget() const { return controls_->question().format; }

}  // namespace packscope
