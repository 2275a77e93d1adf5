#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QTabBar>
#include <QTest>
#include <QTreeView>

#include "tests/support/tensors.h"
#include "tests/support/window_driver.h"

// What holds across the whole window, at 1280 × 720.
class LayoutTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  // Each tab, and each line of a list that can be ticked, counts as one.
  static int countControls(const QWidget& area) {
    int count = 0;
    for (const QWidget* widget : area.findChildren<QWidget*>()) {
      if (!widget->isVisible()) continue;
      const auto* tabs = qobject_cast<const QTabBar*>(widget);
      const auto* list = qobject_cast<const QTreeView*>(widget);
      const bool isField =
          qobject_cast<const QLineEdit*>(widget) && !qobject_cast<QComboBox*>(widget->parent());
      count += tabs   ? tabs->count()
               : list ? list->model()->rowCount()
                      : isField || qobject_cast<const QAbstractButton*>(widget) ||
                            qobject_cast<const QComboBox*>(widget);
    }
    return count;
  }

  static void checkTheChartIsLargestAndDrawn(WindowDriver& driver) {
    driver.settle();
    const Page& page = *driver.window.currentPage();
    const auto areaOf = [](const QWidget* part) {
      return part->isVisible() ? part->width() * part->height() : 0;
    };
    const QList<QAbstractScrollArea*> parts = driver.window.findChildren<QAbstractScrollArea*>();
    const auto* largest = qobject_cast<FigureView*>(*std::ranges::max_element(parts, {}, areaOf));
    QVERIFY2(largest && page.hasResults() && largest->height() >= 240, qPrintable(page.objectName()));
    QCOMPARE(driver.window.size(), QSize(1280, 720));
  }

 private slots:
  void theFirstScreenHasFewControls() {
    WindowDriver driver;
    driver.waitUntil([&] { return driver.window.currentPage()->hasResults(); }, "a point");
    const int count = countControls(*driver.window.centralWidget());
    QVERIFY2(count > 10 && count <= 25, qPrintable(QString::number(count)));
  }

  void noViewOpensEmptyAndEachIsMostlyChart() {
    WindowDriver driver(
        {scratch_.write("floats", arrayOf(200'000, [](size_t i) { return std::sin(i / 99.0f); }))});
    driver.workbench.datasets.setReading({scratch_.path("floats")}, {.opening = {false, "float32"}});
    driver.workbench.codecs.select(specs("lz4,tensor:2"));
    driver.settle();
    const DatasetPtr floats = driver.workbench.subject();
    driver.clickDataset(3, true);  // A second dataset brings a further control.
    driver.settle();
    driver.workbench.setSubject(floats);
    for (const char* variable : {"Codec", "Error", "Chunk size", "Threads", "Dataset"}) {
      driver.vary(variable);
      checkTheChartIsLargestAndDrawn(driver);
    }
    driver.vary("Error");
    for (const char* part : {"Before and after", "Each array"}) {
      driver.clickTab("Error parts", part);
      checkTheChartIsLargestAndDrawn(driver);
    }
    driver.openTab("Data");
    checkTheChartIsLargestAndDrawn(driver);
    driver.openTab("Decide");
    for (const char* goal : {"Send", "Offer", "Store", "Halo"}) {
      driver.choose("Goal", goal);
      checkTheChartIsLargestAndDrawn(driver);
    }
  }

  void oneSelectionGoesThroughAllViews() {
    WindowDriver driver({scratch_.write("text", prose(600'000))});
    driver.workbench.codecs.select(specs("lz4,zstd:1,zstd:3"));
    driver.settle();
    driver.clickRow(driver.find<GridView>("Results"), "zstd 1");
    const auto inspected = [&] {
      driver.settle();
      return driver.textOf("Inspected");
    };
    QCOMPARE(inspected(), "zstd 1");
    QVERIFY(
        driver.find("Meaning")->accessibleDescription().startsWith("600 kB on 1 GbE, simulated\nTakes: "));
    driver.vary("Chunk size");  // Which by itself would sweep only zstd 3.
    QCOMPARE(inspected(), "zstd 1");
    driver.openTab("Data");
    QCOMPARE(inspected(), "zstd 1");
    driver.openTab("Decide");
    QCOMPARE(inspected(), "zstd 1");
    auto* lanes = driver.find<GridView>("Lanes");
    const QString time = columnOf(lanes, 1).at(columnOf(lanes, 0).indexOf("zstd 1"));
    QVERIFY(driver.find("Meaning")->accessibleDescription().contains("Takes: " + time));
    driver.clickRow(lanes, "lz4");
    driver.choose("Goal", "Store");
    QCOMPARE(inspected(), "lz4");
    QVERIFY(driver.find("Meaning")->accessibleDescription().contains("Costs: $"));
    driver.vary("Codec");
    QCOMPARE(inspected(), "lz4");
  }

  void aViewThatTheNextDataCannotFillGivesWay() {
    WindowDriver driver({scratch_.write("log", records(200))});
    driver.workbench.codecs.select(specs("lz4"));
    driver.vary("Batch size");
    driver.settle();
    QCOMPARE(driver.find<QComboBox>("Cut into")->currentText(), "lines");
    driver.choose("Cut into", "whole");
    driver.settle();
    QCOMPARE(driver.find<QComboBox>("Vary")->currentText(), "Chunk size");
    driver.vary("Batch size");
    driver.settle();
    driver.drop(scratch_.write("other", prose(9000)));
    driver.settle();
    QCOMPARE(driver.find<QComboBox>("Vary")->currentText(), "Codec and level");
  }
};

QTEST_MAIN(LayoutTest)
#include "layout_test.moc"
