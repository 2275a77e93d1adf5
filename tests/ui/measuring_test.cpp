#include <unistd.h>

#include <QAbstractItemModelTester>
#include <fstream>

#include "tests/support/tensors.h"
#include "tests/support/window_driver.h"

// The pickers and the engine behind them.
class MeasuringTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  const Paths text_{scratch_.write("text", prose(30'000))};

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void opensOnABundledDatasetAndStopKeepsWhatIsMeasured() {
    WindowDriver driver;
    auto* chart = driver.find<FigureView>("Explore chart");
    QTRY_VERIFY_WITH_TIMEOUT(!chart->figure().plots.isEmpty() && !chart->figure().plots[0].points.isEmpty(),
                             60'000);
    driver.stop();
    driver.settle();
    const QStringList statuses = columnOf(driver.find<GridView>("Results"), 7);
    QVERIFY(statuses.contains("provisional") && statuses.contains("cancelled") &&
            !statuses.contains("waiting"));
    QTRY_VERIFY(workersOf(getpid()).empty());
    driver.click("Run or stop");
    QVERIFY(driver.workbench.measurer.isRunning());
  }

  void aSlowCodecOnLargeDataGetsAFaintPointWithAWhisker() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.workbench.codecs.setChoice(*driver.workbench.codecs.catalog().require("brotli"), {true, {11}});
    driver.settle();
    driver.drop(scratch_.write("large", records(400'000)));
    auto* chart = driver.find<FigureView>("Explore chart");
    const auto isEstimate = [](const PlotPoint& point) {
      return point.label == "brotli 11" && point.marker.isEstimate() && point.hasWhiskers() &&
             point.interval.y() > 0;
    };
    WindowDriver::waitUntil(
        [&] {
          return !chart->figure().plots.isEmpty() &&
                 std::ranges::any_of(chart->figure().plots.back().points, isEstimate);
        },
        "the estimate");
    driver.stop();
    driver.settle();
    auto* table = driver.find<GridView>("Results");
    const qsizetype row = columnOf(table, 0).lastIndexOf("brotli 11");
    QVERIFY(columnOf(table, 1).at(row).startsWith("≈"));
    QCOMPARE(columnOf(table, 7).at(row), "estimated");
  }

  void changingTheSelectionMeasuresOnlyWhatIsNew() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.settle();
    const Run before = driver.window.currentPage()->run();
    driver.clickCodec("zstd", 1);
    driver.type("Levels", "1..99");
    QVERIFY(driver.textOf("Sweep size").contains("-1000..22"));
    QVERIFY(!driver.find("Measure")->isEnabled());
    driver.type("Levels", "1..4");
    QVERIFY(driver.textOf("Sweep size").startsWith("4 configurations"));
    driver.click("Measure");
    driver.settle();
    const Run after = driver.window.currentPage()->run();
    QCOMPARE(after.rows.size(), before.rows.size() + 2);
    QVERIFY(std::ranges::all_of(after.rows, isMeasured, &Row::status));
    for (const Row& row : before.rows)
      QCOMPARE(driver.workbench.results->find(row)->survey.compress, row.survey.compress);
  }

  void searchAndTicksPickCodecs() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.click("More codecs");
    driver.type("Search codecs", "SNAP");
    driver.clickCodec("snappy", 0);
    driver.settle();
    QVERIFY(!columnOf(driver.find<GridView>("Results"), 0).contains("snappy"));
    QCOMPARE(driver.textOf("Configuration count"), "6 points");
  }

  void severalDatasetsGetAChartEachOrATotal() {
    WindowDriver driver(text_);
    const QAbstractItemModelTester tester(&driver.workbench.datasets);
    driver.drop(scratch_.write("dropped", noise(5000)));
    driver.clickDataset(4, true);
    driver.settle();
    auto* chart = driver.find<FigureView>("Explore chart");
    QCOMPARE(chart->figure().plots.size(), 2);
    driver.click("Total");
    QTRY_COMPARE(chart->figure().plots.size(), 1);
    driver.clickDataset(5, false);
    QCOMPARE(driver.workbench.datasets.ticked().size(), 1);
    driver.clickDataset(5, true);
    driver.settle();
    QVERIFY(chart->figure().plots.at(0).emptyText.startsWith("Tick a dataset"));
  }

  void aPluginIsLoadedAndItsCrashCostsOneRow() {
    WindowDriver driver(text_);
    driver.trigger("Load a codec");
    driver.answerFileDialog(buildFolder() / "tests/modules/faulty.so");
    driver.settle();
    driver.clickCodec("faulty", 1);
    driver.type("fault", "none..crash");
    driver.click("Measure");
    driver.settle();
    QVERIFY(driver.textOf("Message").contains("crashed"));
    QCOMPARE(columnOf(driver.find<GridView>("Results"), 7).count("failed"), 1);
    QVERIFY(
        !QByteArray(std::string(std::istreambuf_iterator<char>(std::ifstream("/proc/self/maps").rdbuf()), {})
                        .c_str())
             .contains("faulty.so"));
  }

  void twoPluginsLoadAtOnce() {
    WindowDriver driver(text_);
    driver.workbench.codecLoader.loadPlugins(
        {buildFolder() / "tests/modules/faulty.so", buildFolder() / "tests/modules/runs.so"});
    auto* grid = driver.find<GridView>("Results");
    QTRY_VERIFY_WITH_TIMEOUT(
        columnOf(grid, 0).contains("faulty") && !columnOf(grid, 0).filter("runs").isEmpty(), 60'000);
  }

  void twoBuildsOfOnePluginAreMeasuredSideBySide() {
    const Scratch builds;
    WindowDriver driver(text_);
    auto* grid = driver.find<GridView>("Results");
    for (const char* name : {"old.so", "new.so"}) {
      std::filesystem::copy(buildFolder() / "tests/modules/runs.so", builds.path(name));
      driver.trigger("Load a codec");
      driver.answerFileDialog(builds.path(name));
      driver.settle();
    }
    for (const char* name : {"old", "new"})
      QTRY_VERIFY_WITH_TIMEOUT(!columnOf(grid, 0).filter(name).isEmpty(), 60'000);
    driver.clickCodec("old", 0);
    driver.settle();
    QCOMPARE(runCommand(driver.window.currentPage()->command().toStdString(), builds).status, 0);
  }

  void twoThatAreComparedAreTimedInPairsForAsLongAsTheyShow() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.settle();
    driver.workbench.measurer.settings.refineBudget = Seconds(1.5);
    auto* grid = driver.find<GridView>("Results");
    driver.clickRow(grid, "zstd 3");
    driver.settle();
    QVERIFY(!driver.window.currentPage()->command().contains("--baseline"));
    driver.clickRow(grid, "snappy", Qt::ControlModifier);
    driver.settle();
    QCOMPARE(columnOf(grid, 3).at(columnOf(grid, 0).indexOf("zstd 3")), "1.00");
    QVERIFY(!columnOf(grid, 3).at(columnOf(grid, 0).indexOf("lz4")).isEmpty());
    QVERIFY(driver.window.currentPage()->command().contains("--baseline zstd:3"));
    QTRY_VERIFY(driver.textOf("Status").contains(QRegularExpression("(The machine|Other work)[^.]*\\.?$")));
    driver.workbench.measurer.settings.refineBudget = Seconds(0);
    driver.clickCodec("snappy", 0);
    driver.settle();
    QVERIFY(!driver.window.currentPage()->command().contains("--baseline"));
  }

  void readingAgainNoticesChangedCallsAndShapes() {
    const auto trace = [this](const char* end) {
      return scratch_.writeTrace("trace", std::string("end_us,call,bytes\n") + end + ",h2d,4\n", "abcd");
    };
    const auto array = [this](const std::string& shape) {
      const std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': " + shape + "}";
      return scratch_.write("a.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) +
                                         '\0' + header + prose(600));
    };
    WindowDriver driver({trace("10"), array("(20, 30)")});
    driver.settle();
    const std::vector<DatasetPtr> before = driver.workbench.datasets.ticked();
    driver.drop(trace("99"));
    driver.drop(array("(30, 20)"));
    driver.clickDataset(4, true);
    driver.settle();
    const std::vector<DatasetPtr> after = driver.workbench.datasets.ticked();
    QVERIFY(after.at(0)->calls != before.at(0)->calls);
    QCOMPARE(after.at(1)->messages.at(0).shape.width, 20);
  }

  void oneSwitchAddsFilteredVariantsLinkedToTheirPlainPoints() {
    const auto reading = [](size_t i) { return std::sin(static_cast<float>(i) / 99); };
    WindowDriver driver({scratch_.write("floats", arrayOf(40'000, reading))});
    driver.choose("Preset", "Quick");
    driver.settle();
    driver.tick("Add variants");
    driver.settle();
    QVERIFY(columnOf(driver.find<GridView>("Results"), 0).contains("shuffle4+zstd 1"));
    QCOMPARE(std::ranges::count(driver.find<FigureView>("Explore chart")->figure().plots.at(0).lines,
                                Qt::DotLine, &PlotLine::style),
             7);
  }

  void oneControlCutsIntoLinesAndChunks() {
    WindowDriver driver(text_);
    driver.choose("Cut into", "4 KiB");
    driver.enter("Cut into", "lots");
    QVERIFY(driver.textOf("Message").contains("lots"));
    driver.settle();
    QCOMPARE(driver.window.currentPage()->run().rows.at(0).chunks->size(), 8);
    driver.enter("Cut into", "10 Lines");
    QVERIFY(driver.workbench.chunkBytes() == 0 && driver.workbench.subject()->cutting.linesPerMessage == 10);
    driver.enter("Cut into", "100 lines, 1KiB");
    QCOMPARE(driver.find<QComboBox>("Cut into")->currentText(), "100 lines, 1 KiB");
  }

  void badInputIsNamedAndTheRestGoesOn() {
    WindowDriver driver(text_);
    driver.trigger("Open files");
    driver.answerFileDialog(scratch_.write("nil", ""));
    QVERIFY(driver.textOf("Message").contains("nil is empty"));
    driver.settle();
    QVERIFY(isMeasured(driver.window.currentPage()->run().rows.at(0).status));
    QCOMPARE(driver.workbench.datasets.rowCount(), 5);
  }
};

QTEST_MAIN(MeasuringTest)
#include "measuring_test.moc"
