#pragma once

#include "ui/page/page.h"
#include "ui/transfer/halo_figure.h"

class QComboBox;
class QLabel;

namespace packscope {

class FigureView;

class HaloPage : public Page {
  Q_OBJECT

 public:
  explicit HaloPage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return study_ && !halos_->empty(); }
  bool isComplete() const override { return hasResults() && Page::isComplete(); }

 private:
  void refresh() override;
  void runTheLattices();
  int side() const;
  int gpus() const;

  QComboBox* side_;
  QComboBox* gpus_;
  QComboBox* network_;
  QComboBox* bus_;
  QLabel* verdict_;
  FigureView* chart_;

  std::optional<std::vector<DatasetPtr>> halos_;  // Empty while the lattices run.
  std::shared_ptr<const HaloStudy> study_;
};

}  // namespace packscope
