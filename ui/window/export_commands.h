#pragma once

#include "ui/pages/page.h"
#include "ui/window/chart_commands.h"
#include "ui/window/file_dialogs.h"

class QMenu;

namespace packscope {

class ReportPage;

// The part of the File menu that takes results out. Files are written beside the GUI thread.
class ExportCommands : public QObject {
  Q_OBJECT

 public:
  ExportCommands(Workbench& workbench, FileDialogs& dialogs, QMenu& menu, std::function<Page*()> currentPage);

 private:
  using Write = ChartCommands::Write;

  void saveRun();
  void saveDictionary();
  void saveVideo();
  void exportTable();
  void exportReport();
  std::vector<OpenRun> runsToReport() const;
  void drawAndSave(const std::shared_ptr<ReportPage>& report, const std::filesystem::path& path);
  void exportEverything();
  void copyTable(std::string (*render)(const Table&, const std::string& caption));
  void copyCommand();
  void saveAs(const QString& title, const QStringList& filters, const Write& write);
  void askWhere(const QString& title, const QStringList& filters, const QString& stem,
                const std::function<void(const std::filesystem::path&)>& then);
  void saveTo(const std::filesystem::path& path, const Write& write, bool isARun = false);
  bool hasResults();

  Workbench& workbench_;
  FileDialogs& dialogs_;
  std::function<Page*()> currentPage_;
  ChartCommands charts_;
};

}  // namespace packscope
