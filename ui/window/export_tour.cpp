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
#include "ui/charts/figure_export.h"
#include "ui/page/page_group.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

QList<Page*> viewsOf(const QWidget& window) {
  QList<Page*> views = window.findChildren<Page*>();
  views.removeIf([](Page* page) { return qobject_cast<PageGroup*>(page); });
  return views;
}

// An earlier export is not written over.
QString freeFolder(const QDir& chosen, const QList<Page*>& views) {
  const bool isTaken = std::ranges::any_of(views, [&](const Page* view) {
    return chosen.exists(view->fileStem() + ".png") || chosen.exists(view->fileStem() + ".csv");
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
  poll_.stop();
  ++visited_;
  if (!view.hasResults()) {
    empty_ << view.objectName();
    return visitNext();
  }
  runInBackground(
      this,
      [drawing = Drawing(view.figure(currentTheme()), {}), table = view.table(), folder = folder_,
       stem = view.fileStem()] {
        createFolder(folder.toStdString());
        drawing.save((folder + '/' + stem + ".png").toStdString());
        writeFileAtomically((folder + '/' + stem + ".csv").toStdString(), toCsv(table()));
      },
      [this] {
        if (isVisible()) visitNext();
      },
      [this](const QString& message) {
        emit workbench_.failed(message);
        reject();
      });
}

void ExportTour::finish() {
  emit workbench_.noticed(
      QString("Exported %1 views into ").arg(views_.size() - empty_.size()) + folder_ +
      (empty_.isEmpty() ? "." : ". These had nothing to show: " + empty_.join(", ") + '.'));
  accept();
}

}  // namespace packscope
