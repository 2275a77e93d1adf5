#pragma once

#include <QFileDialog>

#include "ui/window/page.h"

namespace packscope {

// What the File menu does. Dialogs do not block, and files are written beside the GUI thread.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  FileCommands(Workbench& workbench, std::function<Page*()> currentPage, QWidget* window);

  void addFiles();
  void addFolder();
  void loadPlugin();
  void openRun();
  void saveRun();
  void exportChart();
  void copyChart();
  void exportTable();
  void copyTable(std::string (*render)(const Table&));

 private:
  QFileDialog* makeDialog(const QString& title, QFileDialog::FileMode mode, const QStringList& filters = {});
  void saveAs(const QString& title, const QStringList& filters,
              const std::function<void(const QString&)>& write);
  bool hasResults();

  Workbench& workbench_;
  std::function<Page*()> currentPage_;
  QWidget* window_;
  QString folder_;
};

}  // namespace packscope
