#pragma once

#include "ui/transfer/halo_figure.h"
#include "ui/window/page.h"

class QComboBox;
class QLabel;

namespace packscope {

class FigureView;

class HaloPage : public Page {
  Q_OBJECT

 public:
  explicit HaloPage(Workbench& workbench);

  std::vector<Row> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return halos_ && !halos_->empty(); }
  bool isComplete() const override { return hasResults() && Page::isComplete(); }

 private:
  void refresh() override;
  void runTheLattices();
  HaloStudy study() const;
  int side() const;
  int gpus() const;

  QComboBox* side_;
  QComboBox* gpus_;
  QComboBox* network_;
  QComboBox* bus_;
  QLabel* verdict_;
  FigureView* chart_;

  std::optional<std::vector<DatasetPtr>> halos_;  // Empty while the lattices run.
};

}  // namespace packscope
