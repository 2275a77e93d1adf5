#include "ui/window/main_window.h"

#include <QActionGroup>
#include <QApplication>
#include <QDragEnterEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <algorithm>

#include "ui/demo/demo_page.h"
#include "ui/inspector/inspector.h"
#include "ui/models/file_planner.h"
#include "ui/models/suggestions.h"
#include "ui/pages/pages.h"
#include "ui/sidebar/sidebar.h"
#include "ui/style/theme_choice.h"
#include "ui/support/remembered.h"
#include "ui/support/widgets.h"
#include "ui/window/banner.h"
#include "ui/window/export_all.h"
#include "ui/window/export_commands.h"
#include "ui/window/help_menu.h"
#include "ui/window/machine_commands.h"
#include "ui/window/offer_bar.h"
#include "ui/window/open_commands.h"
#include "ui/window/plan_commands.h"
#include "ui/window/recipe_command.h"
#include "ui/window/run_bar.h"
#include "ui/window/settings_dialog.h"

namespace packscope {
namespace {

const QStringList themeNames{"system", "light", "dark"};
constexpr const char* resumeText = "Resume the run";

}  // namespace

MainWindow::MainWindow(Workbench& workbench)
    : workbench_(workbench),
      pages_(new QStackedWidget),
      offers_(new OfferBar),
      theme_(new ThemeChoice(this)) {
  setWindowTitle("Packscope");
  setWindowIcon(QIcon(":/icons/packscope.svg"));
  setAcceptDrops(true);
  auto* dialogs = new FileDialogs(this);
  QMenu* exports = addFileMenu(*dialogs);
  addRunMenu();
  addViewMenu(*dialogs);
  fillHelpMenu(*menuBar()->addMenu("&Help"), this);

  sidebar_ = new Sidebar(workbench, opening_->forSidebar());
  runBar_ = new RunBar(run_, stop_, exports);
  auto* filePlanner = new FilePlanner(workbench, this);
  addPages(*filePlanner, *dialogs);
  QAction* use = (new RecipeCommand(workbench, *filePlanner, *dialogs, pages_, [this] {
                   return currentPage();
                 }))->action();
  addAction(use);
  inspector_ = new Inspector(workbench.picks, use);
  connect(inspector_, &Inspector::errorWanted, &workbench, &Workbench::errorWanted);
  auto* banner = new Banner;
  auto* splitter = remembered(named(new QSplitter, "Panes splitter"));
  splitter->addWidget(sidebar_);
  // Below the views, where its coming and going moves no control from under the pointer.
  splitter->addWidget(makeColumn({pages_, makeColumn({offers_}, nullptr)}, pages_));
  splitter->addWidget(inspector_);
  splitter->setStretchFactor(1, 1);
  splitter->setSizes({228, 790, 260});
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  setCentralWidget(makeColumn({runBar_, banner, splitter}, splitter));
  constexpr QSize roomy(1560, 960);
  resize(screen()->availableSize().boundedTo(roomy));
  if (size() != roomy) setWindowState(Qt::WindowMaximized);  // Only the window manager knows its frame.
  qApp->installEventFilter(this);

  new Suggestions(workbench, this);
  connect(&workbench.messages, &Messages::failed, banner, &Banner::showProblem);
  connect(&workbench.messages, &Messages::mended, banner, &Banner::withdraw);
  connect(&workbench.messages, &Messages::noticed, new Toast(this), &Toast::showNotice);
  connect(&workbench.messages, &Messages::offered, offers_, &OfferBar::offer);
  connect(&workbench.messages, &Messages::withdrawn, offers_, &OfferBar::withdraw);
  connect(&workbench.measurer, &Measurer::progressed, runBar_, &RunBar::showProgress);
  connect(&workbench.measurer, &Measurer::runningChanged, this, &MainWindow::showRunning);
  connect(&workbench.measurer, &Measurer::freed, &planner_, &Throttle::request);
  connect(&workbench.datasets, &DatasetList::changed, this, [this] {
    if (!workbench_.measurer.isRunning() && !workbench_.datasets.ticked().empty()) planner_.requestNow();
  });
  connect(run_, &QAction::triggered, offers_, [this] { offers_->withdraw(resumeText); });
  offerToResumeWhenLost(workbench, *offers_, *run_, planner_);
  connect(runBar_->tabs(), &QTabBar::currentChanged, this, &MainWindow::showTab);
  planner_.request();
  applyTheme(currentTheme());
  setFocus();  // No control looks chosen before the user has chosen one.
}

void MainWindow::addPages(FilePlanner& filePlanner, FileDialogs& dialogs) {
  addTab(makeExploreTab(workbench_), "See how the codecs do on the data");
  addTab(new Tab("Data", workbench_, {makeDataPage(workbench_)}, {}), "Understand what is in the data");
  addTab(makeDecideTab(workbench_, filePlanner, makePlanActions(filePlanner, workbench_, dialogs)),
         "Choose what to use, for sending the data or for storing it");
  addTab(new Tab("Demo", workbench_, {new DemoPage(workbench_)}, {}), "Show others what compressing does");
  for (const Page* page : pages_->findChildren<Page*>()) {
    connect(page, &Page::wantedRowsChanged, &planner_, &Throttle::request);
    connect(page, &Page::inspectedChanged, this, [this, page] {
      if (page == currentPage()) inspect();
    });
  }
  for (const auto& [keys, step] :
       {std::pair{QKeySequence::NextChild, 1}, {QKeySequence::PreviousChild, pages_->count() - 1}}) {
    new QShortcut(keys, this, this, [this, step = step] {
      runBar_->tabs()->setCurrentIndex((pages_->currentIndex() + step) % pages_->count());
    });
  }
}

Tab* MainWindow::currentTab() const { return static_cast<Tab*>(pages_->currentWidget()); }

Page* MainWindow::currentPage() const { return currentTab()->front(); }

QMenu* MainWindow::addFileMenu(FileDialogs& dialogs) {
  QMenu* menu = menuBar()->addMenu("&File");
  opening_ = new OpenCommands(workbench_, dialogs, *menu);
  menu->addSeparator();
  QMenu* exports = menu->addMenu("&Export");
  new ExportCommands(workbench_, dialogs, *exports, [this] { return currentPage(); });
  menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
  return exports;
}

void MainWindow::addRunMenu() {
  Measurer& measurer = workbench_.measurer;
  QMenu* menu = menuBar()->addMenu("&Run");
  run_ = menu->addAction("&Run", QKeySequence("Ctrl+R"), this,
                         [this, &measurer] { measurer.measureUnfinished(currentPage()->wantedRows()); });
  run_->setToolTip("Finish what is not measured yet or, if all is, measure again (Ctrl+R)");
  stop_ = menu->addAction("&Stop", QKeySequence("Ctrl+."), &measurer, &Measurer::stop);
  stop_->setToolTip("Stop, and keep what is measured (Ctrl+.)");
  menu->addAction("Measure all &again", QKeySequence("Ctrl+Shift+R"), this,
                  [this, &measurer] { measurer.measureAfresh(currentPage()->wantedRows()); });
  menu->addSeparator();
  menu->addAction("S&ettings…", QKeySequence("Ctrl+,"), this,
                  [this] { makeSettingsDialog(workbench_, this)->open(); });
}

void MainWindow::addViewMenu(FileDialogs& dialogs) {
  viewMenu_ = menuBar()->addMenu("&View");
  viewMenu_->addSeparator();
  QAction* present =
      viewMenu_->addAction("&Full-screen demo", this, [this] { setPresenting(!menuBar()->isHidden()); });
  present->setShortcuts(
      {QKeySequence("F11"), QKeySequence("F5"), QKeySequence("Shift+F5")});  // Clickers send the last two.
  addAction(present);  // So that it works while the menu is hidden.
  viewMenu_->addAction("Open a &booth for the demo…", this, [this, &dialogs] {
    connect(
        dialogs.make("Open a booth's title, logo and scenes", QFileDialog::ExistingFile, {"Booth (*.json)"}),
        &QFileDialog::fileSelected, this, [this](const QString& name) { openBooth(name.toStdString()); });
  });
  viewMenu_->addSeparator();
  auto* themes = new QActionGroup(this);
  for (const auto& [name, mode] : {std::pair{"Follow the &system's theme", ThemeChoice::System},
                                   {"&Light", ThemeChoice::Light},
                                   {"Dar&k", ThemeChoice::Dark}}) {
    QAction* action =
        themes->addAction(viewMenu_->addAction(name, this, [this, mode = mode] { theme_->setMode(mode); }));
    action->setCheckable(true);
    action->setChecked(mode == theme_->mode());
    connect(theme_, &ThemeChoice::modeChanged, action,
            [this, action, mode = mode] { action->setChecked(mode == theme_->mode()); });
  }
}

QVariantMap MainWindow::layoutState() const {
  QVariantMap layout = controlsOf(*this);
  layout["Window"] = QString(saveGeometry().toBase64());
  QStringList picked;
  for (const Pick& pick : workbench_.picks.all()) picked << qt(pick.name);
  layout["Selection"] = picked.last(std::min<qsizetype>(picked.size(), 2)).join('\n');
  layout["Theme"] = themeNames[theme_->mode()];
  return layout;
}

void MainWindow::setLayoutState(QVariantMap layout, bool withTab) {
  if (!withTab) layout.remove(runBar_->tabs()->objectName());
  restoreGeometry(QByteArray::fromBase64(layout.value("Window").toByteArray()));
  setWindowState(windowState() & ~Qt::WindowFullScreen);  // That is the demo's.
  restoreControls(*this, layout);
  std::vector<Pick> picks;
  for (const QString& name : layout.value("Selection").toString().split('\n', Qt::SkipEmptyParts))
    picks.push_back({{}, name.toStdString()});
  if (withTab) workbench_.picks.set(picks);
  theme_->setMode(static_cast<ThemeChoice::Mode>(
      std::max<qsizetype>(0, themeNames.indexOf(layout.value("Theme").toString()))));
}

void MainWindow::setLastResults(std::shared_ptr<const Run> run) { opening_->setLastResults(std::move(run)); }
void MainWindow::openLastResults() { opening_->openLastResults(); }

void MainWindow::offerToResume(const QString& message, std::function<void()> prepare) {
  offers_->offer(message, resumeText, [this, prepare = std::move(prepare)] {
    prepare();
    workbench_.measurer.reopenAdopted();
    planner_.request();
  });
}

void MainWindow::openBooth(const std::filesystem::path& path) {
  computeInBackground(
      this,
      [path] {
        const Booth booth = readBooth(path);
        return std::pair(booth, logoOf(booth));
      },
      [this](const std::pair<Booth, QImage>& read) {
        findChild<DemoPage*>()->setBooth(read.first, read.second);
        emit findChild<DemoPage*>()->frontWanted();
      },
      workbench_.messages.showFailure());
}

void MainWindow::setPresenting(bool presenting) {
  if (presenting) emit findChild<DemoPage*>()->frontWanted();
  menuBar()->setHidden(presenting);
  runBar_->setHidden(presenting);
  offers_->parentWidget()->setHidden(presenting);
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
}

// A text field would take Ctrl+E and others for editing.
bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride || !qobject_cast<QWidget*>(watched) ||
      static_cast<QWidget*>(watched)->window() != this)
    return false;
  const QKeySequence keys(static_cast<QKeyEvent*>(event)->keyCombination());
  return std::ranges::any_of(menuBar()->findChildren<QMenu*>(), [&](const QMenu* menu) {
    return std::ranges::count(menu->actions(), keys, &QAction::shortcut) > 0;
  });
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && menuBar()->isHidden()) setPresenting(false);
}

