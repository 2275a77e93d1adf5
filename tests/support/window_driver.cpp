#include "tests/support/window_driver.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFutureWatcher>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QTabBar>
#include <QTreeWidget>

namespace packscope::test {

PrivateHome::PrivateHome() {
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"})
    qputenv(variable, folder.path().c_str());
  // The developer's desktop would choose the theme.
  if (!qgetenv("DBUS_SESSION_BUS_ADDRESS").contains("packscope-test"))
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
}

WindowDriver::WindowDriver(const Paths& inputs, Seconds refineBudget) : ownHome(std::in_place) {
  workbench.measurer.settings.refineBudget = refineBudget;
  workbench.start(inputs.empty() ? Paths{"cnn-training"} : inputs);
  show();
}

WindowDriver::WindowDriver(const PrivateHome& /*home*/, const Paths& inputs) {
  workbench.measurer.settings.refineBudget = Seconds(0);
  session.emplace(workbench, window).start(inputs);
  show();
}

void WindowDriver::show() {
  window.setWindowState({});
  window.resize(1280, 720);
  window.show();
  waitUntil([&] { return workbench.hasStarted() && workbench.datasets.namesLoading().empty(); }, "the start");
}

void WindowDriver::waitUntil(const std::function<bool()>& condition, const char* what) {
  if (!QTest::qWaitFor(condition, 120'000))
    throw std::runtime_error(std::string("waited in vain for ") + what);
}

bool WindowDriver::isSettled() const {
  return std::ranges::none_of(window.findChildren<Throttle*>(), &Throttle::isWaiting) &&
         !workbench.measurer.isRunning() && !workbench.datasets.isLoading() &&
         std::ranges::none_of(
             std::initializer_list<const QObject*>{&window, &workbench, &workbench.route, &workbench.runs},
             [](const QObject* owner) { return owner->findChild<QFutureWatcherBase*>(); });
}

void WindowDriver::settle() {
  waitUntil([this] { return isSettled(); }, "the window to settle");
}

QWidget* WindowDriver::focus(const QString& name) {
  QWidget* widget = find(name);
  window.activateWindow();
  widget->setFocus();
  waitUntil([&] { return widget->hasFocus() && window.windowHandle() == QGuiApplication::focusWindow(); },
            "the focus");
  return widget;
}

void WindowDriver::use(const QString& name, const std::function<void(QWidget*)>& action) {
  QWidget* toggle = nullptr;
  for (QWidget* control : window.findChildren<QWidget*>(name)) {
    for (QWidget* panel = control; panel->parentWidget(); panel = panel->parentWidget()) {
      if (!panel->objectName().endsWith(" panel") || panel->isVisible()) continue;
      if (auto* opener = window.findChild<QWidget*>(panel->objectName().chopped(6)); opener->isVisible())
        toggle = opener;
    }
  }
  if (toggle) QTest::mouseClick(toggle, Qt::LeftButton);
  action(find(name));
  if (toggle) QTest::mouseClick(toggle, Qt::LeftButton);
}

void WindowDriver::click(const QString& name) {
  use(name, [](QWidget* control) { QTest::mouseClick(control, Qt::LeftButton); });
}

void WindowDriver::tick(const QString& boxName) {
  use(boxName, [](QWidget* box) { QTest::mouseClick(box, Qt::LeftButton, {}, {8, box->height() / 2}); });
}

void WindowDriver::choose(const QString& comboName, const QString& item) {
  use(comboName, [&](QWidget* control) {
    auto* combo = static_cast<QComboBox*>(control);
    QAbstractItemView* list = combo->view();
    const QModelIndex entry = list->model()->index(combo->findText(item, Qt::MatchStartsWith), 0);
    if (!entry.flags().testFlag(Qt::ItemIsEnabled))
      throw std::runtime_error("no such item: " + item.toStdString());
    QTest::mouseClick(combo, Qt::LeftButton, {}, {combo->width() - 8, combo->height() / 2});
    list->setCurrentIndex(entry);
    QTest::keyClick(list, Qt::Key_Enter);
  });
}

static void typeInto(QWidget* field, const QString& text) {
  QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClick(field, Qt::Key_Backspace);
  QTest::keyClicks(field, text);
}

void WindowDriver::type(const QString& name, const QString& text) {
  use(name, [&](QWidget* field) { typeInto(field, text); });
}

void WindowDriver::enter(const QString& name, const QString& text) {
  use(name, [&](QWidget* field) {
    typeInto(field, text);
    QTest::keyClick(field, Qt::Key_Enter);
  });
  settle();
}

void WindowDriver::stop() {
  if (auto* button = find<QPushButton>("Run or stop"); button->text() == "Stop")
    QTest::mouseClick(button, Qt::LeftButton);
}

void WindowDriver::openTab(const QString& title) { clickTab("Views", title); }

void WindowDriver::vary(const QString& what) {
  openTab("Explore");
  waitUntil([this] { return !workbench.datasets.isLoading(); }, "the data");
  choose("Vary", what);
}

void WindowDriver::clickRow(GridView* grid, const QString& label, Qt::KeyboardModifiers modifiers) {
  const QModelIndex index = grid->model()->index(static_cast<int>(columnOf(grid, 0).indexOf(label)), 0);
  if (!index.isValid()) throw std::runtime_error("no such row: " + label.toStdString());
  grid->scrollTo(index);
  QTest::mouseClick(grid->viewport(), Qt::LeftButton, modifiers, grid->visualRect(index).center());
}

void WindowDriver::setBandwidth(const QString& text) {
  choose("Link", "Your own link");
  enter("Bandwidth", text);
}

void WindowDriver::clickTab(const QString& barName, const QString& title) {
  auto* tabs = find<QTabBar>(barName);
  for (int i = 0; i < tabs->count(); ++i) {
    if (tabs->tabText(i) == title && tabs->isTabVisible(i))
      return QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(i).center());
  }
  throw std::runtime_error("no such tab: " + title.toStdString());
}

void WindowDriver::trigger(const QString& menuText) {
  emit window.findChild<QPushButton*>("Export")->menu()->aboutToShow();
  for (QAction* action : window.findChildren<QAction*>()) {
    if (action->text().remove('&').startsWith(menuText)) return action->trigger();
  }
  throw std::runtime_error("no such action: " + menuText.toStdString());
}

void WindowDriver::answerFileDialog(const std::string& path) {
  auto* name = find<QLineEdit>("fileNameEdit");
  name->setText(QString::fromStdString(path));
  QTest::keyClick(name, Qt::Key_Enter);
}

void WindowDriver::drop(const std::string& path) {
  QMimeData data;
  data.setUrls({QUrl::fromEncoded("file://" + QByteArray::fromStdString(path).toPercentEncoding("/"))});
  const QPoint centre = window.rect().center();
  QDragEnterEvent enter(centre, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent release(centre, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window.windowHandle(), &enter);
  QCoreApplication::sendEvent(window.windowHandle(), &release);
}

void WindowDriver::clickDataset(int row, bool onItsBox) {
  auto* list = find<QTreeView>("Datasets");
  const QModelIndex index = list->model()->index(row, 0);
  list->scrollTo(index);
  QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                    {onItsBox ? 10 : 80, list->visualRect(index).center().y()});
}

void WindowDriver::clickCodec(const QString& name, int column) {
  auto* tree = find<QTreeWidget>("Codecs");
  const bool isRare = tree->findItems(name, Qt::MatchExactly | Qt::MatchRecursive).isEmpty();
  if (isRare) click("More codecs");
  QTreeWidgetItem* item = tree->findItems(name, Qt::MatchExactly | Qt::MatchRecursive).at(0);
  tree->scrollToItem(item);
  QTest::mouseClick(tree->viewport(), Qt::LeftButton, {},
                    {tree->columnViewportPosition(column) + (item->parent() ? tree->indentation() : 0) + 10,
                     tree->visualItemRect(item).center().y()});
  if (isRare) click("More codecs");
}

void WindowDriver::clickPoint(FigureView* chart, const QString& label, Qt::KeyboardModifiers modifiers) {
  const PlotGeometry& layer = chart->figureScene().panels().at(0)->geometry();
  for (const PlotPoint& point : layer.content().plot.points) {
    if (point.label == label)
      return QTest::mouseClick(chart->viewport(), Qt::LeftButton, modifiers,
                               chart->mapFromScene(layer.toPixels(point.value)));
  }
  throw std::runtime_error("no such point: " + label.toStdString());
}

QString WindowDriver::textOf(const QString& labelName) { return find<QLabel>(labelName)->text(); }

// Qt 6.8 takes no click on a menu that the pointer has not moved over.
void chooseFirstIn(QMenu* menu) {
  menu->setActiveAction(menu->actions().at(0));
  QTest::keyClick(menu, Qt::Key_Enter);
}

QStringList columnOf(GridView* grid, int column) {
  QStringList texts;
  for (int row = 0; row < grid->model()->rowCount(); ++row)
    texts << grid->model()->index(row, column).data().toString();
  return texts;
}

}  // namespace packscope::test
