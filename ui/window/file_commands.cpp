#include "ui/window/file_commands.h"

#include <QClipboard>
#include <QGuiApplication>

#include "core/os/files.h"
#include "core/runs/run_file.h"
#include "ui/support/background.h"
#include "ui/window/export_dialog.h"

namespace packscope {
namespace {

constexpr const char* runFilter = "Packscope run (*.json)";

QString suffixIn(const QString& filter) { return filter.section("*.", 1).chopped(1); }

}  // namespace

FileCommands::FileCommands(Workbench& workbench, std::function<Page*()> currentPage, QWidget* window)
    : QObject(window), workbench_(workbench), currentPage_(std::move(currentPage)), window_(window) {}

QFileDialog* FileCommands::makeDialog(const QString& title, QFileDialog::FileMode mode,
                                      const QStringList& filters) {
  auto* dialog = new QFileDialog(window_, title, folder_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(mode);
  if (!filters.isEmpty()) dialog->setNameFilters(filters);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { folder_ = dialog->directory().path(); });
  QMetaObject::invokeMethod(
      dialog, [dialog] { dialog->open(); }, Qt::QueuedConnection);  // Once the caller has set it up.
  return dialog;
}

void FileCommands::addFiles() {
  connect(makeDialog("Add files", QFileDialog::ExistingFiles), &QFileDialog::filesSelected, &workbench_,
          &Workbench::open);
}

void FileCommands::addFolder() {
  connect(makeDialog("Add a folder or a trace", QFileDialog::Directory), &QFileDialog::filesSelected,
          &workbench_, &Workbench::open);
}

void FileCommands::loadPlugin() {
  connect(makeDialog("Load a codec of your own", QFileDialog::ExistingFiles, {"Codec module (*.so)"}),
          &QFileDialog::filesSelected, &workbench_, &Workbench::loadPlugins);
}

void FileCommands::openRun() {
  connect(makeDialog("Open a run", QFileDialog::ExistingFile, {runFilter, "Any file (*)"}),
          &QFileDialog::fileSelected, &workbench_, &Workbench::openRun);
}

void FileCommands::saveAs(const QString& title, const QStringList& filters,
                          const std::function<void(const QString&)>& write) {
  QFileDialog* dialog = makeDialog(title, QFileDialog::AnyFile, filters);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(suffixIn(filters[0]));
  dialog->selectFile("packscope-" + currentPage_()->objectName().toLower());
  connect(dialog, &QFileDialog::filterSelected, dialog,
          [dialog](const QString& filter) { dialog->setDefaultSuffix(suffixIn(filter)); });
  connect(dialog, &QFileDialog::fileSelected, this, [this, write](const QString& path) {
    runInBackground(
        this, [write, path] { write(path); }, [this, path] { emit workbench_.noticed("Saved " + path); },
        [this](const QString& message) { emit workbench_.failed(message); });
  });
}

bool FileCommands::hasResults() {
  if (!currentPage_()->table().rows.empty()) return true;
  emit workbench_.noticed("There is nothing to export yet. " + workbench_.whyEmpty());
  return false;
}

void FileCommands::saveRun() {
  if (!hasResults()) return;
  saveAs("Save the run", {runFilter}, [run = currentPage_()->run()](const QString& path) {
    writeFileAtomically(path.toStdString(), toJsonText(run));
  });
}

void FileCommands::exportTable() {
  if (!hasResults()) return;
  saveAs("Export the table", {"CSV (*.csv)"}, [table = currentPage_()->table()](const QString& path) {
    writeFileAtomically(path.toStdString(), toCsv(table));
  });
}

void FileCommands::exportChart() {
  if (!hasResults()) return;
  auto* dialog =
      new ExportDialog([page = currentPage_()](const Theme& theme) { return page->figure(theme); }, window_);
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    saveAs("Export the chart", {"PNG image (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"},
           [drawing = dialog->drawing()](const QString& path) { drawing.save(path); });
  });
  dialog->open();
}

void FileCommands::copyTable(std::string (*render)(const Table&)) {
  if (!hasResults()) return;
  QGuiApplication::clipboard()->setText(QString::fromStdString(render(currentPage_()->readableTable())));
  emit workbench_.noticed("Copied the table.");
}

void FileCommands::copyChart() {
  if (!hasResults()) return;
  computeInBackground(
      this, [drawing = Drawing(currentPage_()->figure(currentTheme()), {})] { return drawing.toImage(); },
      [this](const QImage& image) {
        QGuiApplication::clipboard()->setImage(image);
        emit workbench_.noticed("Copied the chart.");
      },
      [this](const QString& message) { emit workbench_.failed(message); });
}

}  // namespace packscope
