#pragma once

#include <QWidget>

#include "ui/models/workbench.h"

class QLabel;
class QMenu;
class QTreeView;

namespace packscope {

class ReadingControls;

class DatasetPicker : public QWidget {
  Q_OBJECT

 public:
  DatasetPicker(Workbench& workbench, QAction* openFiles, QMenu* moreData);
  void addListAction(QAction* action);

 private:
  void showDescription();
  void fitHeight();

  DatasetList& datasets_;
  QTreeView* list_;
  ReadingControls* reading_;
  QLabel* description_;
};

}  // namespace packscope
