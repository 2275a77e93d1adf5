#pragma once

#include "ui/data/data_figure.h"
#include "ui/page/page.h"
#include "ui/parts/dataset_box.h"

class QLabel;

namespace packscope {

class FigureView;

// Why a dataset compresses.
class DataPage : public Page {
  Q_OBJECT

 public:
  explicit DataPage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return study_ && (study_->profile || !study_->copies.empty()); }
  QString command() const override;

 private:
  void refresh() override;
  void listChoices();
  void present(std::shared_ptr<const DataStudy> study);

  DatasetBox* datasets_;
  QComboBox* element_;
  QComboBox* width_;
  QComboBox* codec_;
  QLabel* verdict_;
  FigureView* chart_;
  DatasetPtr listedFor_;
  std::shared_ptr<const DataStudy> study_;
};

}  // namespace packscope
