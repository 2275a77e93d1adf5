#pragma once

#include <QElapsedTimer>
#include <QFrame>
#include <QTimer>

#include "core/measuring/engine.h"
#include "core/runs/run.h"
#include "ui/support/latest_job.h"

class QLabel;
class QProgressBar;
class QTabBar;

namespace packscope {

// Run, Stop, the progress and the tabs.
class RunBar : public QFrame {
  Q_OBJECT

 public:
  RunBar(QAction* run, QAction* stop);
  // A button after Stop, which shows when the action does.
  void addButton(QAction* action);

  QTabBar* tabs() const { return tabs_; }
  void showProgress(const Progress& progress);
  void showIdle(const std::vector<RowPtr>& rows, const StoredRun& shown);

 private:
  void tick();

  QProgressBar* bar_;
  QLabel* status_;
  QTabBar* tabs_;
  Progress progress_;
  QElapsedTimer sinceProgress_;
  QTimer ticker_;
  LatestJob judgingSteadiness_;
};

}  // namespace packscope
