#include <QClipboard>

#include "core/runs/run_file.h"
#include "tests/support/window_driver.h"

class CompareTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  const std::string text_ = prose(30'000);
  const Paths input_{scratch_.write("data", text_)};

  // lz4 takes `seconds`, and zstd a time that is mostly noise.
  std::string saveRun(const std::string& name, const std::string& created, double seconds,
                      const std::string& bytes) {
    const DatasetPtr data = datasetOf(bytes);
    const Run run{{scriptedRow(data, "lz4", 9000, {seconds, seconds, seconds}),
                   scriptedRow(data, "zstd:3", 5000, {0.1, seconds, 9})},
                  thisMachine(),
                  created};
    return scratch_.write(name, toJsonText(run).json);
  }

 private slots:
  void shardsAreMergedOnOffer() {
    const Scratch folder;
    folder.write("text", prose(50'000));
    const std::string bench = "packscope-cli bench text -c zstd:1..6 --time 0 ";
    QCOMPARE(runCommand("for i in 1 2 3; do " + bench + "--shard $i/3 --json $i.json; done", folder).status,
             0);
    WindowDriver driver({folder.path("1.json"), folder.path("2.json")});
    QVERIFY(driver.textOf("Offer").startsWith("2 of the open runs are shards"));
    driver.click("Take the offer");
    QVERIFY(driver.textOf("Message").startsWith("In the merged run: "));
    driver.click("Dismiss");

    driver.drop(folder.path("3.json"));
    driver.settle();
    driver.trigger("Merge the open runs");
    driver.settle();
    QVERIFY(driver.window.findChild<QWidget*>("banner")->isHidden());
    driver.trigger("Save the run");
    driver.answerFileDialog(folder.path("all.json"));
    driver.settle();
    QCOMPARE(readRunFile(folder.path("all.json")).rows.size(), 7);
  }

  void initTestCase() { applyTheme(Theme::light()); }

  void twoRunsOpenAsArrowsFromOldToNew() {
    const std::string newer = saveRun("a new.json", "2026-02-01T00:00:00Z", 1, text_);
    const std::string older = saveRun("old.json", "2026-01-01T00:00:00Z", 2, text_);
    WindowDriver driver({newer, older});
    auto* chart = driver.find<FigureView>("Runs chart");
    driver.settle();
    QCOMPARE(driver.textOf("Runs verdict"),
             "old.json → a new.json. lz4 compresses 2.0 times as fast. Of 6 figures: 1 better, 0 worse, 5 "
             "the same or within noise.");
    const PlotLine arrow = chart->figure().plots.at(0).lines.at(0);
    QVERIFY(arrow.arrow);
    QCOMPARE(arrow.values.back().x(), 2 * arrow.values.front().x());
    auto* grid = driver.find<GridView>("Changes");
    QCOMPARE(columnOf(grid, 4), QStringList({"+100%", "unsure: +100%"}));
    driver.clickPoint(chart, "zstd 3");
    QCOMPARE(grid->currentIndex().row(), 1);

    driver.trigger("Copy command");
    QVERIFY(
        runCommand(QGuiApplication::clipboard()->text().toStdString(), scratch_).output.find("1 better") !=
        std::string::npos);

    driver.drop(saveRun("other.json", "2026-03-01T00:00:00Z", 4, noise(30'000)));
    QTRY_VERIFY(driver.textOf("Runs warnings").contains("With other.json, the hashes of data differ"));
    QCOMPARE(grid->model()->rowCount(), 4);
  }

  void oneRunIsComparedWithThisMachine() {
    WindowDriver driver(input_);
    driver.settle();
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, driver.vary("Run or machine"));
    driver.trigger("Open saved runs");
    driver.answerFileDialog(scratch_.write(
        "lzbench.csv",
        "Compressor name,Compression speed,Decompression speed,Original size,Compressed size,Ratio,Filename\n"
        "lz4 1.10.0,0.01,0.01,30000,29000,96.67,corpus/data\n"));
    driver.find("Saved run");
    driver.vary("Run or machine");
    driver.settle();
    QVERIFY(driver.textOf("Runs verdict").contains("smaller. Of 3 figures: 1 better"));

    driver.choose("Showing", "this machine");
    driver.clickDataset(0, false);
    driver.click("Measure the same here");
    driver.settle();
    QCOMPARE(driver.window.currentPage()->wantedRows().size(), 2);
    QCOMPARE(driver.find<GridView>("Changes")->model()->rowCount(), 1);
    driver.choose("Showing", "lzbench.csv");
    driver.click("Close saved run");
    QVERIFY(driver.workbench.runs.all().empty());
  }

  void measuringTheSameTakesNewSamples() {
    WindowDriver driver(input_);
    driver.choose("Preset", "Quick");
    driver.settle();
    const Run first = driver.window.currentPage()->run();
    driver.drop(scratch_.write("just saved.json", toJsonText(first).json));
    driver.settle();
    driver.vary("Run or machine");
    driver.click("Measure the same here");
    driver.settle();
    for (const Row& saved : first.rows) {
      const RowPtr now = driver.workbench.results->find(saved);
      QVERIFY(isMeasured(now->status) && now->survey != saved.survey);
    }
  }

  void theHeatMapStarsEachDatasetsBest() {
    WindowDriver driver({input_[0], scratch_.write("<b>noise", noise(5000))});
    driver.choose("Preset", "Quick");
    driver.vary("Dataset");
    driver.settle();
    QVERIFY(driver.textOf("Heat map verdict").contains("of 2 datasets"));
    const auto boxes = driver.find<FigureView>("Heat map chart")->figure().plots.at(0).boxes;
    QCOMPARE(boxes.at(1).text, "<b>noise");
    for (const double column : {0, 1})
      QVERIFY(std::ranges::any_of(
          boxes, [&](const PlotBox& box) { return box.x.low == column && box.text.startsWith("★"); }));
    driver.choose("Heat map metric", "Decompression");
    driver.settle();
    QVERIFY(driver.textOf("Heat map verdict").startsWith("Decompression speed: "));
  }

  void speedIsChartedAgainstThreads() {
    WindowDriver driver({scratch_.write("long", prose(1'000'000))});
    driver.choose("Preset", "Quick");
    driver.vary("Threads");
    driver.settle();
    QVERIFY(driver.textOf("Threads verdict").contains("KiB chunks, the compression speed is"));
    const QList<QPointF> speedups =
        driver.find<FigureView>("Threads chart")->figure().plots.at(1).lines.at(1).values;
    QCOMPARE(speedups.front(), QPointF(1, 1));
    QCOMPARE(speedups.at(1).x(), 2.0);
    QVERIFY(driver.window.currentPage()->command().contains("--threads 1,2"));
  }

  void linesAreSweptInBatches() {
    const Paths log{scratch_.write("log", records(200))};
    WindowDriver driver(log);
    driver.choose("Preset", "Quick");
    driver.vary("Chunk size");
    driver.workbench.datasets.setReading(log[0], {.cuttings = {{.linesPerMessage = 1}}});
    auto* chart = driver.find<FigureView>("Batches chart");
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, driver.vary("Chunk size"));
    driver.type("Lines a second", "2");
    QTRY_VERIFY_WITH_TIMEOUT(driver.textOf("Batches verdict").startsWith("log: At 2 lines a second"), 60'000);
    driver.settle();
    const QList<QPointF> points = chart->figure().plots.at(0).lines.at(0).values;
    QCOMPARE(points.size(), 4);
    QVERIFY(points.back().x() > 31.5 && points.back().y() > points.front().y());

    const std::string command = driver.window.currentPage()->command().toStdString();
    QVERIFY2(command.find("--batch 1 --batch 4 --batch 16 --batch 64") != command.npos, command.c_str());
    QCOMPARE(runCommand(command + " --json batches.json", scratch_).status, 0);
    const std::string plot = "packscope plot batches.json -o ";
    QVERIFY(runCommand(plot + "b.png --view batches --dataset 'log, 4 lines' --csv -", scratch_)
                .output.find("Delay at 2 lines a second") != std::string::npos);
    QCOMPARE(runCommand(plot + "b.html --lines-per-second 7", scratch_).status, 0);
    QVERIFY(contentOf(scratch_.path("b.html")).find("At 7 lines a second") != std::string::npos);

    driver.workbench.datasets.setReading(log[0], {});
    driver.find("Chunk chart");
    QVERIFY(std::ranges::none_of(driver.workbench.results->keys(), linesPerBatchOf));
  }

  void smallChunksCostRatio() {
    WindowDriver driver(input_);
    driver.choose("Preset", "Quick");
    driver.vary("Chunk size");
    driver.settle();
    QVERIFY(driver.textOf("Chunk verdict").contains(": Against whole messages, 4 KiB chunks"));
    auto* chart = driver.find<FigureView>("Chunk chart");
    const qsizetype lines = chart->figure().plots.at(0).lines.size();
    const QList<QPointF> ratios = chart->figure().plots[0].lines.at(0).values;
    QCOMPARE(ratios.size(), 4);
    QVERIFY(ratios.front().y() < ratios.back().y());
    QTest::keyClick(chart, Qt::Key_1);
    QTRY_COMPARE(chart->figure().plots[0].lines.size(), lines - 1);
  }
};

QTEST_MAIN(CompareTest)
#include "compare_test.moc"
