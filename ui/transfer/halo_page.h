#pragma once

#include "ui/page/page.h"
#include "ui/parts/dataset_box.h"
#include "ui/support/widgets.h"
#include "ui/transfer/halo_figure.h"

class QSpinBox;
class QToolButton;

namespace packscope {

// What exchanging boundary planes costs several GPUs, with the user's data or a spin glass as the planes.
class HaloPage : public Page {
  Q_OBJECT

 public:
  explicit HaloPage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return shown_.has_value(); }
  bool isAboutTheData() const override { return false; }

 private:
  struct Shown {
    HaloView view;
    QString verdict;
    bool isEarly;
    QString notice;
    QString caption;
  };

  void refresh() override;
  void present(std::optional<Shown> shown);
  void runTheSpinGlass();
  DatasetPtr planes() const;

  QComboBox* side_;
  QComboBox* gpus_;
  QComboBox* network_;
  QComboBox* bus_;
  QSpinBox* threads_;
  QToolButton* byLattice_;
  QToolButton* spinGlass_;
  DatasetBox* datasets_;
  VerdictLabel* verdict_;
  FigureView* chart_;
  GridView* grid_;
  std::optional<DatasetPtr> spinPlanes_;  // Null while the spin glass runs.
  std::optional<Shown> shown_;
};

}  // namespace packscope
