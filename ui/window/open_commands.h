#pragma once

#include "ui/models/workbench.h"
#include "ui/sidebar/sidebar.h"
#include "ui/window/file_dialogs.h"

class QAction;
class QMenu;

namespace packscope {

// The part of the File menu that brings data, runs and codecs in.
class OpenCommands : public QObject {
  Q_OBJECT

 public:
  OpenCommands(Workbench& workbench, FileDialogs& dialogs, QMenu& menu);

  const Sidebar::Commands& forSidebar() const { return commands_; }

  void setLastResults(std::shared_ptr<const Run> run);
  void openLastResults();

 private:
  QAction* makeBaseAction(FileDialogs& dialogs);
  QMenu* makeExamplesMenu(QWidget* parent);
  void addMergeAction(QMenu& menu);
  void listRecent();

  Workbench& workbench_;
  Sidebar::Commands commands_;
  QMenu* recentMenu_;
  std::shared_ptr<const Run> lastResults_;
};

}  // namespace packscope
