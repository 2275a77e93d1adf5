#pragma once

#include "ui/compare/run_changes.h"
#include "ui/compare/run_choice.h"
#include "ui/page/page.h"

class QComboBox;
class QLabel;

namespace packscope {

class FigureView;
class GridView;

// What changed from one run to others, which may be saved, imported or live.
class RunsPage : public Page {
  Q_OBJECT
  Q_PROPERTY(QString value READ chosen WRITE setChosen)

 public:
  RunsPage(Workbench& workbench, QAction* openRuns);

  std::vector<RowKey> wantedRows() const override { return choice_->wantedRows(); }
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return changes_ && !changes_->entries.empty(); }
  QString whyEmpty() const override;
  QString command() const override;
  bool isAboutTheData() const override { return choice_->usesLive(); }

  // While it has results. The first is the one that the others are compared with.
  std::vector<OpenRun> comparedRuns() const;

 private:
  void refresh() override;
  QString chosen() const { return choice_->chosen; }
  void setChosen(const QString& names) { choice_->chosen = names; }
  void present(std::shared_ptr<const RunChanges> changes);
  Metric speed() const;

  RunChoice* choice_;
  QComboBox* speed_;
  QLabel* verdict_;
  QLabel* warnings_;
  FigureView* chart_;
  GridView* grid_;
  std::shared_ptr<const RunChanges> changes_;
};

}  // namespace packscope
