#pragma once

#include "ui/pages/page.h"

class QAction;

namespace packscope {

// "Use this…", for every chart and table of results: on the selection, by a double-click and in a row's menu.
class RecipeCommand : public QObject {
 public:
  // `pages` already holds all its charts and tables.
  RecipeCommand(Workbench& workbench, QWidget* pages, std::function<Page*()> currentPage);

  QAction* action() const { return action_; }  // It shows while a result is selected.

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  std::vector<RowKey> keysOf(const QString& id) const;
  QString selectedId() const;
  bool open(const QString& id);

  Workbench& workbench_;
  QWidget* pages_;
  std::function<Page*()> currentPage_;
  QAction* action_;
  QString judgedId_;
};

}  // namespace packscope
