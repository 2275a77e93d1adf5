#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabBar>

#include "tests/support/window_driver.h"

class RecipeTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  static QString codeFor(WindowDriver& driver, int target) {
    auto* tabs = driver.find<QTabBar>("Recipe targets");
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(target).center());
    return driver.find<QPlainTextEdit>("Recipe")->toPlainText();
  }

  static QPoint rowOf(GridView* grid, const QString& label) {
    const QModelIndex index = grid->model()->index(static_cast<int>(columnOf(grid, 0).indexOf(label)), 0);
    grid->scrollTo(index);
    return grid->visualRect(index).center();
  }

 private slots:
  void aPointGivesItsRecipesAndMarksTheNearest() {
    WindowDriver driver({scratch_.write("log", records(500))});
    driver.choose("Preset", "Quick");
    driver.choose("Cut into", "lines");
    driver.settle();
    driver.clickPoint(driver.find<FigureView>("Explore chart"), "zstd 3");
    driver.click("Use this…");
    QVERIFY(codeFor(driver, 0).contains("split -l 1 "));
    QCOMPARE(driver.textOf("Recipe fit"), "The Shell recipe for zstd:3.");

    const QString forZarr = codeFor(driver, 5);
    QVERIFY(forZarr.contains("Zstd(level=3)"));
    QVERIFY(driver.textOf("Recipe fit").contains("knows no lines"));
    driver.click("Copy");
    QCOMPARE(QGuiApplication::clipboard()->text(), forZarr);
    driver.click("Close");
    driver.click("Use this…");
    QCOMPARE(driver.textOf("Recipe fit"), "The Shell recipe for zstd:3.");  // Not the inexact one again.
  }

  void saveWritesTheShownRecipeAndSparesTheInput() {
    const std::string text = prose(20'000), input = scratch_.write("input.py", text);
    WindowDriver driver({input});
    driver.choose("Preset", "Quick");
    driver.settle();
    driver.clickPoint(driver.find<FigureView>("Explore chart"), "zstd 3");
    driver.click("Use this…");
    for (int tab = 0; tab < 3; ++tab) {
      const QString code = codeFor(driver, tab),
                    name = QStringList{"recipe.sh", "recipe.c", "recipe.py"}[tab];
      driver.click("Save…");
      QCOMPARE(driver.find<QLineEdit>("fileNameEdit")->text(), name);
      QVERIFY(code.contains(' ' + name + ' '));
      const std::string path = std::filesystem::path(input).replace_filename(name.toStdString());
      driver.answerFileDialog(path);
      QVERIFY(driver.textOf("Recipe saved").startsWith("Saved "));
      QCOMPARE(QString::fromStdString(contentOf(path)), code);
    }
    driver.click("Save…");
    driver.find<QLineEdit>("fileNameEdit");
    qobject_cast<QFileDialog*>(QApplication::activeModalWidget())
        ->setOption(QFileDialog::DontConfirmOverwrite);
    driver.answerFileDialog(input);
    QTRY_VERIFY(driver.textOf("Recipe saved").contains("input.py"));
    QVERIFY(!driver.textOf("Recipe saved").startsWith("Saved "));
    QCOMPARE(contentOf(input), text);
  }

  void aRowGivesThemByDoubleClickAndByItsMenu() {
    WindowDriver driver({scratch_.write("text", prose(50'000))});
    driver.choose("Preset", "Quick");
    driver.settle();
    auto* grid = driver.find<GridView>("Results");
    QTest::mouseDClick(grid->viewport(), Qt::LeftButton, {}, rowOf(grid, "xz 1"));
    QVERIFY(codeFor(driver, 2).contains("FILTER_LZMA2, preset=1"));
    driver.click("Close");

    driver.openTab("Decide");
    driver.settle();
    grid = driver.find<GridView>("Lanes");
    const QPoint row = rowOf(grid, "zstd 3");
    QContextMenuEvent asked(QContextMenuEvent::Mouse, row, grid->viewport()->mapToGlobal(row));
    QApplication::sendEvent(grid->viewport(), &asked);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu);
    chooseFirstIn(menu);
    QVERIFY(codeFor(driver, 1).contains("ZSTD_c_compressionLevel, 3"));
  }

  void aTotalAndASweepGiveTheirOwn() {
    WindowDriver driver({scratch_.write("one", prose(20'000)), scratch_.write("two", records(200))});
    driver.choose("Preset", "Quick");
    driver.settle();
    driver.click("Total");
    driver.settle();
    driver.clickPoint(driver.find<FigureView>("Explore chart"), "zstd 3");
    driver.click("Use this…");
    QCOMPARE(driver.find<QPlainTextEdit>("Recipe")->window()->windowTitle(), "Use zstd:3");
    driver.click("Close");

    driver.vary("Chunk size");
    driver.settle();
    auto* grid = driver.find<GridView>("Chunk results");
    QTest::mouseDClick(grid->viewport(), Qt::LeftButton, {}, rowOf(grid, "lz4"));
    QVERIFY2(codeFor(driver, 0).contains("split -b 256 "), qPrintable(codeFor(driver, 0)));
  }
};

QTEST_MAIN(RecipeTest)
#include "recipe_test.moc"
