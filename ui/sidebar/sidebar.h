#pragma once

#include <QFrame>

#include "ui/models/workbench.h"

class QLabel;
class QMenu;
class QStackedLayout;
class QVBoxLayout;

namespace packscope {

// The pickers or, while a saved run is open, the facts about that run.
class Sidebar : public QFrame {
  Q_OBJECT

 public:
  Sidebar(Workbench& workbench, QMenu* addMenu);

  // Shows a page's own settings, or none for null.
  void setPageControls(QWidget* controls);

 private:
  QWidget* makeSavedRunPanel();
  void showSavedRun();

  Workbench& workbench_;
  QStackedLayout* stack_;
  QVBoxLayout* pickers_;
  QWidget* pageControls_ = nullptr;
  QLabel* runName_;
  QLabel* runFacts_;
};

}  // namespace packscope
