#pragma once

#include <QFrame>

#include "ui/models/workbench.h"
#include "ui/support/latest_job.h"

class QComboBox;
class QLabel;
class QMenu;
class QStackedLayout;
class QVBoxLayout;

namespace packscope {

// The pickers or, while a saved run is shown, the facts about that run.
class Sidebar : public QFrame {
  Q_OBJECT

 public:
  Sidebar(Workbench& workbench, QMenu* addMenu);

  // Shows a page's own settings, or none for null.
  void setPageControls(QWidget* controls);

 private:
  QWidget* makeSavedRunPanel();
  void showRuns();

  RunList& runs_;
  const MachineList& machines_;
  QVBoxLayout* layout_;
  QStackedLayout* stack_;
  QComboBox* showing_;
  QLabel* runFacts_;
  LatestJob describingRun_;
  QWidget* pageControls_ = nullptr;
};

}  // namespace packscope
