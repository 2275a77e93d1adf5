#pragma once

#include "ui/pages/page.h"

class QAction;

namespace packscope {

class FileDialogs;
class FilePlanner;

// "Use this…", for every chart and table of results: on the selection, by a double-click and in a row's menu.
class RecipeCommand : public QObject {
 public:
  // `pages` already holds all its charts and tables.
  RecipeCommand(Workbench& workbench, FilePlanner& planner, FileDialogs& dialogs, QWidget* pages,
                std::function<Page*()> currentPage);

  QAction* action() const { return action_; }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  bool open(const Choices& choices);

  Workbench& workbench_;
  FilePlanner& planner_;
  FileDialogs& dialogs_;
  QWidget* pages_;
  std::function<Page*()> currentPage_;
  QAction* action_;
};

}  // namespace packscope
