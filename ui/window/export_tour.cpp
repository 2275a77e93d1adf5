#include "ui/window/export_tour.h"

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
#include "ui/page/page_group.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr const char* commandsName = "commands.sh";

QList<Page*> viewsOf(const QWidget& window) {
  QList<Page*> views = window.findChildren<Page*>();
  views.removeIf([](Page* page) {
    return qobject_cast<PageGroup*>(page) || !page->isAboutTheData() || !page->isCalledFor();
  });
  return views;
}

// An earlier export is not written over.
QString freeFolder(const QDir& chosen, const QList<Page*>& views) {
  const bool isTaken = chosen.exists(commandsName) || std::ranges::any_of(views, [&](const Page* view) {
                         return !chosen.entryList({view->fileStem() + ".*"}).isEmpty();
                       });
  return isTaken ? chosen.filePath(QDateTime::currentDateTime().toString("'packscope'-yyyy-MM-dd-HHmmss"))
                 : chosen.path();
}

}  // namespace

ExportTour::ExportTour(Workbench& workbench, Page* front, const QString& folder, QWidget* window)
    : QDialog(window),
      workbench_(workbench),

      views_(viewsOf(*window)),
      folder_(freeFolder(folder, views_)),
      status_(named(makeLabel({}, "strong"), "Export status")),
      bar_(named(new QProgressBar, "Export progress")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Export everything");
  bar_->setRange(0, static_cast<int>(views_.size()));
  bar_->setTextVisible(false);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(status_);
  layout->addWidget(bar_);
  layout->addWidget(
      makeLabel("A view is written once it has all its points. Speeds that are\nnot refined by then are "
                "marked as provisional.",
                "small"));
  addDialogButtons(*this, {});

  poll_.setInterval(std::chrono::milliseconds(60));
  poll_.callOnTimeout(this, &ExportTour::writeWhenComplete);
  QList<Page*> fronts;
  for (PageGroup* group : window->findChildren<PageGroup*>()) fronts << group->front();
  connect(this, &QDialog::finished, this, [this, fronts = fronts << front] {
    poll_.stop();
    for (Page* page : fronts) emit page->frontWanted();
    emit fronts.back()->wantedRowsChanged();  // The measuring goes on.
  });
  visitNext();
}

void ExportTour::visitNext() {
  if (visited_ == views_.size()) return finish();
  status_->setText(
      QString("%1 of %2: %3").arg(visited_ + 1).arg(views_.size()).arg(views_[visited_]->objectName()));
  bar_->setValue(static_cast<int>(visited_));
  emit views_[visited_]->frontWanted();
  poll_.start();
}

void ExportTour::writeWhenComplete() {
  const Page& view = *views_[visited_];
  if (!view.isComplete()) return;
  // So that the figure, the table and the run are of one moment.
  if (workbench_.measurer.isMeasuring()) return workbench_.measurer.pause();
  poll_.stop();
  ++visited_;
  if (!view.hasResults()) {
    empty_ << view.objectName();
    return visitNext();
  }
  if (const QString command = view.command(); !command.isEmpty())
    commands_ += "\n# " + view.objectName() + '\n' + command + '\n';
  const Figure figure = view.figureToShare(Theme::light());
  runInBackground(
      this,
      [drawing = Drawing(figure, {}), figure, table = view.table(), run = view.run(), commands = commands_,
       folder = std::filesystem::path(folder_.toStdString()), stem = view.fileStem().toStdString()] {
        createFolder(folder);
        drawing.save(folder / (stem + ".png"));
        writeFileAtomically(folder / (stem + ".png.csv"), toCsv(drawnTable(figure)));
        writeFileAtomically(folder / (stem + ".csv"), toCsv(table()));
        if (!run.rows.empty()) writeFileAtomically(folder / (stem + ".json"), toJsonText(run).json);
        writeFileAtomically(folder / commandsName, commands.toStdString());
      },
      [this] {
        if (isVisible()) visitNext();
      },
      [this](const QString& message) {
        emit workbench_.messages.failed(message);
        reject();
      });
}

void ExportTour::finish() {
  emit workbench_.messages.noticed(
      QString("Exported %1 views into ").arg(views_.size() - empty_.size()) + folder_ +
      (empty_.isEmpty() ? "." : ". These had nothing to show: " + empty_.join(", ") + '.'));
  accept();
}

}  // namespace packscope
