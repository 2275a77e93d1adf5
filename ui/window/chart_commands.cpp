#include "ui/window/chart_commands.h"

#include <QClipboard>
#include <QGuiApplication>

#include "core/base/error.h"
#include "core/datasets/overwriting.h"
#include "core/os/output_files.h"
#include "ui/charts/figure_table.h"
#include "ui/support/background.h"
#include "ui/support/remembered.h"
#include "ui/window/export_dialog.h"
#include "ui/window/sharing.h"

namespace packscope {

ChartCommands::ChartCommands(Workbench& workbench, QWidget* window, SaveAs saveAs)
    : workbench_(workbench), window_(window), saveAs_(std::move(saveAs)) {}

Figure ChartCommands::figureToShare(const Page& page, const Theme& theme) const {
  return toShare(page.figure(theme), aliasesIn(workbench_));
}

void ChartCommands::exportChart(Page& page) {
  auto* dialog = new ExportDialog([&](const Theme& theme) { return figureToShare(page, theme); }, window_);
  restoreControls(*dialog, figureSettings_);
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    figureSettings_ = controlsOf(*dialog);
    try {
      saveFigure(dialog->figure(), dialog->figureSize(), dialog->wantsNumbers());
    } catch (const UsageError& failure) {
      emit workbench_.messages.failed(failure.what());
    }
  });
  dialog->open();
}

void ChartCommands::saveFigure(const Figure& figure, const FigureSize& size, bool withNumbers) {
  saveAs_("Export the chart", {"PNG image (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"},
          [drawing = Drawing(figure, size), figure, withNumbers,
           inputs = workbench_.inputs()](const std::filesystem::path& path) -> std::string {
            drawing.save(path);
            if (!withNumbers) return "";
            const std::filesystem::path numbers = path.string() + ".csv";
            checkSparesInputs(numbers, inputs);
            writeFileAtomically(numbers, toCsv(drawnTable(figure)));
            return "Its numbers are in " + numbers.filename().string();
          });
}

void ChartCommands::copyChart(const Page& page) {
  computeInBackground(
      this, [drawing = Drawing(figureToShare(page, currentTheme()), {})] { return drawing.toImage(); },
      [this](const QImage& image) {
        QGuiApplication::clipboard()->setImage(image);
        emit workbench_.messages.noticed("Copied the chart.");
      },
      workbench_.messages.showFailure());
}

}  // namespace packscope
