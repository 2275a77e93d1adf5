#include <QLabel>
#include <QSlider>
#include <QTabBar>
#include <QToolTip>

#include "tests/support/tensors.h"
#include "tests/support/window_driver.h"
#include "ui/charts/figure_table.h"

// round+ gives the lossy rows, since it needs no optional codec.
class LossyTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  std::string model_;

  // Each value tells its place: 1000 a plane, 10 a row and a little a column. The first of each plane is NaN.
  static float fieldAt(size_t i) {
    const size_t plane = i / 4800;
    const size_t row = i / 80 % 60;
    return i % 4800 == 0 ? NAN : 1000.0f * plane + 10.0f * row + 0.123f * (i % 80);
  }

  static void setBounds(WindowDriver& driver, const QString& text) {
    driver.type("Error bounds", text);
    QTest::keyClick(driver.find("Error bounds"), Qt::Key_Return);
    driver.settle();
  }

  static void roundWithin(WindowDriver& driver, const QString& bounds) {
    driver.choose("Preset", "Quick");
    driver.tick("round+");
    setBounds(driver, bounds);
  }

  static bool offersLossyView(WindowDriver& driver) {
    const auto* vary = driver.find<QComboBox>("Vary");
    return vary->model()->index(vary->findText("Error"), 0).flags().testFlag(Qt::ItemIsEnabled);
  }

  static const Figure& showPictures(WindowDriver& driver) {
    driver.vary("Error");
    driver.clickTab("Error parts", "Before and after");
    driver.settle();
    return driver.find<FigureView>("Slice chart")->figure();
  }

  static QString tooltipAt(WindowDriver& driver, qsizetype panel, QPointF place) {
    driver.settle();
    auto* chart = driver.find<FigureView>("Slice chart");
    const QPoint pixel =
        chart->mapFromScene(chart->figureScene().panels().at(panel)->geometry().toPixels(place));
    const QString before = QToolTip::text();
    QMouseEvent move(QEvent::MouseMove, pixel, chart->viewport()->mapToGlobal(pixel), Qt::NoButton, {}, {});
    QCoreApplication::sendEvent(chart->viewport(), &move);
    WindowDriver::waitUntil([&] { return !QToolTip::text().isEmpty() && QToolTip::text() != before; },
                            "a tooltip");
    return QToolTip::text();
  }

 private slots:
  void initTestCase() {
    const std::string header = R"({"<b>field":{"dtype":"F32","shape":[3,60,80],"data_offsets":[0,57600]},)"
                               R"("wave":{"dtype":"F64","shape":[1200],"data_offsets":[57600,67200]}})";
    const uint64_t length = header.size();
    model_ = scratch_.write("model.safetensors",
                            std::string(reinterpret_cast<const char*>(&length), 8) + header +
                                arrayOf(57'600, fieldAt) +
                                arrayOf(9'600, [](size_t i) { return i == 600 ? NAN : std::sin(i / 50.0); }));
  }

  void boundsAreTakenAsPeopleTypeThem() {
    QCOMPARE(textOf(parseBounds(" ±1 %;0.1%,1e-3  +/-2 1%")), "1%, 0.1%, 0.001, 2");
    QCOMPARE(textOf(parseBounds("0.1,0.01")), "0.1, 0.01");
    QCOMPARE(textOf(parseBounds("1%, a = 0,2m=1 0.1%; b=2")), "1%,a=0,2m=1, 0.1%; b=2");
    QVERIFY(parseBounds("None").empty() && parseBounds("").empty());
    QVERIFY(failureOf([] { parseBounds("1,5%"); }).find("'1,5%'") != std::string::npos);
  }

  void nothingIsLossyUnlessThereAreFloatsAndABound() {
    WindowDriver driver({scratch_.write("text", prose(20'000))});
    driver.choose("Preset", "Quick");
    driver.settle();
    QVERIFY(!driver.window.findChild<QWidget*>("Error bounds")->isVisible() && !offersLossyView(driver));

    driver.drop(model_);
    driver.tick("round+");
    QTRY_VERIFY(offersLossyView(driver));
    driver.vary("Error");
    driver.settle();
    QVERIFY(driver.window.currentPage()->hasResults());
    driver.vary("Codec");
    setBounds(driver, "1% <b>some");
    QVERIFY(driver.textOf("Bound problem").contains("'<b>some' is not an error bound"));
    QVERIFY(!hasLossyRows(driver.window.currentPage()->wantedRows()));
    QVERIFY(!driver.textOf("Saving").contains("lossy"));
    QVERIFY(!driver.window.currentPage()->command().contains("round"));
  }

  void aBoundStaysWithTheDataThatItWasGivenFor() {
    WindowDriver driver({model_});
    roundWithin(driver, "1%");
    driver.drop(scratch_.write("other.safetensors", contentOf(model_)));
    driver.settle();
    QVERIFY(driver.workbench.hasFloats() && !hasLossyRows(driver.window.currentPage()->wantedRows()));
    QCOMPARE(driver.find<QComboBox>("Error bounds")->currentText(), "none");
    driver.drop(model_);
    driver.settle();
    QCOMPARE(textOf(driver.workbench.loss().bounds), "1%");
  }

  void theInspectorLeadsToTheErrorOfAnyLossyPoint() {
    WindowDriver driver({model_});
    roundWithin(driver, "1%");
    driver.clickRow(driver.find<GridView>("Results"), "round+zstd 1 ±1%");  // Not the level that is swept.
    driver.click("See the error");
    driver.settle();
    QCOMPARE(driver.find<FigureView>("Slice chart")->figure().plots.at(1).title, "After round+zstd 1, ±26");
  }

  void anItemTakesABoundOfItsOwn() {
    WindowDriver driver({model_});
    roundWithin(driver, "1%, wav=0");
    QVERIFY(driver.textOf("Bound problem").contains("'wav' matches no item"));
    setBounds(driver, "1%, wave=0.25");
    driver.vary("Error");
    driver.settle();
    QCOMPARE(driver.textOf("What may move").trimmed(),
             "Within 1%,wave=0.25, <b>field may move by 26, wave by 0.25.");
  }

  void lossyRowsStandApartInExploreAndItsExports() {
    WindowDriver driver({model_});
    roundWithin(driver, "0.1%, 1%");
    const Figure& figure = driver.find<FigureView>("Explore chart")->figure();
    QCOMPARE(figure.plots.size(), 1);
    const Plot& plot = figure.plots[0];
    QCOMPARE(distinct(plot.points, &PlotPoint::bound).size(), 3);
    for (const PlotPoint& point : plot.points) {
      QCOMPARE(point.marker.isLossy(), point.label.contains("±"));
      for (const PlotLine& line : plot.lines)
        QVERIFY(!line.values.contains(point.value) || line.bound == point.bound);
    }
    QVERIFY(driver.textOf("Saving").startsWith("Within 0.1% of the range"));
    QVERIFY(driver.find("Summary")->accessibleDescription().startsWith("Smallest, lossy: round+"));
    QVERIFY(driver.window.currentPage()->command().contains("--error '0.1%' --error '1%'"));
    for (const CsvRow& row : parseCsv(toCsv(drawnTable(figure)))) {
      if (row.at("kind") == "point")
        QCOMPARE(row.at("error_bound").empty(), !row.at("name").starts_with("round+"));
    }

    setBounds(driver, "none");
    QVERIFY(driver.find("Summary")->accessibleDescription().startsWith("Smallest: "));
  }

  void theOtherViewsKeepTheBound() {
    WindowDriver driver({model_});
    roundWithin(driver, "1%");
    driver.openTab("Decide");
    driver.settle();
    auto* lanes = driver.find<GridView>("Lanes");
    driver.clickRow(lanes, "round+zstd 3 ±1%");
    driver.settle();
    const PlotLine selected = std::ranges::max(
        driver.find<FigureView>("Bandwidth chart")->figure().plots.at(0).lines, {}, &PlotLine::width);
    QCOMPARE(selected.name, "round+zstd 3 ±1%");
    QCOMPARE(selected.style, lossyLine);

    driver.vary("Dataset");
    driver.settle();
    const Figure& map = driver.find<FigureView>("Heat map chart")->figure();
    QVERIFY(!map.plots.at(0).boxes.back().bound);
    driver.choose("Heat map bound", "lossy within 1%");
    driver.settle();
    QVERIFY(map.plots.at(0).boxes.back().text.endsWith("±1%"));

    driver.vary("Chunk size");
    driver.settle();
    const QList<PlotLine>& lines = driver.find<FigureView>("Chunk chart")->figure().plots.at(0).lines;
    QCOMPARE(distinct(lines, &PlotLine::style).size(), 2);
    for (const PlotLine& line : lines) QCOMPARE(line.style == lossyLine, line.name.endsWith("±1%"));
  }

  void aBoundThatNoCodecTakesOffersSome() {
    WindowDriver driver({model_});
    driver.choose("Preset", "Quick");
    setBounds(driver, "0.5");
    QVERIFY(driver.textOf("Offer").startsWith("No ticked codec takes an error bound"));
    driver.click("Take the offer");
    driver.settle();
    QVERIFY(columnOf(driver.find<GridView>("Results"), 0).contains("tensor 2 ±0.5"));
  }

  void theLossyViewHasALadderAndTheSliceOfWhatIsPicked() {
    WindowDriver driver({model_});
    roundWithin(driver, "0.05");
    driver.vary("Error");
    driver.settle();
    const Plot& plot = driver.find<FigureView>("Error chart")->figure().plots.at(0);
    QList<double> bounds;
    for (const QPointF value : plot.lines.at(0).values) bounds << value.x();
    QCOMPARE(bounds, QList({0.0005, 0.005, 0.05, 0.5}));
    QVERIFY(plot.rules.at(0).label.startsWith("lossless: "));

    driver.clickPoint(driver.find<FigureView>("Error chart"), "round+lz4");
    const Figure& slices = showPictures(driver);
    QCOMPARE(slices.plots.at(0).title, "Before: <b>field, [1, :, :]");
    QCOMPARE(slices.plots.at(1).image->values, slices.plots.at(0).image->values);
    QCOMPARE(slices.plots.at(1).title, "After round+lz4, ±0.5");
    QCOMPARE(slices.plots.at(2).image->values, (Interval{-0.5, 0.5}));
    QCOMPARE(slices.plots.at(2).image->pixels.pixelColor(0, 0).alpha(), 0);
    QVERIFY(driver.textOf("Slice remark").contains("of the 0.5 allowed"));

    QTest::keyClick(driver.find<QSlider>("Lossy slice"), Qt::Key_End);
    const QString tooltip = tooltipAt(driver, 2, {10.5, -30.5});
    QVERIFY(tooltip.contains("Row 30, column 10") && tooltip.contains("2301.23"));
    QCOMPARE(driver.window.currentPage()->figure(Theme::grayscale()).plots.size(), 6);

    // The answer for the first comes too late.
    driver.clickTab("Error parts", "Ratio");
    driver.clickRow(driver.find<GridView>("Lossy results"), "round+zstd 3 ±0.005");
    driver.clickTab("Error parts", "Before and after");
    QCoreApplication::processEvents();
    driver.choose("Array", "wave");
    driver.settle();
    QCOMPARE(slices.plots.at(0).title, "Before: wave, [512:1024]");
    QCOMPARE(slices.plots.at(1).title, "After round+zstd 3, ±0.005");
    QCOMPARE(slices.plots.at(1).lines.size(), 2);
    QCOMPARE(slices.plots.at(1).boxes.at(0).x, (Interval{599.5, 600.5}));
  }

  void theSliderRedrawsAndOnlyTheButtonChangesTheMaxError() {
    WindowDriver driver({model_});
    roundWithin(driver, "1%");
    const Figure& pictures = showPictures(driver);
    const QImage before = pictures.plots.at(2).image->pixels;
    QTest::keyClick(driver.find<QSlider>("Bound"), Qt::Key_End);
    WindowDriver::waitUntil([&] { return pictures.plots.at(2).image->bound.text() == "10%"; }, "a frame");
    driver.settle();
    QVERIFY(pictures.plots.at(2).image->pixels != before);
    QCOMPARE(pictures.plots.at(3).title, "Errors in all 14,397 values");
    QCOMPARE(driver.textOf("Bound tried"), "10%, ±260");
    QCOMPARE(textOf(driver.workbench.loss().bounds), "1%");
    driver.click("Use as Max error");
    driver.settle();
    QCOMPARE(driver.find<QComboBox>("Error bounds")->currentText(), "10%");
    QVERIFY(!driver.find("Use as Max error")->isEnabled());
    setBounds(driver, "0.5");
    QCOMPARE(pictures.plots.at(2).image->values.high, 0.5);
  }

  void aSuggestionAndASizeAreTriedButNotApplied() {
    WindowDriver driver({sourceFolder() / "examples/field.h5"});
    driver.settle();
    if (!driver.workbench.hasFloats()) QSKIP("the reader of HDF5 is not built");
    roundWithin(driver, "1%");
    const Figure& pictures = showPictures(driver);
    driver.click("Suggest");
    driver.settle();
    QVERIFY(driver.textOf("Slice remark").contains("99% of the information"));
    QVERIFY(!pictures.plots.at(2).image->bound.isPercent);
    driver.enter("Size to reach", "some");
    QVERIFY(driver.textOf("Slice remark").startsWith("Not used: 'some'"));
    driver.enter("Size to reach", "100 kB");
    const QString found = qt(pictures.plots.at(2).image->bound.text());
    QVERIFY(found.endsWith('%') && driver.textOf("Slice remark").contains("within " + found + " gives"));
    QCOMPARE(textOf(driver.workbench.loss().bounds), "1%");
  }

  void eachArrayIsListedAndTheWorstSliceIsOneClickAway() {
    // Its last plane is nearly flat.
    const std::string header = R"({"a":{"dtype":"F32","shape":[5,40,40],"data_offsets":[0,32000]},)"
                               R"("b":{"dtype":"F32","shape":[900],"data_offsets":[32000,35600]}})";
    const uint64_t length = header.size();
    WindowDriver driver(
        {scratch_.write("flat.safetensors", std::string(reinterpret_cast<const char*>(&length), 8) + header +
                                                arrayOf(35'600, [](size_t i) -> float {
                                                  return std::sin(i / 7.0) / (i / 1600 == 4 ? 30 : 1);
                                                }))});
    roundWithin(driver, "1%");
    const Figure& pictures = showPictures(driver);
    driver.click("Worst slice");
    driver.settle();
    QCOMPARE(pictures.plots.at(0).title, "Before: a, [4, :, :]");
    QCOMPARE(driver.find<QSlider>("Lossy slice")->value(), 4);

    driver.clickTab("Error parts", "Each array");
    driver.settle();
    QCOMPARE(columnOf(driver.find<GridView>("Arrays"), 0), QStringList({"a", "b"}));
    QCOMPARE(driver.find<FigureView>("Spectrum chart")->figure().plots.at(0).lines.size(), 3);
    driver.clickRow(driver.find<GridView>("Arrays"), "b");
    driver.settle();
    QVERIFY(driver.textOf("Evidence verdict").startsWith("b by round+"));
    QCOMPARE(driver.window.currentPage()->table()().rows.size(), 2);
  }

  void plotRepeatsThePicturesOfASavedRunWhileItsInputIsThere() {
    const std::string input = scratch_.write("again.safetensors", contentOf(model_));
    const auto succeeds = [&](const std::string& command) {
      return runCommand(command, scratch_).status == 0;
    };
    QVERIFY(succeeds(
        "packscope-cli bench again.safetensors -c round+zstd --error 1% --time 0 --json again.json"));
    WindowDriver driver({scratch_.path("again.json")});
    driver.settle();
    showPictures(driver);
    QTest::keyClick(driver.find<QSlider>("Bound"), Qt::Key_Left);
    QTest::keyClick(driver.find<QSlider>("Lossy slice"), Qt::Key_Home);
    driver.settle();
    const Page& page = *driver.window.currentPage();
    const std::string command = page.command().toStdString();
    QVERIFY(command.find("--error '0.89%'") != std::string::npos);
    QCOMPARE(runCommand(command + " --csv -", scratch_).output,
             toCsv(drawnTable(page.figure(Theme::light()))));
    QVERIFY(runCommand(command + " --slice 3", scratch_).status != 0);

    for (const std::string slice : {"", " --slice worst"}) {
      QVERIFY(succeeds("packscope plot again.json -o again.html" + slice));
      const QString report = qt(contentOf(scratch_.path("again.html")));
      QVERIFY(report.contains(">Evidence</h2>") && report.contains("RMS error"));
      QCOMPARE(report.contains("Before: "), !slice.empty());
    }
    std::filesystem::remove(input);
    QVERIFY(runCommand(command, scratch_).errors.find("its input is gone") != std::string::npos);
  }

  void exportEverythingRestoresASliceForAPageThatWasNeverShown() {
    WindowDriver driver({model_});
    roundWithin(driver, "1%");
    driver.trigger("Everything into");
    std::filesystem::create_directory(scratch_.path("all"));
    driver.answerFileDialog(scratch_.path("all"));
    connect(&driver.workbench.messages, &Messages::failed, this,
            [](const QString& why) { QFAIL(qPrintable(why)); });
    WindowDriver::waitUntil([&] { return driver.textOf("Notice").startsWith("Exported 8 views"); },
                            "the export");
    const std::vector<CsvRow> drawn = parseCsv(contentOf(scratch_.path("all/evidence.png.csv")));
    QCOMPARE(std::ranges::count_if(drawn, [](const CsvRow& row) { return row.at("kind") == "image"; }), 3);
    const std::string again =
        "mv all/evidence.png first.png && grep -e '--view evidence' all/commands.sh | sh";
    QCOMPARE(runCommand(again + " && cmp first.png all/evidence.png", scratch_).status, 0);
  }

  void aSliceIsFoundInChunksAndInASample() {
    WindowDriver driver({model_});
    roundWithin(driver, "1%");
    driver.type("Cut into", "2x16x32");
    QTest::keyClick(driver.find("Cut into"), Qt::Key_Return);
    showPictures(driver);
    QVERIFY(tooltipAt(driver, 0, {70.5, -50.5}).contains("1508.61"));
    const double bound = driver.find<FigureView>("Slice chart")->figure().plots.at(2).image->values.high;
    QCOMPARE(bound, (double{fieldAt(14'399)} - fieldAt(1)) / 100);

    driver.choose("Cut into", "whole");
    driver.workbench.datasets.setSampleBytes(32 * KiB);
    driver.settle();
    QVERIFY(driver.workbench.subject()->isSample());
    QTest::keyClick(driver.find<QSlider>("Lossy slice"), Qt::Key_Home);
    QVERIFY(tooltipAt(driver, 0, {10.5, -0.5}).contains("1.23"));
  }

  void aRowThatBreaksItsBoundSaysSo() {
    WindowDriver driver({scratch_.write("floats", arrayOf(4000, [](size_t i) { return 0.5f * i; }))});
    driver.workbench.datasets.setReading({scratch_.path("floats")}, {.opening = {false, "float32"}});
    driver.workbench.codecLoader.loadPlugins({catalog().find("faulty")->module});
    QTRY_VERIFY(driver.workbench.codecs.catalog().find("faulty"));
    driver.workbench.codecs.select(specs("faulty:fault=overshoot"));
    driver.settle();
    driver.vary("Error");
    driver.settle();
    QVERIFY(driver.find<FigureView>("Error chart")
                ->figure()
                .plots.at(0)
                .emptyText.startsWith("No codec could keep"));
    driver.clickRow(driver.find<GridView>("Lossy results"), "faulty fault=overshoot ±1%");
    showPictures(driver);
    const QString verdict = driver.textOf("Evidence verdict");
    QVERIFY2(verdict.contains("breaks the bound"), qPrintable(verdict));
  }

  void boundsAndTheirResultsComeBack() {
    const PrivateHome home;
    {
      WindowDriver driver(home, {model_});
      roundWithin(driver, "1% 0.25");
    }
    WindowDriver driver(home, {});
    QCOMPARE(textOf(driver.workbench.loss().bounds), "1%, 0.25");
    const std::vector<RowPtr> rows = driver.workbench.results->findAll(driver.workbench.plannedRows());
    QVERIFY(std::ranges::any_of(rows, [](const RowPtr& row) { return row->distortion.maxError > 0; }));
    QVERIFY(std::ranges::all_of(rows, [](const RowPtr& row) { return isMeasured(row->status); }));
  }

  void theBoundOfDataThatIsPutAsideComesBackToo() {
    const PrivateHome home;
    {
      WindowDriver driver(home, {model_});
      roundWithin(driver, "1%");
      driver.drop(scratch_.write("aside.safetensors", contentOf(model_)));
      driver.settle();
    }
    WindowDriver driver(home, {});
    QVERIFY(driver.workbench.loss().bounds.empty());
    driver.drop(model_);
    driver.settle();
    QCOMPARE(textOf(driver.workbench.loss().bounds), "1%");
  }

  void aSavedRunIsPlotted() {
    QCOMPARE(
        runCommand("packscope-cli bench model.safetensors --contents -c round+zstd --error 1% --error 0.1% "
                   "--time 0 --json run.json",
                   scratch_)
            .status,
        0);
    WindowDriver driver({scratch_.path("run.json")});
    driver.settle();
    QVERIFY(driver.find("Summary")->accessibleDescription().startsWith("Smallest, lossless: zstd"));
    driver.vary("Error");
    driver.choose("Error axis", "PSNR");
    driver.settle();

    const Finished plotted =
        runCommand(driver.window.currentPage()->command().toStdString() + " --csv -", scratch_);
    const std::vector<CsvRow> drawn = parseCsv(plotted.output);
    QCOMPARE(drawn.at(0).at("x_axis"), "PSNR (dB)");
    QCOMPARE(drawn.at(0).at("error_bound"), "0.1%");
    QCOMPARE(drawn.at(1).at("error_bound"), "1%");
    QCOMPARE(drawn.back().at("kind"), "level");
    QVERIFY(runCommand("packscope plot run.json -o a.svg --error 2%", scratch_).errors.find("2%") !=
            std::string::npos);
  }
};

QTEST_MAIN(LossyTest)
#include "lossy_test.moc"
