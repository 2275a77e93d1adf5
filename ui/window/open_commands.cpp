#include "ui/window/open_commands.h"

#include <QDir>
#include <QMenu>

#include "ui/machines/folder_browser.h"
#include "ui/sidebar/corpus_dialog.h"
#include "ui/support/text.h"
#include "ui/window/machine_commands.h"

namespace packscope {

OpenCommands::OpenCommands(Workbench& workbench, FileDialogs& dialogs, QMenu& menu)
    : QObject(&menu), workbench_(workbench) {
  const auto ask = [this, &dialogs](const QString& title, QFileDialog::FileMode mode,
                                    const QStringList& filters,
                                    const std::function<void(const Paths&)>& take) {
    return [=, this, &dialogs] {
      connect(dialogs.make(title, mode, filters), &QFileDialog::filesSelected, this,
              [take](const QStringList& names) { take(pathsOf(names)); });
    };
  };
  const auto open = [&workbench](const Paths& paths) { workbench.open(paths); };
  const auto command = [this](const QString& text, const QKeySequence& keys, const auto& call) {
    auto* action = new QAction(text, this);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, call);
    return action;
  };
  QAction* files =
      command("&Open files…", QKeySequence::Open, ask("Open files", QFileDialog::ExistingFiles, {}, open));
  QAction* folder = command("Open a &folder…", QKeySequence("Ctrl+Shift+O"),
                            ask("Open a folder or a trace", QFileDialog::Directory, {}, open));
  QAction* runs = command(
      "Open saved r&uns…", QKeySequence("Ctrl+L"),
      ask("Open saved runs", QFileDialog::ExistingFiles,
          {"Runs of Packscope or lzbench (*.json *.csv)", "Any file (*)"}, [&workbench](const Paths& paths) {
            for (const std::filesystem::path& path : paths)
              workbench.runs.open(path, RunList::Then::Announce);
          }));
  QAction* corpora = command("&Get datasets…", QKeySequence("Ctrl+D"), [&workbench, &dialogs] {
    (new CorpusDialog(workbench, dialogs.window()))->open();
  });
  commands_ = {
      files,
      new QMenu(dialogs.window()),
      makeBaseAction(dialogs),
      {command("Load a codec &plug-in…", {},
               ask("Load a codec of your own", QFileDialog::ExistingFiles, {"Codec module (*.so)"},
                   [&workbench](const Paths& paths) { workbench.codecLoader.loadPlugins(paths); })),
       command("Add anot&her build of the libraries…", {},
               ask("Choose a conda environment, an installation or a build's folder", QFileDialog::Directory,
                   {}, [&workbench](const Paths& paths) { workbench.codecLoader.addBuild(paths.at(0)); }))}};
  QMenu& more = *commands_.moreData;
  more.addActions({folder, runs, makeExamplesMenu(&more)->menuAction(), corpora});
  menu.addActions({files, folder, runs});
  recentMenu_ = menu.addMenu("Rece&nt");
  menu.addSeparator();
  menu.addAction(corpora);
  addMachineActions(workbench, dialogs.window(), &more, &menu);
  more.addSeparator();
  more.addAction(commands_.chooseBase);
  addMergeAction(menu);
  QAction* close =
      menu.addAction("C&lose the run", QKeySequence("Ctrl+W"), &workbench.runs, &RunList::closeShown);
  close->setVisible(false);

  connect(&workbench.runs, &RunList::shownChanged, close,
          [&workbench, close] { close->setVisible(workbench.savedRun()); });
  // Queued, since the item that was chosen is among those that go.
  connect(&workbench, &Workbench::recentChanged, this, &OpenCommands::listRecent, Qt::QueuedConnection);
  listRecent();
}

QMenu* OpenCommands::makeExamplesMenu(QWidget* parent) {
  auto* menu = new QMenu("E&xamples", parent);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] {
    menu->clear();
    for (const BundledDataset& example : allBundled())
      menu->addAction(qt(example.title), this,
                      [this, example] { workbench_.open({bundledPath(example.name)}); });
  });
  return menu;
}

QAction* OpenCommands::makeBaseAction(FileDialogs& dialogs) {
  const auto setBase = [this](const Input& source, const std::filesystem::path& base) {
    if (!workbench_.datasets.contains(source)) return;
    Reading reading = workbench_.datasets.readingOf(source);
    reading.opening.opensAll |= !base.empty();  // As on the command line.
    reading.base = base;
    workbench_.datasets.setReading(source, reading);
  };
  auto* action = new QAction("Code &against an earlier version…", this);
  connect(action, &QAction::triggered, this, [this, &dialogs, setBase] {
    const DatasetPtr dataset = workbench_.subject();
    const Input source = Input::of(*dataset);
    if (dataset->base) return setBase(source, {});
    const QString title = "Choose the version before " + qt(dataset->title);
    if (const KnownMachine* machine = workbench_.machines.find(source.host))
      return askForPathOn(machine->remote, source.path.parent_path(), title, dialogs.window(),
                          std::bind_front(setBase, source));
    std::error_code unknown;
    const bool isFolder = is_directory(dataset->source, unknown);
    connect(dialogs.make(title, isFolder ? QFileDialog::Directory : QFileDialog::ExistingFile),
            &QFileDialog::fileSelected, this,
            [setBase, source](const QString& name) { setBase(source, pathsOf({name})[0]); });
  });
  action->setCheckable(true);
  const auto show = [this, action] {
    const DatasetPtr dataset = workbench_.subject();
    action->setEnabled(dataset && dataset->canBeMeasured() && !dataset->isTrace());
    action->setChecked(dataset && dataset->base);
  };
  connect(&workbench_, &Workbench::selectionChanged, action, show);
  connect(action, &QAction::triggered, action, show);
  show();
  return action;
}

void OpenCommands::addMergeAction(QMenu& menu) {
  static const QString take = "Merge them";
  RunList& runs = workbench_.runs;
  const auto unmerged = [&runs] {
    std::vector<OpenRun> parts = runs.all();
    std::erase_if(parts, [](const OpenRun& run) { return run.name == mergedRunName; });
    return parts;
  };
  QAction* action =
      menu.addAction("Merge the open runs", this, [&runs, unmerged] { runs.merge(unmerged()); });
  action->setVisible(false);
  connect(&runs, &RunList::changed, action, [this, action, unmerged] {
    action->setVisible(unmerged().size() > 1);
    emit workbench_.messages.withdrawn(take);
  });
  connect(&runs, &RunList::shardsOpened, this, [this, &runs](const std::vector<OpenRun>& shards) {
    emit workbench_.messages.offered(
        QString("%1 of the open runs are shards of one sweep.").arg(shards.size()), take,
        [&runs, shards] { runs.merge(shards); });
  });
  connect(&runs, &RunList::merged, this, [this](const QStringList& warnings) {
    for (const QString& warning : warnings)
      emit workbench_.messages.failed("In the merged run: " + warning + '.');
    emit workbench_.messages.noticed("The runs are merged. Export > Save the run keeps the result.");
  });
}

void OpenCommands::setLastResults(std::shared_ptr<const Run> run) {
  lastResults_ = std::move(run);
  listRecent();
}

void OpenCommands::openLastResults() {
  workbench_.runs.add({"The last results", {}, StoredRun(*lastResults_)}, true);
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
