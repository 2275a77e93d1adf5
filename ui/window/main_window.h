#pragma once

#include <QMainWindow>

#include "ui/pages/page.h"

class QStackedWidget;

namespace packscope {

class FileDialogs;
class FilePlanner;
class Inspector;
class OfferBar;
class OpenCommands;
class RunBar;
class Sidebar;
class Tab;
class ThemeChoice;

// Wires the parts together.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(Workbench& workbench);

  // The view in front.
  Page* currentPage() const;

  // The demo alone, on the whole screen.
  void setPresenting(bool presenting);

  QVariantMap layoutState() const;
  void setLayoutState(QVariantMap layout, bool withTab);

  void setLastResults(std::shared_ptr<const Run> run);
  void openLastResults();
  // If the user takes it, `prepare` is called and the measuring goes on.
  void offerToResume(const QString& message, std::function<void()> prepare);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  Tab* currentTab() const;
  void openBooth(const std::filesystem::path& path);
  QMenu* addFileMenu(FileDialogs& dialogs);  // Returns its Export menu.
  void addRunMenu();
  void addViewMenu(FileDialogs& dialogs);
  void addPages(FilePlanner& filePlanner, FileDialogs& dialogs);
  void addTab(Tab* tab, const QString& purpose);
  void showTab(int index);
  void inspect();
  void measureForPage();
  void showRunning();

  Workbench& workbench_;
  QStackedWidget* pages_;
  OfferBar* offers_;
  ThemeChoice* theme_;
  OpenCommands* opening_ = nullptr;
  QAction* run_ = nullptr;
  QAction* stop_ = nullptr;
  QMenu* viewMenu_ = nullptr;
  RunBar* runBar_ = nullptr;
  Sidebar* sidebar_ = nullptr;
  Inspector* inspector_ = nullptr;
  Throttle planner_{this, [this] { measureForPage(); }};
};

}  // namespace packscope
