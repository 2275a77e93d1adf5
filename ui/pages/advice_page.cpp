#include <QEvent>

#include "core/request/request_options.h"
#include "ui/models/command_line.h"
#include "ui/pages/pages.h"
#include "ui/pages/question_controls.h"
#include "ui/views/advice.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// The best configuration for the user's own goal, figures and rules.
class AdvicePage : public Page {
 public:
  AdvicePage(Workbench& workbench, QuestionControls& controls)
      : Page(viewCalled("advice"), workbench), asking_(controls) {
    for (QLabel* label : {otherFigures_, limits_}) label->setContentsMargins(10, 0, 10, 0);
    costs_->installEventFilter(this);
    layOutPage({verdict_, otherFigures_, limits_}, charts_, makeCard(finalists_));
    connect(&controls, &QuestionControls::changed, this, &Page::wantedRowsChanged);
    connect(&workbench.searches, &Searches::changed, this, &Page::wantedRowsChanged);
    connect(&workbench.searches, &Searches::triedMore, this, &AdvicePage::refreshSoon);
  }

  bool isCalledFor() const override {
    return !asking_.isPlainTransfer() && !asking_.isHalo() && !asking_.isPlan();
  }

  QString command() const override {
    if (const StoredRun* saved = workbench().savedRun()) {
      const Question usual = saved->withoutRows().asked.value_or(AdviceRequest()).question;
      const QString plot = Page::command();
      return plot.isEmpty() ? plot
                            : qt(commandLine(plot.toStdString(),
                                             questionOptions().arguments(asking_.question(), usual)));
    }
    if (!asking_.canSearch() || !asking_.makesSense()) return {};
    const DatasetPtr dataset = workbench().subject();
    return recommendCommandFor(workbench(), {.dataset = dataset,
                                             .catalog = workbench().codecs.catalogFor(*dataset),
                                             .question = asking_.question(),
                                             .budget = asking_.budget(),
                                             .bounds = dataset->hasFloats() ? workbench().loss().bounds
                                                                            : std::vector<ErrorBound>()});
  }

 private:
  void ask(ViewInput& input) const override {
    constexpr int framePixels = 76;
    constexpr int barPixels = 24;
    const Question& question = asking_.question();
    const FinishedSearchPtr done = workbench().searches.find(question);
    input.advice = std::make_shared<const AdviceAsked>(AdviceAsked{
        done, question,
        done &&
            done->isForOtherFigures(question, input.isLive ? input.ticked.loss.bounds : done->request.bounds),
        (costs_->height() - framePixels) / barPixels, workbench().searches.triedSoFar(question)});
  }

  void present() override {
    const bool isStorage = shownInput().advice->question.goal == Goal::Storage;
    if (!hasResults() && !result().grid.ids.isEmpty()) setRole(verdict_, "refusal");
    otherFigures_->setVisible(shownInput().advice->isForOtherFigures);
    limits_->setText(result().remark);
    limits_->setHidden(result().remark.isEmpty());
    if (std::exchange(isSortedForStorage_, isStorage) != isStorage)
      finalists_->sortBy(isStorage ? "Cost" : "Time", Qt::AscendingOrder);
  }

  // A higher chart has room for more bars.
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Resize) refreshSoon();
    return false;
  }

  QuestionControls& asking_;
  VerdictLabel* verdict_ = addVerdict("Verdict");
  QLabel* otherFigures_ =
      named(makeWrappedLabel(QString(otherFiguresText) + " Find the best searches anew.", "emphasis"),
            "Other figures");
  QLabel* limits_ = named(makeWrappedLabel({}, "small"), "Limits of the advice");
  FigureView* costs_ = addChart("Cost chart");
  Switcher* charts_ = new Switcher(
      "Advice charts",
      {{"Ranking", "The cheapest, beside the data as it is now", costs_},
       {"Where it holds", "The same on other links, or for other months", addChart("Range chart")}});
  GridView* finalists_ = addGrid("Finalists");
  std::optional<bool> isSortedForStorage_;
};

}  // namespace

Page* makeAdvicePage(Workbench& workbench, QuestionControls& question) {
  return new AdvicePage(workbench, question);
}

}  // namespace packscope
