#include "ui/window/main_window.h"

#include <QActionGroup>
#include <QDropEvent>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

#include "core/base/table_markup.h"
#include "ui/data/data_page.h"
#include "ui/demo/demo_page.h"
#include "ui/explore/explore_page.h"
#include "ui/sidebar/sidebar.h"
#include "ui/support/widgets.h"
#include "ui/transfer/halo_page.h"
#include "ui/transfer/remote_gpu_page.h"
#include "ui/window/banner.h"
#include "ui/window/file_commands.h"
#include "ui/window/page_group.h"
#include "ui/window/run_bar.h"
#include "ui/window/settings_dialog.h"

namespace packscope {

MainWindow::MainWindow(Workbench& workbench)
    : workbench_(workbench),
      pages_(new QStackedWidget),
      files_(new FileCommands(
          workbench, [this] { return currentPage(); }, this)) {
  setWindowTitle("Packscope");
  setWindowIcon(QIcon(":/icons/packscope.svg"));
  setAcceptDrops(true);
  sidebar_ = new Sidebar(workbench, addFileMenu());
  addRunMenu();
  addViewMenu();
  addHelpMenu();
  runBar_ = new RunBar(run_, stop_);
  auto* banner = new Banner;
  auto* splitter = named(new QSplitter, "Sidebar splitter");
  splitter->addWidget(sidebar_);
  splitter->addWidget(pages_);
  splitter->setStretchFactor(1, 1);
  splitter->setSizes({284, 1000});
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  setCentralWidget(makeColumn({runBar_, banner, splitter}, splitter));
  resize(screen()->availableSize().boundedTo({1560, 960}));

  connect(&workbench, &Workbench::failed, banner, &Banner::showProblem);
  connect(&workbench, &Workbench::noticed, banner, &Banner::showNotice);
  connect(&workbench.measurer, &Measurer::progressed, runBar_, &RunBar::showProgress);
  connect(&workbench.measurer, &Measurer::runningChanged, this, &MainWindow::showRunning);
  connect(&workbench.measurer, &Measurer::freed, &planner_, &Throttle::request);
  connect(runBar_->tabs(), &QTabBar::currentChanged, this, &MainWindow::showPage);
  addPage(new ExplorePage(workbench));
  addPage(new PageGroup("Transfer", "Scenario", workbench,
                        {new RemoteGpuPage(workbench), new HaloPage(workbench)}));
  addPage(new DataPage(workbench));
  addPage(new DemoPage(workbench));
}

Page* MainWindow::currentPage() const { return static_cast<Page*>(pages_->currentWidget()); }

// Returns the part of it that the sidebar offers too.
QMenu* MainWindow::addFileMenu() {
  auto* add = new QMenu(this);
  add->addAction("Add &files…", QKeySequence::Open, files_, &FileCommands::addFiles);
  add->addAction("Add a f&older or trace…", QKeySequence("Ctrl+Shift+O"), files_, &FileCommands::addFolder);
  QMenu* menu = menuBar()->addMenu("&File");
  menu->addActions(add->actions());
  menu->addAction("Load a codec &plug-in…", files_, &FileCommands::loadPlugin);
  menu->addSeparator();
  menu->addAction("Open a &run…", QKeySequence("Ctrl+L"), files_, &FileCommands::openRun);
  menu->addAction("&Save the run…", QKeySequence::Save, files_, &FileCommands::saveRun);
  menu->addSeparator();
  menu->addAction("&Export the chart…", QKeySequence("Ctrl+E"), files_, &FileCommands::exportChart);
  menu->addAction("Export the &table…", QKeySequence("Ctrl+Shift+E"), files_, &FileCommands::exportTable);
  menu->addAction("&Copy the chart", QKeySequence("Ctrl+Shift+C"), files_, &FileCommands::copyChart);
  menu->addAction("Copy the table as &Markdown", files_, [this] { files_->copyTable(toMarkdown); });
  menu->addAction("Copy the table as LaTe&X", files_, [this] { files_->copyTable(toLatex); });
  menu->addSeparator();
  menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
  return add;
}

void MainWindow::addRunMenu() {
  Measurer& measurer = workbench_.measurer;
  QMenu* menu = menuBar()->addMenu("&Run");
  run_ = menu->addAction("&Run", QKeySequence("Ctrl+R"), this,
                         [this, &measurer] { measurer.measureUnfinished(currentPage()->wantedRows()); });
  run_->setToolTip("Measure what is not ok yet or, if all is, measure again (Ctrl+R)");
  stop_ = menu->addAction("&Stop", QKeySequence("Ctrl+."), &measurer, &Measurer::stop);
  stop_->setToolTip("Stop, and keep what is measured (Ctrl+.)");
  menu->addAction("Measure all &again", QKeySequence("Ctrl+Shift+R"), this,
                  [this, &measurer] { measurer.measureAfresh(currentPage()->wantedRows()); });
  menu->addSeparator();
  menu->addAction("S&ettings…", QKeySequence("Ctrl+,"), this,
                  [this] { makeSettingsDialog(workbench_, this)->open(); });
}

void MainWindow::addViewMenu() {
  viewMenu_ = menuBar()->addMenu("&View");
  viewMenu_->addSeparator();
  QAction* present =
      viewMenu_->addAction("&Full-screen demo", this, [this] { setPresenting(!menuBar()->isHidden()); });
  present->setShortcuts(
      {QKeySequence("F11"), QKeySequence("F5"), QKeySequence("Shift+F5")});  // Clickers send the last two.
  addAction(present);  // So that it works while the menu is hidden.
  viewMenu_->addSeparator();
  auto* themes = new QActionGroup(this);
  for (const Theme* theme : {&Theme::light(), &Theme::dark()}) {
    QAction* action = themes->addAction(
        viewMenu_->addAction(theme->isDark ? "Dar&k" : "&Light", this, [theme] { applyTheme(*theme); }));
    action->setCheckable(true);
    action->setChecked(theme->isDark == currentTheme().isDark);
  }
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu("&Help");
  menu->addAction("What the &numbers mean", QKeySequence::HelpContents, this, [this] {
    QMessageBox::about(this, "What the numbers mean",
                       "<p><b>Ratio</b> is the original size divided by the compressed size. Both "
                       "<b>speeds</b> count original "
                       "bytes, and a MB is 10<sup>6</sup> of them. Only the codec's call is timed.</p>"
                       "<p>A <b>hollow</b> point has its final size and a provisional speed. It fills once "
                       "it has three samples "
                       "that were timed alone. Speeds are medians; <b>±</b> is half the interquartile range, "
                       "and results closer "
                       "than that are a tie.</p><p>Every result was decompressed and checked.</p>");
  });
  menu->addAction("&About Packscope", this, [this] {
    QMessageBox::about(this, "About Packscope",
                       "<h3>Packscope " PACKSCOPE_VERSION
                       "</h3><p>Which codec is best for your data?</p>"
                       "<p>Free software under the GNU General Public License, version 3.</p>");
  });
}

void MainWindow::setPresenting(bool presenting) {
  if (presenting) runBar_->tabs()->setCurrentIndex(pages_->indexOf(findChild<DemoPage*>()));
  menuBar()->setHidden(presenting);
  runBar_->setHidden(presenting);
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && menuBar()->isHidden()) setPresenting(false);
}

