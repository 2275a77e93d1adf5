#include "ui/window/open_commands.h"

#include <QDir>
#include <QMenu>

#include "ui/sidebar/corpus_dialog.h"
#include "ui/support/text.h"

namespace packscope {

OpenCommands::OpenCommands(Workbench& workbench, FileDialogs& dialogs, QMenu& menu)
    : QObject(&menu), workbench_(workbench), addMenu_(new QMenu(dialogs.window())) {
  const auto ask = [this, &dialogs](const QString& title, QFileDialog::FileMode mode,
                                    const QStringList& filters,
                                    const std::function<void(const Paths&)>& take) {
    return [=, this, &dialogs] {
      connect(dialogs.make(title, mode, filters), &QFileDialog::filesSelected, this,
              [take](const QStringList& names) { take(pathsOf(names)); });
    };
  };
  const auto open = [&workbench](const Paths& paths) { workbench.open(paths); };
  addMenu_->addAction("Add &files…", QKeySequence::Open, this,
                      ask("Add files", QFileDialog::ExistingFiles, {}, open));
  addMenu_->addAction("Add a f&older or trace…", QKeySequence("Ctrl+Shift+O"), this,
                      ask("Add a folder or a trace", QFileDialog::Directory, {}, open));
  addMenu_->addAction("&Get datasets…", QKeySequence("Ctrl+D"), this,
                      [&workbench, &dialogs] { (new CorpusDialog(workbench, dialogs.window()))->open(); });
  menu.addActions(addMenu_->actions());
  menu.addAction("Load a codec &plug-in…", this,
                 ask("Load a codec of your own", QFileDialog::ExistingFiles, {"Codec module (*.so)"},
                     [&workbench](const Paths& paths) { workbench.loadPlugins(paths); }));
  menu.addSeparator();
  openRuns_ = menu.addAction(
      "Open &runs…", QKeySequence("Ctrl+L"), this,
      ask("Open runs", QFileDialog::ExistingFiles,
          {"Runs of Packscope or lzbench (*.json *.csv)", "Any file (*)"}, [&workbench](const Paths& paths) {
            for (const std::filesystem::path& path : paths)
              workbench.runs.open(path, RunList::Then::Announce);
          }));
  recentMenu_ = menu.addMenu("Rece&nt");
  QAction* close =
      menu.addAction("C&lose the run", QKeySequence("Ctrl+W"), &workbench.runs, &RunList::closeShown);
  close->setEnabled(false);

  connect(&workbench.runs, &RunList::shownChanged, close,
          [&workbench, close] { close->setEnabled(workbench.savedRun()); });
  // Queued, since the item that was chosen is among those that go.
  connect(&workbench, &Workbench::recentChanged, this, &OpenCommands::listRecent, Qt::QueuedConnection);
  listRecent();
}

void OpenCommands::setLastResults(std::shared_ptr<const Run> run) {
  lastResults_ = std::move(run);
  listRecent();
}

void OpenCommands::openLastResults() {
  workbench_.runs.add({"The last results", {}, {workbench_.results, *lastResults_}}, true);
}

void OpenCommands::listRecent() {
  recentMenu_->clear();
  for (const std::filesystem::path& path : workbench_.recent()) {
    QString shown = qt(path.string());
    if (shown.startsWith(QDir::homePath() + '/')) shown.replace(0, QDir::homePath().size(), '~');
    shown = recentMenu_->fontMetrics().elidedText(shown, Qt::ElideMiddle, 520);
    recentMenu_->addAction(shown.replace('&', "&&").replace('\t', ' '), this,
                           [this, path] { workbench_.open({path}); });
  }
  recentMenu_->addSeparator();
  if (lastResults_) recentMenu_->addAction("The &last results", this, &OpenCommands::openLastResults);
  recentMenu_->addAction("&Clear the list", &workbench_, &Workbench::clearRecent)
      ->setEnabled(!workbench_.recent().empty());
}

}  // namespace packscope
