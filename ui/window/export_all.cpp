#include "ui/window/export_all.h"

#include <QDateTime>
#include <QDialogButtonBox>
#include <QDir>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QVBoxLayout>
#include <algorithm>

#include "core/os/output_files.h"
#include "core/runs/run_file.h"
#include "ui/charts/figure_export.h"
#include "ui/charts/figure_table.h"
#include "ui/support/widgets.h"
#include "ui/views/view_list.h"
#include "ui/window/figure_source.h"

namespace packscope {
namespace {

constexpr const char* commandsName = "commands.sh";

QList<Page*> pagesToExport(const QWidget& window) {
  QList<Page*> pages;
  for (const View& view : views()) {
    for (Page* page : window.findChildren<Page*>()) {
      if (&page->view() == &view && view.isAboutTheData && page->isCalledFor()) pages << page;
    }
  }
  return pages;
}

// An earlier export is not written over.
QString freeFolder(const QDir& chosen, const QList<Page*>& pages) {
  const bool isTaken = chosen.exists(commandsName) || std::ranges::any_of(pages, [&](const Page* page) {
                         return !chosen.entryList({page->view().fileStem() + ".*"}).isEmpty();
                       });
  return isTaken ? chosen.filePath(QDateTime::currentDateTime().toString("'packscope'-yyyy-MM-dd-HHmmss"))
                 : chosen.path();
}

}  // namespace

ExportAll::ExportAll(Workbench& workbench, Page* front, const QString& folder, QWidget* window)
    : QDialog(window),
      workbench_(workbench),

      pages_(pagesToExport(*window)),
      folder_(freeFolder(folder, pages_)),
      status_(named(makeLabel({}, "strong"), "Export status")),
      bar_(named(new QProgressBar, "Export progress")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Export everything");
  bar_->setRange(0, static_cast<int>(pages_.size()));
  bar_->setTextVisible(false);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(status_);
  layout->addWidget(bar_);
  layout->addWidget(
      makeLabel("A view is written once it has all its points. Speeds that are\nnot steady by then are "
                "marked as provisional.",
                "small"));
  addDialogButtons(*this, {});

  for (const Page* page : std::as_const(pages_))
    connect(page, &Page::wantedRowsChanged, &stepper_, &Throttle::request);
  connect(&workbench.measurer, &Measurer::rowsChanged, &stepper_, &Throttle::request);
  connect(&workbench.datasets, &DatasetList::dataChanged, &stepper_, &Throttle::request);
  connect(&workbench.messages, &Messages::failed, &stepper_, &Throttle::request);
  connect(this, &QDialog::finished, front, &Page::wantedRowsChanged);  // The measuring goes on.
  stepper_.request();
}

// Called whenever something that it may be waiting for has changed.
void ExportAll::goOn() {
  if (!isVisible()) return;
  if (written_ == pages_.size()) {
    emit workbench_.messages.noticed(
        QString("Exported %1 views into ").arg(pages_.size() - empty_.size()) + folder_ +
        (empty_.isEmpty() ? "." : ". These had nothing to show: " + empty_.join(", ") + '.'));
    return accept();
  }
  Page& page = *pages_[written_];
  if (drawn_) return write(page.view(), *std::exchange(drawn_, {}));
  status_->setText(QString("%1 of %2: %3").arg(written_ + 1).arg(pages_.size()).arg(page.view().title));
  bar_->setValue(static_cast<int>(written_));

  Measurer& measurer = workbench_.measurer;
  const bool isSearching = measurer.isRunning() && !measurer.isMeasuring();
  if (isSearching || !workbench_.hasStarted() || workbench_.datasets.isLoading() || !page.prepare()) return;
  const ViewInput input = page.input();
  const std::vector<RowKey> rows = page.view().rows(input);
  if (std::ranges::count(workbench_.results->findAll(rows), Status::Pending, &Row::status) > 0) {
    measurer.setBaseline(input.ticked.baseline);
    return measurer.measureNew(rows);
  }
  measurer.pause();  // Working out a view would disturb the samples.
  draw(page);
}

void ExportAll::draw(const Page& page) {
  stepper_.compute(
      [source = FigureSource(page, workbench_), command = page.command(),
       stem = QDir(folder_).absoluteFilePath(page.view().fileStem()).toStdString()] {
        ViewOptions options = source.options();
        options.dark = false;
        const ViewResult result = source.draw(options);
        if (!result.figure) return Drawn{{}, {options.theme()}, {}, {}};
        const EditedFigure edited = source.edit(result, options, figurePresets()[0]);
        QStringList commands{command};
        if (source.whyNoCommand(edited).isEmpty()) {
          if (command.startsWith("packscope plot ")) commands.clear();
          commands << source.commandToDraw(edited, {}, stem + ".json", stem + ".png");
        }
        return Drawn{source.run(), edited.figure, result.table, commands.join('\n').trimmed()};
      },
      [this](Drawn drawn) {
        drawn_ = std::move(drawn);
        stepper_.request();
      },
      std::bind_front(&ExportAll::fail, this));
}

void ExportAll::write(const View& view, const Drawn& drawn) {
  ++written_;
  if (drawn.figure.plots.isEmpty()) {
    empty_ << view.title;
    return stepper_.request();
  }
  if (!drawn.command.isEmpty()) commands_ += "\n# " + view.title + '\n' + drawn.command + '\n';
  stepper_.compute(
      [drawing = Drawing(drawn.figure, {}), drawn,
       commands = QString::fromStdString(scriptStart()) + commands_,
       folder = std::filesystem::path(folder_.toStdString()), stem = view.fileStem().toStdString()] {
        createFolder(folder);
        drawing.save(folder / (stem + ".png"));
        writeFileAtomically(folder / (stem + ".png.csv"), toCsv(drawnTable(drawn.figure)));
        writeFileAtomically(folder / (stem + ".csv"), toCsv(drawn.table()));
        if (!drawn.run.rows.empty())
          writeFileAtomically(folder / (stem + ".json"), toJsonText(drawn.run).json);
        writeFileAtomically(folder / commandsName, commands.toStdString());
        return true;
      },
      [this](bool /*isWritten*/) { stepper_.request(); }, std::bind_front(&ExportAll::fail, this));
}

void ExportAll::fail(const QString& message) {
  emit workbench_.messages.failed(message);
  reject();
}

}  // namespace packscope
