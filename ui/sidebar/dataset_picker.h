#pragma once

#include <QWidget>

#include "ui/models/dataset_list.h"

class QLabel;
class QMenu;
class QTreeView;

namespace packscope {

class ReadingControls;

class DatasetPicker : public QWidget {
  Q_OBJECT

 public:
  DatasetPicker(DatasetList& datasets, QMenu* addMenu);

 private:
  void showDescription();
  void fitHeight();

  DatasetList& datasets_;
  QTreeView* list_;
  ReadingControls* reading_;
  QLabel* description_;
};

}  // namespace packscope
