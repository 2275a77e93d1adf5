#include "ui/machines/folder_browser.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "core/base/error.h"
#include "core/base/text.h"
#include "ui/style/theme.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

struct ListedPlace {
  RemoteMachine::Folder folder;
  fs::path selection{};
};

// A file's path leads to its folder.
ListedPlace listAround(RemoteMachine& machine, const fs::path& path, const std::stop_token& stop) try {
  return {machine.listFolder(path, stop)};
} catch (const Error&) {
  if (!machine.isConnected()) throw;
  RemoteMachine::Folder around = machine.listFolder(path.parent_path(), stop);
  const auto found = std::ranges::find(around.entries, path.filename(), &RemoteMachine::Folder::Entry::name);
  if (found == around.entries.end() || found->isFolder) throw;
  return {std::move(around), path.filename()};
}

// Folders first, and hidden names last.
void sortForPeople(RemoteMachine::Folder& folder) {
  std::ranges::sort(folder.entries, {}, [](const RemoteMachine::Folder::Entry& entry) {
    return std::tuple(entry.name.native().starts_with('.'), !entry.isFolder, lowercase(entry.name.native()));
  });
  if (!folder.path.has_filename()) folder.path = folder.path.parent_path();
}

}  // namespace

FolderBrowser::FolderBrowser(bool takesSeveral)
    : up_(makeButton("Up", "The folder above (Alt+Up)")),
      path_(named(new QLineEdit, "Path")),
      bundledButton_(makeToggle("Bundled", "The datasets that come with Packscope there")),
      entries_(named(new QTreeWidget, "Files")),
      status_(named(makeWrappedLabel({}, "small"), "Folder status")) {
  up_->setIcon(QIcon(":/icons/up.svg"));
  up_->setShortcut(QKeySequence("Alt+Up"));
  path_->setPlaceholderText("A folder or file there; ~ is the home folder");
  entries_->setHeaderLabels({"Name", "Size"});
  entries_->headerItem()->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  entries_->setRootIsDecorated(false);
  entries_->setUniformRowHeights(true);
  entries_->setAllColumnsShowFocus(true);
  entries_->setTextElideMode(Qt::ElideMiddle);
  entries_->setSelectionMode(takesSeveral ? QAbstractItemView::ExtendedSelection
                                          : QAbstractItemView::SingleSelection);
  entries_->header()->setStretchLastSection(false);
  entries_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  entries_->setColumnWidth(1, 84);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(makeRow({up_, path_, bundledButton_}));
  layout->addWidget(makeCard(entries_), 1);
  layout->addWidget(status_);

  connect(up_, &QToolButton::clicked, this, [this] { goTo(shown_.path.parent_path()); });
  connect(path_, &QLineEdit::returnPressed, this, [this] { goTo(path_->text().toStdString()); });
  connect(bundledButton_, &QToolButton::clicked, this,
          [this](bool on) { on ? listBundled() : goTo(lastFolder_); });
  connect(entries_, &QTreeWidget::itemSelectionChanged, this, &FolderBrowser::selectionChanged);
  connect(entries_, &QTreeWidget::activated, this, [this](const QModelIndex& index) {
    const Folder::Entry& entry = shown_.entries.at(index.row());
    entry.isFolder ? goTo(shown_.path / entry.name) : emit chosen();
  });
}

// Enter has done its work here, and is not to close the dialog too.
void FolderBrowser::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) QWidget::keyPressEvent(event);
}

void FolderBrowser::browse(std::shared_ptr<RemoteMachine> machine, std::vector<std::string> bundled,
                           const fs::path& start) {
  machine_ = std::move(machine);
  bundled_ = std::move(bundled);
  bundledButton_->setVisible(!bundled_.empty());
  lastFolder_.clear();
  list({}, {});
  goTo(start);
}

Paths FolderBrowser::selected() const {
  QModelIndexList rows = entries_->selectionModel()->selectedRows();
  std::ranges::sort(rows, {}, &QModelIndex::row);
  Paths paths;
  for (const QModelIndex& index : rows) paths.push_back(shown_.path / shown_.entries.at(index.row()).name);
  return paths;
}

void FolderBrowser::goTo(const fs::path& path) {
  tell("Listing…");
  listing_.start(
      [machine = machine_, path](const std::stop_token& stop) {
        ListedPlace listing = listAround(*machine, path, stop);
        sortForPeople(listing.folder);
        return listing;
      },
      [this](ListedPlace listing) {
        lastFolder_ = listing.folder.path;
        bundledButton_->setChecked(false);
        list(std::move(listing.folder), listing.selection);
        tell(shown_.isCutShort        ? qt("Only " + formatCount(shown_.entries.size()) +
                                           " are listed. A folder's path leads further.")
             : shown_.entries.empty() ? "This folder is empty."
                                      : "Select files or folders. Double-click a folder to look inside.");
      },
      [this](const QString& why) { tell(why, "problem"); });
}

void FolderBrowser::listBundled() {
  listing_.cancel();
  Folder folder{};
  for (const std::string& name : bundled_) folder.entries.push_back({name, false, 0});
  list(std::move(folder), {});
  tell("Every Packscope has these, so they compare two machines on the same bytes.");
}

void FolderBrowser::list(Folder folder, const fs::path& selection) {
  entries_->clear();
  shown_ = std::move(folder);
  path_->setText(qt(shown_.path.string()));
  up_->setEnabled(shown_.path.has_relative_path());
  const QIcon folderIcon(":/icons/folder.svg");
  const QIcon fileIcon(":/icons/file.svg");
  QList<QTreeWidgetItem*> items;
  for (const auto& [name, isFolder, bytes] : shown_.entries) {
    const bool hasSize = !isFolder && !shown_.path.empty();
    auto* item = new QTreeWidgetItem(
        {qt(printable(name.string())), hasSize ? qt(formatBytes(static_cast<double>(bytes))) : ""});
    item->setIcon(0, isFolder ? folderIcon : fileIcon);
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    item->setForeground(1, currentTheme().muted);
    items << item;
  }
  entries_->addTopLevelItems(items);
  const auto selected = std::ranges::find(shown_.entries, selection, &Folder::Entry::name);
  if (selected != shown_.entries.end()) {
    entries_->setCurrentItem(items[selected - shown_.entries.begin()]);
    entries_->setFocus();
  }
}

void FolderBrowser::tell(const QString& text, const char* role) {
  status_->setText(text);
  setRole(status_, role);
}

void askForPathOn(std::shared_ptr<RemoteMachine> machine, const fs::path& start, const QString& title,
                  QWidget* parent, const std::function<void(const fs::path&)>& take) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  auto* browser = new FolderBrowser(false);
  (new QVBoxLayout(dialog))->addWidget(browser);
  QPushButton* choose = addDialogButtons(*dialog, "Choose");
  choose->setEnabled(false);
  dialog->resize(560, 460);
  QObject::connect(browser, &FolderBrowser::selectionChanged, choose,
                   [=] { choose->setEnabled(!browser->selected().empty()); });
  QObject::connect(browser, &FolderBrowser::chosen, choose, &QPushButton::click);
  QObject::connect(dialog, &QDialog::accepted, browser, [=] { take(browser->selected().at(0)); });
  browser->browse(std::move(machine), {}, start);
  dialog->open();
}

}  // namespace packscope
