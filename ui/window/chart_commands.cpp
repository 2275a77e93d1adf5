#include "ui/window/chart_commands.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QJsonDocument>
#include <QJsonObject>

#include "core/base/error.h"
#include "core/datasets/overwriting.h"
#include "core/os/output_files.h"
#include "ui/charts/figure_export.h"
#include "ui/charts/figure_table.h"
#include "ui/support/background.h"
#include "ui/support/remembered.h"
#include "ui/window/export_dialog.h"

namespace packscope {
namespace {

// The size and the style are the same for all views, so that the figures of one paper match.
constexpr const char* formatKey = "format";

}  // namespace

ChartCommands::ChartCommands(Workbench& workbench, QWidget* window, SaveAs saveAs)
    : workbench_(workbench), window_(window), saveAs_(std::move(saveAs)) {}

void ChartCommands::exportChart(Page& page) {
  auto* dialog = new ExportDialog({page, workbench_}, window_);
  const std::string settings = toText(workbench_.figures.value(formatKey, Json::object()));
  restoreControls(*dialog,
                  QJsonDocument::fromJson(QByteArray::fromStdString(settings)).object().toVariantMap());
  connect(dialog, &QDialog::finished, this, [this, dialog, onScreen = page.input().options.hiddenCodecs] {
    workbench_.figures[formatKey] =
        Json::parse(QJsonDocument::fromVariant(controlsOf(*dialog)).toJson().toStdString());
    ViewOptions options = dialog->options();
    // The legend on the screen decides on these, unless they were hidden here before.
    options.hiddenCodecs -= onScreen - withKeptEdits({options.view}, workbench_.figures).hiddenCodecs;
    keepEdits(options, workbench_.figures);
  });
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    try {
      saveFigure(dialog->edited().figure, dialog->format().figureSize(), dialog->wantsNumbers());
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
      this,
      [source = FigureSource(page, workbench_)] {
        const ViewResult drawn = source.draw(source.options());
        if (!drawn.figure) throw Error("all of the chart is hidden; undo that under Export, Figure");
        return source.edit(drawn, source.options(), figurePresets()[0]).figure;
      },
      std::bind_front(&ChartCommands::copyFigure, this), workbench_.messages.showFailure());
}

void ChartCommands::copyFigure(const Figure& figure) {
  computeInBackground(
      this, [drawing = Drawing(figure, {})] { return drawing.toImage(); },
      [this](const QImage& image) {
        QGuiApplication::clipboard()->setImage(image);
        emit workbench_.messages.noticed("Copied the chart.");
      },
      workbench_.messages.showFailure());
}

}  // namespace packscope
