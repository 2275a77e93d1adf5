#pragma once

#include <QMainWindow>

#include "ui/window/page.h"

class QStackedWidget;

namespace packscope {

class FileCommands;
class RunBar;
class Sidebar;

// Wires the parts together.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(Workbench& workbench);

  Page* currentPage() const;

  // The demo alone, on the whole screen.
  void setPresenting(bool presenting);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QMenu* addFileMenu();
  void addRunMenu();
  void addViewMenu();
  void addHelpMenu();
  void addPage(Page* page);
  void showPage(int index);
  void measureForPage();
  void showRunning();

  Workbench& workbench_;
  QStackedWidget* pages_;
  FileCommands* files_;
  QAction* run_ = nullptr;
  QAction* stop_ = nullptr;
  QMenu* viewMenu_ = nullptr;
  RunBar* runBar_ = nullptr;
  Sidebar* sidebar_ = nullptr;
  Throttle planner_{this, [this] { measureForPage(); }};
};

}  // namespace packscope
