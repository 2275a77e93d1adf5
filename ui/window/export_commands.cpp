#include "ui/window/export_commands.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QTimer>

#include "core/base/error.h"
#include "core/base/table_markup.h"
#include "core/datasets/overwriting.h"
#include "core/os/output_files.h"
#include "core/runs/run_file.h"
#include "core/worker/worker.h"
#include "ui/demo/demo_page.h"
#include "ui/demo/race_video.h"
#include "ui/report/report_page.h"
#include "ui/support/background.h"
#include "ui/support/text.h"
#include "ui/views/advice.h"
#include "ui/window/export_all.h"
#include "ui/window/sharing.h"

namespace packscope {
namespace {

constexpr const char* runFilter = "Packscope run (*.json)";

bool hasFigures(const StoredRun& run) {
  return std::ranges::any_of(run.read().rows, isMeasured, &Row::status);
}

QString suffixIn(const QString& filter) { return filter.section("*.", 1).chopped(1); }

}  // namespace

ExportCommands::ExportCommands(Workbench& workbench, FileDialogs& dialogs, QMenu& menu,
                               std::function<Page*()> currentPage)
    : QObject(&menu),
      workbench_(workbench),
      dialogs_(dialogs),
      currentPage_(std::move(currentPage)),
      charts_(workbench, dialogs.window(), std::bind_front(&ExportCommands::saveAs, this)) {
  menu.addAction("&Figure…", QKeySequence("Ctrl+E"), this, [this] {
    if (hasResults()) charts_.exportChart(*currentPage_());
  });
  menu.addAction("&Table as CSV…", QKeySequence("Ctrl+Shift+E"), this, &ExportCommands::exportTable);
  menu.addAction("&Report as a web page…", this, &ExportCommands::exportReport);
  QAction* video = menu.addAction("V&ideo of the race…", this, &ExportCommands::saveVideo);
  QAction* dictionary = menu.addAction("Dictionar&y…", this, &ExportCommands::saveDictionary);
  menu.addAction("E&verything into a folder…", this, &ExportCommands::exportEverything);
  menu.addAction("&Save the run…", QKeySequence::Save, this, &ExportCommands::saveRun);
  menu.addSeparator();
  menu.addAction("&Copy the chart", QKeySequence("Ctrl+Shift+C"), this, [this] {
    if (hasResults()) charts_.copyChart(*currentPage_());
  });
  menu.addAction("Copy the table as &Markdown", this, [this] { copyTable(toMarkdown); });
  menu.addAction("Copy the table as LaTe&X", this, [this] { copyTable(toLatex); });
  menu.addAction("Copy comman&d", QKeySequence("Ctrl+K"), this, &ExportCommands::copyCommand);
  connect(&menu, &QMenu::aboutToShow, this, [this, video, dictionary] {
    video->setVisible(qobject_cast<DemoPage*>(currentPage_()));
    dictionary->setVisible(std::ranges::any_of(
        currentPage_()->wantedRows(), [](const RowKey& row) { return row.spec.steps.dictionaryBytes > 0; }));
  });
}

void ExportCommands::askWhere(const QString& title, const QStringList& filters, const QString& stem,
                              const std::function<void(const std::filesystem::path&)>& then) {
  QFileDialog* dialog = dialogs_.make(title, QFileDialog::AnyFile, filters);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(suffixIn(filters[0]));
  dialog->selectFile("packscope-" + stem);
  connect(dialog, &QFileDialog::filterSelected, dialog,
          [dialog](const QString& filter) { dialog->setDefaultSuffix(suffixIn(filter)); });
  connect(dialog, &QFileDialog::fileSelected, this, [this, then](const QString& name) {
    emit workbench_.messages.noticed("Saving " + name + "…");
    then(name.toStdString());
  });
}

void ExportCommands::saveTo(const std::filesystem::path& path, const Write& write, bool isARun) {
  computeInBackground(
      this,
      [write, path, inputs = workbench_.inputs()] {
        checkSparesInputs(path, inputs);
        return write(path);
      },
      [this, path, isARun](const std::string& notice) {
        if (isARun) workbench_.noteRecent(path);
        emit workbench_.messages.noticed(
            qt("Saved " + path.string() + (notice.empty() ? "" : ". " + notice)));
      },
      workbench_.messages.showFailure());
}

void ExportCommands::saveAs(const QString& title, const QStringList& filters, const Write& write) {
  askWhere(title, filters, currentPage_()->view().fileStem(),
           [this, write, filters](const std::filesystem::path& path) {
             saveTo(path, write, filters.contains(runFilter));
           });
}

bool ExportCommands::hasResults() {
  if (currentPage_()->hasResults()) return true;
  emit workbench_.messages.noticed("There is nothing to export yet. " + currentPage_()->result().whyEmpty);
  return false;
}

void ExportCommands::saveRun() {
  const Run run = currentPage_()->run();
  if (run.rows.empty())
    return emit workbench_.messages.noticed("There is no run to save here. " + workbench_.whyEmpty());
  saveAs("Save the run", {runFilter}, [run](const std::filesystem::path& path) {
    const RunText text = toJsonText(run);
    writeFileAtomically(path, text.json);
    return text.notice;
  });
}

// That of the selected point or else of the smallest result, on the data that the views are about.
void ExportCommands::saveDictionary() {
  if (const DatasetPtr subject = workbench_.subject(); subject && subject->isRemote())
    return emit workbench_.messages.noticed(
        qt("A dictionary is made of the bytes, which stay on " + subject->siteName() + '.'));
  std::vector<Row> rows = currentPage_()->run().rows;
  std::erase_if(rows, [subject = workbench_.subject()](const Row& row) {
    return !row.spec.steps.dictionaryBytes || !isMeasured(row.status) || !row.isOf(subject) ||
           !subject->hasBytes();
  });
  if (rows.empty()) return emit workbench_.messages.noticed("No dictionary is measured here yet.");
  const RowKey key = std::ranges::min(rows, {}, [pinned = workbench_.picks.last().name](const Row& row) {
    return std::pair(row.spec.text != pinned, row.compressedBytes);
  });
  saveAs("Save the dictionary of " + qt(key.spec.label()), {"Dictionary (*.dict)"},
         [key](const std::filesystem::path& path) {
           const std::vector<uint8_t> bytes = Worker().dictionaryToKeep(nextJobOf({key}), *key.dataset, {});
           writeFileAtomically(path, std::string(bytes.begin(), bytes.end()));
           return fmt::format("It is for {}, and is trained on all of {}.", key.spec.codec->name,
                              key.dataset->title);
         });
}

void ExportCommands::exportTable() {
  if (!hasResults()) return;
  saveAs("Export the table", {"CSV (*.csv)"},
         [table = currentPage_()->table()](const std::filesystem::path& path) {
           writeFileAtomically(path, toCsv(table()));
           return "";
         });
}

// Those that are compared in front, the saved run that is shown, or else what is measured for Explore and for
// the view in front.
std::vector<OpenRun> ExportCommands::runsToReport() const {
  const Page* page = currentPage_();
  if (page->view().scope == View::Scope::SeveralRuns && page->hasResults()) return page->input().compared;
  if (const OpenRun* saved = workbench_.runs.shown()) return {*saved};
  std::vector<RowKey> keys = workbench_.plannedRows();
  if (!hasFigures(workbench_.liveRun(keys))) keys.clear();
  if (page->view().isAboutTheData) std::ranges::move(page->wantedRows(), std::back_inserter(keys));
  return {{liveRunName(), {}, workbench_.liveRun(distinct(keys, std::identity())), true}};
}

void ExportCommands::exportReport() {
  std::vector<OpenRun> runs = runsToReport();
  if (!hasFigures(runs[0].run))
    return emit workbench_.messages.noticed("There is nothing to report yet. " + workbench_.whyEmpty());
  ViewInput input{
      .options = {.route = workbench_.route.route(),
                  .linesPerSecond = currentPage_()->input().options.linesPerSecond},
      .links = workbench_.route.links(),
      .advice = std::make_shared<const AdviceAsked>(AdviceAsked{.question = workbench_.question})};
  if (runs.size() == 1 && !workbench_.savedRun()) {
    const Loss& loss = input.ticked.loss = workbench_.loss();
    if (!loss.bounds.empty()) input.options.bound = loss.bounds[0];
    runs[0].run = runs[0].run.with(AdviceRequest{workbench_.question, loss.bounds});
  }
  askWhere("Export a report", {"Web page (*.html)"}, "report",
           [this, runs, input](const std::filesystem::path& path) {
             computeInBackground(
                 this, [runs, input] { return std::make_shared<ReportPage>(Report(runs, input)); },
                 [this, path](const std::shared_ptr<ReportPage>& report) { drawAndSave(report, path); },
                 workbench_.messages.showFailure());
           });
}

// A chart at a time, so that the window goes on answering.
void ExportCommands::drawAndSave(const std::shared_ptr<ReportPage>& report,
                                 const std::filesystem::path& path) {
  if (report->drawNext())
    return QTimer::singleShot(0, this, [this, report, path] { drawAndSave(report, path); });
  saveTo(path, [report](const std::filesystem::path& to) {
    report->save(to);
    return "";
  });
}

void ExportCommands::saveVideo() {
  const auto* demo = qobject_cast<DemoPage*>(currentPage_());
  if (!demo || !demo->hasResults())
    return emit workbench_.messages.noticed("A video is of the race that the Demo view shows.");
  try {
    saveAs("Save the race", {"MP4 video (*.mp4)", "GIF (*.gif)"},
           [ffmpeg = findFfmpeg(), showing = demo->showing()](const std::filesystem::path& path) {
             saveRaceVideo(ffmpeg, showing, path);
             return "";
           });
  } catch (const Error& failure) {
    emit workbench_.messages.failed(failure.what());
  }
}

void ExportCommands::exportEverything() {
  connect(dialogs_.make("Export every view into a folder", QFileDialog::Directory),
          &QFileDialog::fileSelected, this, [this](const QString& folder) {
            (new ExportAll(workbench_, currentPage_(), folder, dialogs_.window()))->open();
          });
}

void ExportCommands::copyTable(std::string (*render)(const Table&, const std::string&)) {
  if (!hasResults()) return;
  computeInBackground(
      this,
      [render, table = currentPage_()->readableTable(), aliases = aliasesIn(workbench_),
       caption = toShare(currentPage_()->figure(currentTheme()), aliasesIn(workbench_))
                     .caption.replace('\n', ' ')
                     .toStdString()] {
        return QString::fromStdString(render(toShare(table(), aliases), caption));
      },
      [this](const QString& text) {
        QGuiApplication::clipboard()->setText(text);
        emit workbench_.messages.noticed("Copied the table.");
      },
      workbench_.messages.showFailure());
}

void ExportCommands::copyCommand() {
  const QString command = currentPage_()->command();
  if (command.isEmpty())
    return emit workbench_.messages.noticed(
        "No command repeats what is shown here. Export its chart or table instead.");
  QGuiApplication::clipboard()->setText(command);
  constexpr qsizetype mostShown = 300;
  emit workbench_.messages.noticed("Copied: " + command.left(mostShown) +
                                   (command.size() > mostShown ? "…" : ""));
}

}  // namespace packscope
