#pragma once

#include "core/analysis/chunk_sweep.h"
#include "ui/page/page.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace packscope {

class DatasetBox;
class FigureView;
class GridView;

// What small messages cost: one dataset at a range of chunk sizes.
class ChunkPage : public Page {
  Q_OBJECT

 public:
  explicit ChunkPage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return sweep_ && !sweep_->series.empty(); }
  QString command() const override;

 private:
  void refresh() override;
  Run runOfDataset() const;

  DatasetBox* datasets_;
  QComboBox* speed_;
  QToolButton* allLevels_;
  QLabel* verdict_;
  FigureView* chart_;
  GridView* grid_;
  std::shared_ptr<const ChunkSweep> sweep_;
};

}  // namespace packscope