void MainWindow::addTab(Tab* tab, const QString& purpose) {
  const int index = pages_->addWidget(tab);
  runBar_->tabs()->setTabToolTip(runBar_->tabs()->addTab(tab->title), purpose);

  auto* action = new QAction(tab->title, this);
  action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(index + 1)));
  viewMenu_->insertAction(viewMenu_->actions().at(index), action);
  connect(action, &QAction::triggered, this, [this, index] { runBar_->tabs()->setCurrentIndex(index); });
  connect(tab, &Tab::frontWanted, action, &QAction::trigger);
  connect(tab, &Tab::frontChanged, this, [this] { showTab(pages_->currentIndex()); });
}

void MainWindow::showTab(int index) {
  pages_->setCurrentIndex(index);
  const bool isDemo = qobject_cast<DemoPage*>(currentPage());
  sidebar_->setHidden(isDemo);
  const std::string& view = currentPage()->view().name;
  inspector_->setHidden(isDemo || view == "evidence" || view == "plan");  // These need the room.
  if (isDemo) currentPage()->setFocus();
  planner_.request();
}

void MainWindow::inspect() {
  inspector_->inspect(currentPage()->inspected(), currentPage()->result(), workbench_.route.route());
}

void MainWindow::measureForPage() {
  if (const auto* exporting = findChild<ExportAll*>(); exporting && exporting->isVisible())
    return;  // It measures for itself.
  const ViewInput input = currentPage()->input();
  workbench_.measurer.setBaseline(input.ticked.baseline);
  workbench_.measurer.measureNew(currentPage()->view().rows(input));
  showRunning();
}

void MainWindow::showRunning() {
  const bool running = workbench_.measurer.isRunning();
  const std::vector<RowPtr> rows = workbench_.results->findAll(currentPage()->wantedRows());
  run_->setEnabled(!running && !rows.empty());
  stop_->setEnabled(running);
  if (!running) runBar_->showIdle(rows, currentPage()->shownRun());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  Paths paths;
  for (const QUrl& url : event->mimeData()->urls()) {
    if (url.isLocalFile()) paths.push_back(pathOf(url));
  }
  workbench_.open(paths);
  event->acceptProposedAction();
}

}  // namespace packscope
