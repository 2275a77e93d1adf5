#pragma once

#include <QFrame>

#include "ui/models/workbench.h"
#include "ui/support/latest_job.h"

class QComboBox;
class QLabel;
class QMenu;
class QStackedLayout;

namespace packscope {

// The pickers or, while a saved run is shown, the facts about that run.
class Sidebar : public QFrame {
  Q_OBJECT

 public:
  // What its buttons do.
  struct Commands {
    QAction* openFiles;
    QMenu* moreData;
    QAction* chooseBase;
    QList<QAction*> moreCodecs;
  };
  Sidebar(Workbench& workbench, const Commands& commands);

 private:
  QWidget* makeSavedRunPanel();
  void showRuns();

  RunList& runs_;
  const MachineList& machines_;
  QStackedLayout* stack_;
  QComboBox* showing_;
  QLabel* runFacts_;
  LatestJob describingRun_;
};

}  // namespace packscope
