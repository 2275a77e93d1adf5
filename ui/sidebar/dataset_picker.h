#pragma once

#include <QWidget>

#include "ui/models/dataset_list.h"

class QLabel;
class QListView;
class QMenu;

namespace packscope {

class DatasetPicker : public QWidget {
  Q_OBJECT

 public:
  DatasetPicker(DatasetList& datasets, QMenu* addMenu);

 private:
  void showDescription();
  void fitHeight();

  DatasetList& datasets_;
  QListView* list_;
  QLabel* description_;
};

}  // namespace packscope
