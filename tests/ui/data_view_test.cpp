#include <QSlider>
#include <QTabBar>

#include "core/explain/data_study.h"
#include "tests/support/window_driver.h"

class DataViewTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  std::string model_;

  static FigureView* chartOf(WindowDriver& driver) {
    driver.openTab("Data");
    driver.settle();
    return driver.find<FigureView>("Data chart");
  }

  static QPoint tileCalled(FigureView* chart, const QString& name) {
    const PlotGeometry& treemap = chart->figureScene().panels().at(0)->geometry();
    for (const PlotBox& tile : treemap.content().plot.boxes) {
      if (tile.name == name) return chart->mapFromScene(treemap.toPixels(tile).topLeft()) + QPoint(8, 8);
    }
    throw std::runtime_error("no such tile: " + name.toStdString());
  }

  static void drag(WindowDriver& driver, FigureView* chart, QPointF from, QPointF to) {
    const PlotGeometry& picture = chart->figureScene().panels().back()->geometry();
    const QPoint start = chart->mapFromScene(picture.toPixels(from));
    const QPoint end = chart->mapFromScene(picture.toPixels(to));
    QTest::mousePress(chart->viewport(), Qt::LeftButton, {}, start);
    QTest::mouseMove(chart->viewport(), end);
    QTest::mouseRelease(chart->viewport(), Qt::LeftButton, {}, end);
    driver.settle();
  }

  static DatasetPtr measureTheSelection(WindowDriver& driver) {
    driver.click("Measure the selection");
    driver.settle();
    if (driver.find<FigureView>("Explore chart")->figure().plots.at(0).points.isEmpty())
      throw std::runtime_error("no points");
    return driver.workbench.datasets.ticked().at(0);
  }

 private slots:
  void initTestCase() {
    const std::string header = R"({"field":{"dtype":"U8","shape":[3,100,200],"data_offsets":[0,60000]},)"
                               R"("layer.[a]":{"dtype":"F32","shape":[7500],"data_offsets":[60000,90000]},)"
                               R"("layer.<b>":{"dtype":"F32","shape":[5000],"data_offsets":[90000,110000]}})";
    const uint64_t length = header.size();
    model_ = scratch_.write("model.bin", std::string(reinterpret_cast<const char*>(&length), 8) + header +
                                             prose(60'000) + noise(30'000) + std::string(20'000, 0));
  }

  void theTreemapIsSizedByBytesAndColouredByRatio() {
    WindowDriver driver({model_});
    FigureView* chart = chartOf(driver);
    std::map<QString, PlotBox> tiles;
    for (const PlotBox& tile : chart->figureScene().panels().at(0)->geometry().content().plot.boxes)
      tiles[tile.name] = tile;
    const PlotBox& field = tiles.at("field");
    QVERIFY(std::abs((field.x.high - field.x.low) * (field.y.high - field.y.low) - 6.0 / 11) < 0.01);
    QVERIFY(tiles.at("layer.[a]").fill.lightness() > tiles.at("layer.<b>").fill.lightness());
    QVERIFY(chart->figure().details(tiles.at("layer.<b>").id).contains("layer.&lt;b&gt;"));
    driver.clickTab("Data lists", "Items");
    auto* grid = driver.find<GridView>("Items");
    QCOMPARE(columnOf(grid, 0), QStringList({"field", "layer.[a]", "layer.<b>"}));
    QVERIFY(columnOf(grid, 6)[0].toDouble() > 1.5 && columnOf(grid, 6)[1].toDouble() < 1.1);
    driver.clickRow(grid, "layer.[a]");
    QTRY_VERIFY(chart->figure().plots.at(1).title.startsWith("layer.[a]"));
  }

  void aLayerOpensAndIsMeasuredAsADataset() {
    WindowDriver driver({model_});
    FigureView* chart = chartOf(driver);
    QVERIFY(!driver.find("Measure the selection")->isEnabled());
    QTest::mouseDClick(chart->viewport(), Qt::LeftButton, {}, tileCalled(chart, "layer."));
    driver.settle();
    QCOMPARE(chart->figure().plots.at(0).tiles.size(), 2);
    driver.click("Up");
    driver.settle();
    QCOMPARE(chart->figure().plots.at(0).tiles.size(), 4);
    QTest::mouseClick(chart->viewport(), Qt::LeftButton, {}, tileCalled(chart, "layer."));
    driver.settle();
    QCOMPARE(bytesOf(*measureTheSelection(driver)), noise(30'000) + std::string(20'000, 0));

    chartOf(driver);
    QTest::mouseClick(chart->viewport(), Qt::LeftButton, {}, tileCalled(chart, "layer.[a]"));
    driver.settle();
    QCOMPARE(bytesOf(*measureTheSelection(driver)), noise(30'000));
  }

  void anArrayHasItsCostsValuesAndBits() {
    WindowDriver driver({model_});
    FigureView* chart = chartOf(driver);
    const auto picture = [&] { return chart->figure().plots.at(1); };
    QCOMPARE(picture().image->unit, "bits per byte");
    driver.choose("Codec to subtract", "lz4");
    driver.settle();
    QVERIFY(picture().title.endsWith(" minus lz4"));
    QCOMPARE(picture().image->values.low, -picture().image->values.high);
    driver.clickTab("Data picture", "Values");
    driver.settle();
    QCOMPARE(picture().image->pixels.size(), QSize(200, 100));
    QTest::keyClick(driver.find<QSlider>("Slice"), Qt::Key_End);
    QTRY_COMPARE(picture().title, "field [2, :, :]");
    QTest::mouseClick(chart->viewport(), Qt::LeftButton, {}, tileCalled(chart, "layer.[a]"));
    driver.clickTab("Data picture", "Bits");
    driver.settle();
    QCOMPARE(std::ranges::count(picture().boxes, QString("entropy"), &PlotBox::name), 32);
    QCOMPARE(picture().boxes.back().text, "mantissa");
  }

  void aRegionGoesThroughAllSlices() {
    WindowDriver driver({model_});
    drag(driver, chartOf(driver), {20.5, -10.5}, {59.5, -39.5});
    const Dimensions sides = measureTheSelection(driver)->items.at(0).dimensions;
    QCOMPARE(sides.at(0), 3);
    QVERIFY((sides.at(1) == 30 || sides[1] == 31) && (sides.at(2) == 40 || sides[2] == 41));  // To a pixel.
  }

  void aStretchOfAFileIsThoseBytes() {
    const std::string bytes = prose(500'000) + noise(500'000);
    WindowDriver driver({scratch_.write("plain", bytes)});
    FigureView* chart = chartOf(driver);
    QCOMPARE(chart->figure().plots.size(), 1);
    drag(driver, chart, {605'000, 2}, {795'000, 3});
    QCOMPARE(bytesOf(*measureTheSelection(driver)), bytes.substr(600'000, 200'000));
  }

  void aTraceShowsItsTransfersAndAPlainFileTakesAType() {
    WindowDriver driver({"embedding-training", scratch_.write("text", prose(100'000))});
    FigureView* chart = chartOf(driver);
    driver.choose("Dataset shown", "Embedding");
    driver.choose("Codec for the parts", "lz4");
    driver.settle();
    QCOMPARE(chart->figure().plots.at(0).legend.size(), 2);
    uint64_t bytes = 0;
    for (const CsvRow& part : parseCsv(toCsv(driver.window.currentPage()->table()())))
      bytes += std::stoull(part.at("bytes"));
    QCOMPARE(bytes, driver.workbench.subject()->totalBytes);
    driver.choose("Dataset shown", "text");
    driver.choose("Element type", "float16");
    driver.settle();
    QCOMPARE(chart->figure().plots.at(0).y.title, "Bits per value");
  }

  void plotDrawsAMapFromASavedRunWhileItsInputIsThere() {
    const std::string copy = scratch_.write("copy.bin", contentOf(model_));
    QCOMPARE(
        runCommand("packscope-cli bench copy.bin --contents -c zstd:1,lz4 --time 0 --json run.json", scratch_)
            .status,
        0);
    const std::string plot = "packscope plot run.json --view data -o map.png --csv - --minus lz4 ";
    const Finished drawn = runCommand(plot + "--picture over --slice 1", scratch_);
    QVERIFY2(drawn.status == 0, drawn.errors.c_str());
    QCOMPARE(parseCsv(drawn.output).back().at("name"), "field [1, :, :]: zstd 1 minus lz4");
    std::filesystem::remove(copy);
    QVERIFY(runCommand(plot + "--picture over", scratch_).errors.find("input is gone") != std::string::npos);
    QCOMPARE(parseCsv(runCommand(plot, scratch_).output).at(0).at("kind"), "tile");
  }
};

QTEST_MAIN(DataViewTest)
#include "data_view_test.moc"
