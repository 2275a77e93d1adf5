#include <QAccessible>
#include <QClipboard>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>
#include <QMenuBar>
#include <QProcess>

#include "tests/support/window_driver.h"

namespace {

// The desktop's side of the setting for dark or light.
class Portal : public QObject {
  Q_OBJECT
  Q_CLASSINFO("D-Bus Interface", "org.freedesktop.portal.Settings")

 public slots:
  QDBusVariant Read(const QString& /*group*/, const QString& /*key*/) {
    return QDBusVariant(QVariant::fromValue(QDBusVariant(1U)));
  }

 signals:
  void SettingChanged(const QString& group, const QString& key, const QDBusVariant& value);
};

// What Tab reaches from `start`, until it comes round.
QList<QWidget*> tabOrder(QWidget& start) {
  QList<QWidget*> reached;
  start.activateWindow();
  WindowDriver::waitUntil([&] { return start.isActiveWindow(); }, "the focus");
  while (reached.size() < 200) {
    QTest::keyClick(start.focusWidget() ? start.focusWidget() : &start, Qt::Key_Tab);
    if (reached.contains(start.focusWidget())) break;
    reached << start.focusWidget();
  }
  return reached;
}

void checkControls(QWidget& window) {
  const QList<QWidget*> reached = tabOrder(window);
  for (QWidget* widget : window.findChildren<QWidget*>()) {
    const bool isControl = widget->isVisible() && widget->isEnabled() && widget->window() == &window &&
                           (widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy();
    if (!isControl) continue;
    const QByteArray what = widget->metaObject()->className() + (' ' + widget->objectName()).toUtf8();
    QVERIFY2(reached.contains(widget), what);
    QVERIFY2(!QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty() ||
                 !widget->accessibleName().isEmpty(),
             what);
  }
}

}  // namespace

class DesktopTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  const Paths input_{scratch_.write("R&D", prose(30'000))};
  QProcess bus_;

 private slots:
  // First, since a process connects to the session's bus only once.
  void theThemeFollowsTheDesktopUntilOneIsChosen() {
    bus_.start("dbus-daemon", {"--session", "--nofork", "--print-address",
                               "--address=unix:dir=" + QString(scratch_.path().c_str())});
    QVERIFY(bus_.waitForReadyRead(60'000));
    const QByteArray address = bus_.readLine().trimmed();
    Portal portal;
    QDBusConnection desktop = QDBusConnection::connectToBus(address, "desktop");
    QVERIFY(desktop.registerService("org.freedesktop.portal.Desktop"));
    QVERIFY(desktop.registerObject("/org/freedesktop/portal/desktop", &portal,
                                   QDBusConnection::ExportAllContents));
    qputenv("DBUS_SESSION_BUS_ADDRESS", address);

    applyTheme(Theme::light());
    WindowDriver driver(input_);
    QTRY_VERIFY_WITH_TIMEOUT(currentTheme().isDark, 60'000);
    emit portal.SettingChanged("org.freedesktop.appearance", "color-scheme", QDBusVariant(0U));
    QTRY_VERIFY_WITH_TIMEOUT(!currentTheme().isDark, 60'000);
    driver.trigger("Dark");
    QVERIFY(currentTheme().isDark);
    driver.trigger("Follow the system");
    QVERIFY(!currentTheme().isDark);
  }

  void tabReachesEveryControlAndEachHasAName() {
    WindowDriver driver(input_);
    driver.choose("Preset", "Quick");
    driver.click("Axes and filters");
    driver.click("Limits");
    const auto check = [&] {
      driver.stop();
      checkControls(driver.window);
    };
    for (const char* variable : {"Chunk size", "Threads", "Dataset", "Codec"}) {
      driver.vary(variable);
      check();
    }
    driver.openTab("Data");
    check();
    driver.openTab("Decide");
    driver.click("Advanced");
    driver.click("More codecs");
    for (const char* goal : {"Send", "Offer", "Store", "Halo"}) {
      driver.choose("Goal", goal);
      check();
    }
    driver.openTab("Explore");
    driver.trigger("Measure all again");
    driver.settle();
    for (const char* command : {"Settings", "Get datasets", "Figure"}) {
      driver.trigger(command);
      driver.settle();
      QWidget* dialog = driver.find("Cancel")->window();
      checkControls(*dialog);
      QTest::keyClick(dialog, Qt::Key_Escape);
      QVERIFY(!dialog->isVisible());
    }
  }

  void noTwoCommandsShareAKey() {
    WindowDriver driver(input_);
    QSet<QKeySequence> shortcuts;
    for (const QMenu* menu : driver.window.menuBar()->findChildren<QMenu*>()) {
      QSet<QKeySequence> mnemonics;
      for (const QAction* action : menu->actions()) {
        for (const auto& [taken, key] : {std::pair{&shortcuts, action->shortcut()},
                                         {&mnemonics, QKeySequence::mnemonic(action->text())}}) {
          QVERIFY2(key.isEmpty() || !taken->contains(key), qPrintable(action->text()));
          *taken << key;
        }
      }
    }
  }

  void keysPickSortAndCopy() {
    WindowDriver driver(input_);
    tabOrder(driver.window);
    QTest::keyClick(&driver.window, Qt::Key_F, Qt::ControlModifier);
    QCOMPARE(driver.window.focusWidget(), driver.find("Search codecs"));
    driver.click("More codecs");
    driver.settle();
    auto* grid = driver.find<GridView>("Results");
    grid->setFocus();
    for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Right, Qt::Key_S}) QTest::keyClick(grid, key);
    while (grid->currentIndex().row() > 0) QTest::keyClick(grid, Qt::Key_PageUp);
    QTest::keyClick(grid, Qt::Key_C, Qt::ControlModifier);
    QVERIFY(QGuiApplication::clipboard()->text().section('\n', 1).startsWith("memcpy"));  // The lowest ratio.

    QWidget* datasets = driver.find("Datasets");
    datasets->setFocus();
    for (const Qt::Key key : {Qt::Key_Home, Qt::Key_Return}) QTest::keyClick(datasets, key);
    QCOMPARE(driver.workbench.datasets.ticked().size(), 1);
    QVERIFY(driver.workbench.datasets.ticked()[0]->isTrace());
    QTest::keyClick(&driver.window, Qt::Key_Tab, Qt::ControlModifier);
    driver.find("Data verdict");
  }

  void aRecentFileOpensAgain() {
    WindowDriver driver(input_);
    driver.settle();
    driver.workbench.datasets.remove(driver.workbench.datasets.rowCount() - 1);
    driver.trigger(QString(input_[0].c_str()).remove('&'));
    driver.settle();
    QCOMPARE(driver.workbench.datasets.ticked().at(0)->name, "R&D");
  }

  void aFileThatChangedIsOfferedForReadingAgain() {
    WindowDriver driver({scratch_.write("log", prose(9000))});
    driver.settle();
    scratch_.write("log", prose(5000));
    driver.trigger("Measure all again");
    QVERIFY(driver.textOf("Offer").contains("log shrank"));
    driver.click("Take the offer");
    QTRY_COMPARE_WITH_TIMEOUT(driver.workbench.datasets.ticked().at(0)->totalBytes, 5000, 60'000);
  }

  void cleanupTestCase() {
    bus_.kill();
    bus_.waitForFinished();
  }
};

QTEST_MAIN(DesktopTest)
#include "desktop_test.moc"
