#include "ui/window/chart_commands.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QJsonDocument>
#include <QJsonObject>

#include "core/base/error.h"
#include "core/datasets/overwriting.h"
#include "core/os/output_files.h"
#include "core/runs/run_file.h"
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
  auto* dialog = new ExportDialog({page, workbench_}, page.panelInFront(), window_);
  const std::string settings = toText(workbench_.figures.value(formatKey, Json::object()));
  restoreControls(*dialog,
                  QJsonDocument::fromJson(QByteArray::fromStdString(settings)).object().toVariantMap());
  connect(dialog, &QDialog::finished, this, [this, dialog, onScreen = page.input().options.hiddenNames] {
    workbench_.figures[formatKey] =
        Json::parse(QJsonDocument::fromVariant(controlsOf(*dialog)).toJson().toStdString());
    ViewOptions options = dialog->options();
    // The legend on the screen decides on these, unless they were hidden here before.
    options.hiddenNames -= onScreen - withKeptEdits({options.view}, workbench_.figures).hiddenNames;
    keepEdits(options, workbench_.figures);
  });
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    try {
      saveFigure(*dialog);
    } catch (const UsageError& failure) {
      emit workbench_.messages.failed(failure.what());
    }
  });
  dialog->open();
}

void ChartCommands::saveFigure(const ExportDialog& dialog) {
  const EditedFigure edited = dialog.edited();
  const FigureFormat format = dialog.format();
  QStringList filters{"PNG image (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"};
  if (format.preset->use == FigurePreset::Paper) std::ranges::reverse(filters);
  saveAs_("Export the chart", filters,
          [drawing = Drawing(edited.figure, format.figureSize()), edited, format, source = dialog.source(),
           withNumbers = dialog.wantsNumbers(),
           inputs = workbench_.inputs()](const std::filesystem::path& path) -> std::string {
            drawing.save(path);
            if (!withNumbers) return "";
            const std::string name = path.filename();
            const auto saveBeside = [&](const char* ending, const std::string& text) {
              checkSparesInputs(path.string() + ending, inputs);
              writeFileAtomically(path.string() + ending, text);
            };
            saveBeside(".csv", toCsv(drawnTable(edited.figure)));
            if (!source.whyNoCommand(edited).isEmpty()) return "Its numbers are in " + name + ".csv";
            if (source.isLive()) saveBeside(".json", toJsonText(source.run()).json);
            saveBeside(
                ".sh",
                scriptStart() + "cd \"$(dirname \"$0\")\" || exit\n" +
                    source.commandToDraw(edited, format, "./" + name + ".json", "./" + name).toStdString() +
                    '\n');
            return fmt::format("Its numbers are in {0}.csv, and {0}.sh draws it again", name);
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
