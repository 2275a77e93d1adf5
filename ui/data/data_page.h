#pragma once

#include "ui/data/data_figure.h"
#include "ui/data/item_study.h"
#include "ui/page/page.h"
#include "ui/parts/dataset_box.h"

class QLabel;
class QSlider;
class QToolButton;

namespace packscope {

class FigureView;

// Where a dataset's bytes are, and why they compress.
class DataPage : public Page {
  Q_OBJECT

 public:
  explicit DataPage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override {
    return itemStudy_ || (study_ && (study_->profile || !study_->copies.empty()));
  }
  QString command() const override;

 private:
  void refresh() override;
  void listChoices();
  void setType(const std::string& type);
  void showItem(const QString& id);
  bool showsItems() const;
  void present(std::shared_ptr<const DataStudy> study);
  void present(std::shared_ptr<const ItemStudy> study);
  void showControls();

  DatasetBox* datasets_;
  QToolButton* items_;
  QToolButton* entropy_;
  QComboBox* element_;
  QComboBox* width_;
  QComboBox* codec_;
  QSlider* plane_;
  QWidget* byteControls_;
  QWidget* planeControls_;
  QLabel* verdict_;
  FigureView* chart_;
  GridView* grid_;
  DatasetPtr listedFor_;
  std::optional<size_t> chosenItem_;
  // One of the two is shown.
  std::shared_ptr<const DataStudy> study_;
  std::shared_ptr<const ItemStudy> itemStudy_;
};

}  // namespace packscope
