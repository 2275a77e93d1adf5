#pragma once

#include <QVariantMap>

#include "ui/charts/figure_size.h"
#include "ui/pages/page.h"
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
  // Returns what the user should know of the file, if anything.
  using Write = std::function<std::string(const std::filesystem::path&)>;

  void saveRun();
  void saveDictionary();
  Figure figureToShare(const Theme& theme) const;
  void exportChart();
  void saveFigure(const Figure& figure, const FigureSize& size, bool withNumbers);
  void saveVideo();
  void exportTable();
  void exportReport();
  std::vector<OpenRun> runsToReport() const;
  void drawAndSave(const std::shared_ptr<ReportPage>& report, const std::filesystem::path& path);
  void exportEverything();
  void copyChart();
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
  QVariantMap figureSettings_;  // So that the figures of one paper match.
};

}  // namespace packscope
