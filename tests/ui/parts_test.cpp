#include <QAbstractItemModelTester>
#include <QTreeView>

#include "tests/support/window_driver.h"
#include "ui/views/plane_plot.h"

class PartsTest : public QObject {
  Q_OBJECT

  using Heading = ItemAxis::Heading;

  Scratch scratch_;
  std::string model_;
  const std::string values_ = prose(70'000);

  static DatasetPtr subject(WindowDriver& driver) {
    driver.settle();
    const std::vector<DatasetPtr> ticked = driver.workbench.datasets.ticked();
    return ticked.size() == 1 ? ticked[0] : throw Error("{} datasets are ticked", ticked.size());
  }

  static DatasetPtr measure(WindowDriver& driver, const DatasetPtr& of, const Part& part) {
    driver.workbench.measurePart(of, part);
    return subject(driver);
  }

  static DatasetPtr quick(WindowDriver& driver) {
    driver.workbench.codecs.applyPreset("Quick");
    return subject(driver);
  }

  // The size under lz4 that the window has, and the one that its command gives.
  void compareWithItsCommand(WindowDriver& driver) const {
    const auto sizeIn = [](const std::string& csv) {
      const std::vector<CsvRow> rows = parseCsv(csv);
      const auto lz4 = std::ranges::find(rows, "lz4", [](const CsvRow& row) { return row.at("spec"); });
      return lz4 == rows.end() ? throw Error("it has no row of lz4") : lz4->at("compressed_bytes");
    };
    const Page& page = *driver.window.currentPage();
    QCOMPARE(sizeIn(runCommand(page.command().toStdString() + " --csv -", scratch_).output),
             sizeIn(toCsv(page.table()())));
  }

  // Two rows of three, with the values 0 to 5.
  static Slice sliceAlong(SliceAxis rows, SliceAxis columns) {
    Slice slice;
    slice.box = Box::whole({2, 3});
    std::tie(slice.rows, slice.columns, slice.height, slice.width) = std::tuple(rows, columns, 2, 3);
    slice.values = {0, 1, 2, 3, 4, 5};
    slice.unit = "K";
    return slice;
  }

  static Shades shadesOf(const Slice& slice) { return {slice.values, 3, {0, 5}, Shades::Kind::Rising}; }
  static Plot plotOf(const Slice& slice) { return planePlot(slice, shadesOf(slice), Theme::light()); }

  // The values that its corners show, as "top left, top right / bottom left, bottom right".
  static QString cornersOf(const Slice& slice) {
    const QImage stored = shadesOf(slice).image({0, 3}, {0, 2}, Theme::light()).pixels;
    const QImage drawn = plotOf(slice).image->pixels;
    QString corners;
    for (const int y : {0, drawn.height() - 1}) {
      for (const int x : {0, drawn.width() - 1}) {
        for (int i = 0; i < 6; ++i)
          corners += stored.pixel(i % 3, i / 3) == drawn.pixel(x, y) ? QString::number(i) : "";
      }
    }
    return corners.insert(2, '/');
  }

 private slots:
  void initTestCase() {
    const std::string header = R"({"0.bias":{"dtype":"U8","shape":[4000],"data_offsets":[0,4000]},)"
                               R"("0.weight":{"dtype":"U8","shape":[3,100,200],"data_offsets":[4000,64000]},)"
                               R"("1.bias":{"dtype":"U8","shape":[6000],"data_offsets":[64000,70000]}})";
    const uint64_t length = header.size();
    model_ =
        scratch_.write("model", std::string(reinterpret_cast<const char*>(&length), 8) + header + values_);
  }

  void aPartIsListedBelowItsInputAndMeasuredAlone() {
    WindowDriver driver({model_});
    DatasetList& datasets = driver.workbench.datasets;
    new QAbstractItemModelTester(&datasets, this);
    const DatasetPtr whole = quick(driver);
    const int input = datasets.indexOf(whole).row();

    const DatasetPtr layer = measure(driver, whole, {{"0.*"}, {}, "layer 0"});
    QCOMPARE(bytesOf(*layer), values_.substr(0, 64'000));
    QCOMPARE(layer->title, "model: layer 0");
    QCOMPARE(driver.find<QTreeView>("Datasets")->currentIndex(), datasets.index(input + 1));
    compareWithItsCommand(driver);

    const DatasetPtr rows = measure(driver, layer, {{"0.weight"}, Region::parse("1,10:60")});
    QCOMPARE(bytesOf(*rows), values_.substr(26'000, 10'000));
    QCOMPARE(rows->title, "model/0.weight[1,10:60]");
    QCOMPARE(bytesOf(*measure(driver, rows, {{}, Region::ofBytes(200, 1000)})), values_.substr(26'200, 800));
    compareWithItsCommand(driver);

    // Neither what is there nor a single item gets a further row.
    QCOMPARE(measure(driver, whole, {{"0.*"}}), layer);
    QCOMPARE(datasets.indexOf(measure(driver, layer, {{"*.bias"}})),
             datasets.index(0, 0, datasets.index(input)));
    QCOMPARE(datasets.rowCount(), input + 4);

    driver.clickDataset(input, false);
    QCOMPARE(subject(driver), whole);
  }

  void aWrongPartIsRefusedAndChangesNothing() {
    WindowDriver driver({model_});
    const DatasetPtr whole = quick(driver);
    const int rows = driver.workbench.datasets.rowCount();
    QString failure;
    connect(&driver.workbench.messages, &Messages::failed, this,
            [&](const QString& text) { failure = text; });
    QCOMPARE(measure(driver, whole, {{"0.weight"}, Region::parse("7")}), whole);
    QVERIFY2(failure.contains("lies outside"), qPrintable(failure));
    QCOMPARE(measure(driver, whole, {{"absent"}}), whole);
    QVERIFY2(failure.contains("no item matches"), qPrintable(failure));
    QCOMPARE(driver.workbench.datasets.rowCount(), rows);
  }

  void aPartComesBackWithItsResults() {
    const PrivateHome home;
    std::string results;
    {
      WindowDriver driver(home, {model_});
      measure(driver, quick(driver), {{"0.*"}, Region::ofBytes(2000, 9000), "the start"});
      results = toCsv(driver.window.currentPage()->table()());
    }
    WindowDriver driver(home, {});
    QCOMPARE(subject(driver)->title, "model: the start");
    QCOMPARE(toCsv(driver.window.currentPage()->table()()), results);
  }

  void aStretchIsOfTheBytesThatWereShown() {
    WindowDriver driver({model_});
    const DatasetPtr part = measure(driver, quick(driver), {{}, Region::ofBytes(0, 1000)});
    driver.clickDataset(driver.workbench.datasets.indexOf(part).row() - 1, false);
    driver.click("Bytes");
    QCOMPARE(bytesOf(*measure(driver, subject(driver), {{}, Region::ofBytes(0, 1000)})),
             contentOf(model_).substr(0, 1000));
    compareWithItsCommand(driver);
  }

  void aTraceHasStretches() {
    WindowDriver driver;
    driver.workbench.codecs.applyPreset("Quick");
    driver.settle();
    const DatasetPtr whole = driver.workbench.datasets.ticked().at(0);
    const DatasetPtr part = measure(driver, whole, {{}, Region::ofBytes(0, whole->totalBytes / 2)});
    QVERIFY(part->isTrace() && part->totalBytes < whole->totalBytes);
    QVERIFY(bytesOf(*whole).starts_with(bytesOf(*part)));
    compareWithItsCommand(driver);
  }

  void northIsUpWhicheverWayLatitudeRuns() {
    const SliceAxis east{1, "lon", "°E", {10, 20, 30}};
    const Slice rising = sliceAlong({0, "lat", "°N", {-30, 30}, Heading::North}, east);
    QCOMPARE(cornersOf(rising), "35/02");
    QCOMPARE(cornersOf(sliceAlong({0, "lat", "°N", {30, -30}, Heading::North}, east)), "02/35");
    QCOMPARE(cornersOf(sliceAlong({0, "lon", "°E", {10, 20}}, {1, "lat", "°N", {1, 2, 3}, Heading::North})),
             "25/03");
    QCOMPARE(cornersOf(sliceAlong({0, "lev", "hPa", {850, 200}, Heading::Down}, east)), "35/02");
    QCOMPARE(cornersOf(sliceAlong({0}, {1})), "02/35");

    const Plot plot = plotOf(rising);
    QCOMPARE(plot.x.title + ", " + plot.y.title + ", " + plot.image->unit, "lon (°E), lat (°N), K");
    QCOMPARE(plot.y.range->high, 60);
    QCOMPARE(placeAt(rising, {29, 50}), "lat = 30°N, lon = 30°E");
  }

  void aRectangleIsTheElementsUnderIt() {
    const Slice slice =
        sliceAlong({0, "lat", "°N", {30, -30}, Heading::North}, {1, "lon", "°E", {10, 20, 40}});
    QVERIFY(boxAt(slice, {16, 31}, {-50, -10}) == (Box{{1, 1}, {1, 2}}));
    QVERIFY(boxAt(slice, {-900, -800}, {-900, 900}) == (Box{{0, 0}, {2, 1}}));
    QCOMPARE(shadeAt(slice, {29, 1}, 2, 3), 1);
    QVERIFY(!shadeAt(slice, {51, 1}, 2, 3));
  }
};

QTEST_MAIN(PartsTest)
#include "parts_test.moc"
