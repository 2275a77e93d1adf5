#pragma once

#include "ui/advice/advice.h"
#include "ui/page/page.h"

class QStackedWidget;

namespace packscope {

class Invitation;
class QuestionControls;
class VerdictLabel;

// The best configuration for the user's own goal, figures and rules.
class AdvicePage : public Page {
  Q_OBJECT

 public:
  explicit AdvicePage(Workbench& workbench);

  // A search measures for itself.
  std::vector<RowKey> wantedRows() const override { return {}; }
  StoredRun shownRun() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return shown_ && shown_->found.hasAnswer(); }
  QString whyEmpty() const override { return "Find the best has no answer here yet."; }
  bool isComplete() const override { return Page::isComplete() && !searches_.isBusy(); }
  QString command() const override;
  std::optional<RecipeTarget> recipeTarget() const override;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refresh() override;
  bool hasData() const;
  void search();
  void explain();
  bool isForOtherFigures() const;
  void present(AdvicePtr advice);
  void pick(const QString& id);
  void draw();
  QString selectedId() const;

  Searches searches_;
  QuestionControls* controls_;
  QStackedWidget* body_;
  Invitation* invitation_;
  VerdictLabel* verdict_;
  QLabel* otherFigures_;
  QLabel* limits_;
  FigureView* costs_;
  FigureView* reach_;
  GridView* finalists_;
  AdvicePtr shown_;
  QString picked_;  // The best, until the user picks another.
  Throttle drawer_{this, [this] { draw(); }};
};

}  // namespace packscope
