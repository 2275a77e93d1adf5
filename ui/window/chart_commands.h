#pragma once

#include "ui/charts/figure_size.h"
#include "ui/pages/page.h"

namespace packscope {

class ExportDialog;

// Takes a page's chart out: to a file, through the export dialog, or to the clipboard. The page has results.
class ChartCommands : public QObject {
  Q_OBJECT

 public:
  // Returns what the user should know of the file, if anything.
  using Write = std::function<std::string(const std::filesystem::path&)>;
  // Asks where, and writes beside the GUI thread.
  using SaveAs = std::function<void(const QString& title, const QStringList& filters, const Write& write)>;

  ChartCommands(Workbench& workbench, QWidget* window, SaveAs saveAs);

  void exportChart(Page& page);
  void copyChart(const Page& page);

 private:
  void saveFigure(const ExportDialog& dialog);
  void copyFigure(const Figure& figure);

  Workbench& workbench_;
  QWidget* window_;
  SaveAs saveAs_;
};

}  // namespace packscope
