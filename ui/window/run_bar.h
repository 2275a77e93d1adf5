#pragma once

#include <QElapsedTimer>
#include <QFrame>
#include <QTimer>

#include "core/measuring/engine.h"
#include "core/runs/run.h"
#include "ui/support/latest_job.h"

class QLabel;
class QMenu;
class QProgressBar;
class QTabBar;

namespace packscope {

// The tabs, the progress, Run or Stop, and Export.
class RunBar : public QFrame {
  Q_OBJECT

 public:
  RunBar(QAction* run, QAction* stop, QMenu* exports);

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
