#pragma once

#include "ui/models/workbench.h"
#include "ui/window/file_dialogs.h"

class QAction;
class QMenu;

namespace packscope {

// The part of the File menu that brings data, runs and codecs in.
class OpenCommands : public QObject {
  Q_OBJECT

 public:
  OpenCommands(Workbench& workbench, FileDialogs& dialogs, QMenu& menu);

  // For the places beside the menu that offer them too.
  QMenu* addMenu() const { return addMenu_; }
  QAction* openRunsAction() const { return openRuns_; }

  void setLastResults(std::shared_ptr<const Run> run);
  void openLastResults();

 private:
  void addBaseAction(FileDialogs& dialogs, QMenu& menu);
  void addMergeAction(QMenu& menu);
  void listRecent();

  Workbench& workbench_;
  QMenu* addMenu_;
  QMenu* recentMenu_;
  QAction* openRuns_;
  std::shared_ptr<const Run> lastResults_;
};

}  // namespace packscope
