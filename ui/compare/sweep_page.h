#pragma once

#include "ui/compare/sweep_view.h"
#include "ui/page/page.h"

class QComboBox;
class QToolButton;

namespace packscope {

// One dataset, with one condition swept.
class SweepPage : public Page {
  Q_OBJECT

 public:
  SweepPage(Workbench& workbench, SweepKind kind);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return view_ && view_->hasResults(); }
  QString command() const override;

 private:
  void refresh() override;
  Run runOfDataset() const;

  SweepKind kind_;
  QComboBox* speed_;
  QToolButton* allLevels_;
  QLabel* verdict_;
  FigureView* chart_;
  GridView* grid_;
  std::shared_ptr<const SweepView> view_;
};

}  // namespace packscope
