#include <QEvent>
#include <QStackedWidget>

#include "ui/models/command_line.h"
#include "ui/pages/invitation.h"
#include "ui/pages/pages.h"
#include "ui/pages/question_controls.h"
#include "ui/views/advice.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// The best configuration for the user's own goal, figures and rules.
class AdvicePage : public Page {
 public:
  explicit AdvicePage(Workbench& workbench) : Page(viewCalled("advice"), workbench) {
    finalists_->setSelectionMode(QAbstractItemView::SingleSelection);
    for (QLabel* label : {otherFigures_, limits_}) label->setContentsMargins(10, 0, 10, 0);
    costs_->installEventFilter(this);
    QWidget* charts = makeSplitter("Advice charts splitter", Qt::Horizontal, makeCard(costs_),
                                   makeCard(addChart("Range chart")), 52);
    QWidget* results = makeSplitter("Advice splitter", Qt::Vertical, charts, makeCard(finalists_), 64);
    body_->addWidget(invitation_);
    body_->addWidget(makeColumn({verdict_, otherFigures_, limits_, results}, results, 6));
    layOutPage({makeCard(controls_)}, body_);

    connect(controls_, &QuestionControls::changed, this, &AdvicePage::refreshSoon);
    connect(controls_, &QuestionControls::searchWanted, this, &AdvicePage::search);
    connect(invitation_, &Invitation::accepted, this, &AdvicePage::search);
    connect(&searches_, &Searches::changed, this, &AdvicePage::refreshSoon);
    connect(&workbench, &Workbench::adviceWanted, this, [this](Goal goal) {
      emit frontWanted();
      controls_->startOn(goal);
    });
    connect(this, &Page::picked, this, [this](const QStringList& ids) {
      picked_ = ids.value(0);
      refreshSoon();
    });
  }

  QString command() const override {
    if (!hasData() || !controls_->problem().isEmpty()) return {};
    const DatasetPtr dataset = workbench().subject();
    return recommendCommandFor(workbench(), {.dataset = dataset,
                                             .catalog = workbench().codecs.catalogFor(*dataset),
                                             .question = controls_->question(),
                                             .budget = controls_->budget(),
                                             .bounds = dataset->hasFloats() ? workbench().loss().bounds
                                                                            : std::vector<ErrorBound>()});
  }

 private:
  void ask(ViewInput& input) const override {
    constexpr int framePixels = 76;
    constexpr int barPixels = 24;
    input.selected = picked_;
    if (const FinishedSearchPtr done = currentSearch())
      input.advice = std::make_shared<const AdviceAsked>(
          AdviceAsked{done, controls_->question(),
                      done->isForOtherFigures(controls_->question(),
                                              input.isLive ? input.ticked.loss.bounds : done->request.bounds),
                      (costs_->height() - framePixels) / barPixels});
  }

  FinishedSearchPtr currentSearch() const {
    const Question& question = controls_->question();
    return controls_->problem().isEmpty() && !searches_.isRunning(question) ? searches_.find(question)
                                                                            : nullptr;
  }

  bool showsCurrentSearch() const {
    return shownInput().advice && shownInput().advice->search == currentSearch();
  }

  void refresh() override {
    controls_->setCanSearch(hasData() && !searches_.isRunning(controls_->question()));
    if (!showsCurrentSearch()) explain();
    if (currentSearch()) Page::refresh();
  }

  void present() override {
    if (!showsCurrentSearch()) return explain();
    if (!hasResults()) setRole(verdict_, "refusal");
    otherFigures_->setVisible(shownInput().advice->isForOtherFigures);
    limits_->setText(result().remark);
    if (body_->currentWidget() == invitation_)
      finalists_->sortBy(studyIn<Advice>(result().study)->isStorage() ? "Cost" : "Time", Qt::AscendingOrder);
    body_->setCurrentIndex(1);
  }

  void explain() {
    const Question& question = controls_->question();
    keep(view().of(Run(), {.isLive = !workbench().savedRun()}));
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

  bool hasData() const {
    const DatasetPtr dataset = workbench().subject();
    return dataset && dataset->canBeMeasured() && !workbench().codecs.catalog().codecs().empty();
  }

  void search() {
    if (hasData() && controls_->problem().isEmpty())
      searches_.start(controls_->question(), controls_->budget());
  }

  // A higher chart has room for more bars.
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Resize) refreshSoon();
    return false;
  }

  Searches& searches_ = workbench().searches;
  QuestionControls* controls_ = new QuestionControls(workbench());
  QStackedWidget* body_ = new QStackedWidget;
  Invitation* invitation_ = new Invitation;
  VerdictLabel* verdict_ = addVerdict("Verdict");
  QLabel* otherFigures_ =
      named(makeWrappedLabel(QString(otherFiguresText) + " Find the best searches anew.", "emphasis"),
            "Other figures");
  QLabel* limits_ = named(makeWrappedLabel({}, "small"), "Limits of the advice");
  FigureView* costs_ = addChart("Cost chart");
  GridView* finalists_ = addGrid("Finalists");
  QString picked_;  // The best, until the user picks another.
};

}  // namespace

Page* makeAdvicePage(Workbench& workbench) { return new AdvicePage(workbench); }

}  // namespace packscope