void MainWindow::addPage(Page* page) {
  const int index = pages_->addWidget(page);
  if (page->sideControls()) page->sideControls()->hide();
  runBar_->tabs()->addTab(page->objectName());
  auto* action = new QAction(page->objectName(), this);
  action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(index + 1)));
  viewMenu_->insertAction(viewMenu_->actions().at(index), action);
  connect(action, &QAction::triggered, this, [this, index] { runBar_->tabs()->setCurrentIndex(index); });
  connect(page, &Page::wantedRowsChanged, this, [this] { planner_.request(); });
}

void MainWindow::showPage(int index) {
  pages_->setCurrentIndex(index);
  sidebar_->setPageControls(currentPage()->sideControls());
  sidebar_->setVisible(currentPage()->wantsSidebar());
  if (!currentPage()->wantsSidebar()) currentPage()->setFocus();
  planner_.request();
}

void MainWindow::measureForPage() {
  workbench_.measurer.measureNew(currentPage()->wantedRows());
  showRunning();
}

void MainWindow::showRunning() {
  const bool running = workbench_.measurer.isRunning();
  const std::vector<Row> rows = workbench_.measurer.lookUp(currentPage()->wantedRows());
  run_->setEnabled(!running && !rows.empty());
  stop_->setEnabled(running);
  if (!running) runBar_->showIdle(rows);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  QStringList paths;
  for (const QUrl& url : event->mimeData()->urls()) {
    if (url.isLocalFile() && !currentPage()->takeDropped(url.toLocalFile())) paths << url.toLocalFile();
  }
  workbench_.open(paths);
  event->acceptProposedAction();
}

}  // namespace packscope
