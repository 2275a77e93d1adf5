#pragma once

#include "ui/compare/run_changes.h"
#include "ui/page/page.h"

class QComboBox;
class QLabel;

namespace packscope {

class FigureView;
class GridView;

// What changed from one run to others, which may be saved, imported or live.
class RunsPage : public Page {
  Q_OBJECT
  // The names that the user chose, a line each. The runs themselves arrive after the layout is restored.
  Q_PROPERTY(QString value MEMBER chosen_)

 public:
  RunsPage(Workbench& workbench, QAction* openRuns);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return changes_ && !changes_->entries.empty(); }
  QString whyEmpty() const override;
  QString command() const override;
  bool isAboutTheData() const override { return usesLive(); }

  // While it has results. The first is the one that the others are compared with.
  std::vector<OpenRun> comparedRuns() const;

 private:
  void refresh() override;
  void listRuns();
  void keepChoice();
  void measureTheSameHere();
  bool usesLive() const;
  void present(std::shared_ptr<const RunChanges> changes);
  // An index into the open runs, or their count for the live one.
  OpenRun runAt(size_t index) const;
  std::vector<size_t> laterIndices() const;
  Metric speed() const;

  QComboBox* from_;
  QComboBox* to_;
  QComboBox* speed_;
  QLabel* verdict_;
  QLabel* warnings_;
  FigureView* chart_;
  GridView* grid_;
  std::shared_ptr<const RunChanges> changes_;
  QString chosen_;
};

}  // namespace packscope
