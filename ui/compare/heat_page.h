#pragma once

#include "core/analysis/heat_map.h"
#include "ui/page/page.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace packscope {

class FigureView;

// Datasets against codecs: where each one wins.
class HeatPage : public Page {
  Q_OBJECT

 public:
  explicit HeatPage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  LazyTable readableTable() const override;
  bool hasResults() const override { return map_ && !map_->isBlank(); }
  QString command() const override;

 private:
  void refresh() override;
  ErrorBound listBounds();
  void present(std::shared_ptr<const HeatMap> map);

  QComboBox* metric_;
  QComboBox* bound_;
  std::vector<ErrorBound> listed_;
  QToolButton* everyLevel_;
  QToolButton* tickAll_;
  QLabel* verdict_;
  FigureView* chart_;
  std::shared_ptr<const HeatMap> map_;
};

}  // namespace packscope
