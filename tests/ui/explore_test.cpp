#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QToolTip>

#include "core/runs/run_file.h"
#include "tests/support/window_driver.h"

// The chart and the table, on a run with scripted times so that every point has a known place.
class ExploreTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  std::optional<WindowDriver> driver_;
  FigureView* chart_ = nullptr;
  GridView* grid_ = nullptr;

  const PlotPanel& panel() const { return *chart_->figureScene().panels().at(0); }
  Interval shownX() const { return panel().geometry().content().x.shown(); }
  QPoint at(double across, double down) const {
    const QRectF area = panel().area();
    return chart_->mapFromScene(area.topLeft() + QPointF(area.width() * across, area.height() * down));
  }
  void drag(Qt::MouseButton button, QPoint from, QPoint to) {
    QTest::mousePress(chart_->viewport(), button, {}, from);
    QTest::mouseMove(chart_->viewport(), to);
    QTest::mouseRelease(chart_->viewport(), button, {}, to);
  }

 private slots:
  void init() {
    applyTheme(Theme::light());
    const DatasetPtr data = datasetOf(prose(1'000'000), "<b>mine");
    const Run run{{scriptedRow(data, "lz4", 500'000, {0.001, 0.001, 0.001}),
                   scriptedRow(data, "zstd:3", 420'000, {0.0028, 0.0028, 0.0028}),
                   scriptedRow(data, "zlib:6", 450'000, {0.05}),
                   scriptedRow(data, "xz:6", 300'000, {0.5, 0.5, 0.5}),
                   {{data, specs("snappy")[0]}, Status::Failed, "the codec crashed"}}};
    driver_.emplace(Paths{scratch_.write("run.json", toJsonText(run).json)});
    driver_->find("Saved run");
    driver_->settle();
    chart_ = driver_->find<FigureView>("Explore chart");
    grid_ = driver_->find<GridView>("Results");
    new QAbstractItemModelTester(grid_->model(), grid_);
  }

  void drawsTheFrontierAndLeavesOutFailures() {
    const Plot& plot = chart_->figure().plots.at(0);
    QCOMPARE(plot.points.size(), 4);
    QCOMPARE(plot.lines.at(0).values.size(), 3);
    QVERIFY(plot.points[2].marker.hollow && !plot.points[2].prominent);
    QVERIFY(columnOf(grid_, 8).contains("the codec crashed"));
    QVERIFY(driver_->find("Summary")->accessibleDescription().startsWith(
        "Smallest: xz 6, ratio 3.33 · Fastest to compress: lz4"));
  }

  void headlinesAreOfAllRowsWhateverTheLimitsHide() {
    const QString before = driver_->find("Summary")->accessibleDescription();
    driver_->click("Frontier only");
    driver_->settle();
    QCOMPARE(driver_->find("Summary")->accessibleDescription(), before);
  }

  void twoSelectedPointsAreCompared() {
    driver_->clickPoint(chart_, "lz4");
    QCOMPARE(grid_->selectionModel()->selectedRows().at(0).data().toString(), "lz4");
    driver_->clickPoint(chart_, "zstd 3", Qt::ControlModifier);
    QVERIFY(driver_->textOf("Comparison")
                .startsWith("zstd 3 is 16% smaller than lz4, takes 2.8 times as long to compress"));
    QTest::mouseClick(chart_->viewport(), Qt::LeftButton, {}, at(0.05, 0.95));
    QVERIFY(driver_->workbench.picks.all().empty());
  }

  void theTableSortsAndSharesItsSelection() {
    QTest::mouseClick(grid_->viewport(), Qt::LeftButton, {},
                      grid_->visualRect(grid_->model()->index(1, 0)).center());
    QCOMPARE(panel().geometry().content().selected, grid_->selected());
    QHeaderView* header = grid_->horizontalHeader();
    for (const QStringList& order : {QStringList{"lz4", "zlib 6", "zstd 3", "xz 6", "snappy"},
                                     {"xz 6", "zstd 3", "zlib 6", "lz4", "snappy"}}) {
      QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(1) + 30, 8});
      QCOMPARE(columnOf(grid_, 0), order);
      QCOMPARE(grid_->selectionModel()->selectedRows().at(0).data().toString(), "zstd 3");
    }
  }

  void theInspectorShowsAPointAndMarksTheBetterOfTwo() {
    QCOMPARE(driver_->textOf("Inspected"), "xz 6");  // The smallest, until one is selected.
    driver_->clickRow(grid_, "zstd 3");
    QCOMPARE(driver_->textOf("Inspected"), "zstd 3");
    QVERIFY(driver_->find("Figures")->accessibleDescription().startsWith(
        "Ratio: 2.381\nSize: 420 kB of 1.00 MB"));
    driver_->clickRow(grid_, "lz4", Qt::ControlModifier);
    QStringList better;
    for (const QLabel* label : driver_->find("Figures")->findChildren<QLabel*>()) {
      if (label->isVisible() && label->property("role") == "better") better << label->text();
    }
    QCOMPARE(better.mid(0, 2), (QStringList{"2.381", "1,000 MB/s"}));
    driver_->clickRow(grid_, "snappy");
    QVERIFY(driver_->textOf("Inspected note").contains("The codec crashed"));
    QTest::mouseClick(driver_->find("Summary"), Qt::LeftButton, {}, {20, 10});
    QCOMPARE(driver_->textOf("Inspected"), "xz 6");
  }

  void rowsStayPutUnderThePointer() {
    const auto gridOfRatios = [](const std::vector<double>& ratios) {
      Grid grid{.columns = {{"Codec", 80, false}, {"Ratio"}}, .cell = [=](int row, int /*column*/) {
                  return GridCell{QString::number(row), ratios[row]};
                }};
      for (size_t row = 0; row < ratios.size(); ++row) grid.ids << QString::number(row);
      return grid;
    };
    grid_->setGrid(gridOfRatios({2, 1}));
    QEnterEvent enter({}, {}, {});
    QCoreApplication::sendEvent(grid_->viewport(), &enter);
    grid_->setGrid(gridOfRatios({1, 2}));
    grid_->setGrid(gridOfRatios({1, 2, 3}));
    QCOMPARE(columnOf(grid_, 0), (QStringList{"0", "1", "2"}));
    QEvent leave(QEvent::Leave);
    QCoreApplication::sendEvent(grid_->viewport(), &leave);
    QCOMPARE(columnOf(grid_, 0), (QStringList{"2", "1", "0"}));
  }

  void hoverShowsDetailsWithNamesAsText() {
    const QPointF point = *panel().geometry().pixelOf(grid_->gridModel().idAt(3));
    QTest::mouseMove(driver_->window.windowHandle(),
                     chart_->viewport()->mapTo(&driver_->window, chart_->mapFromScene(point)));
    QTRY_VERIFY(QToolTip::text().contains("lz4 on &lt;b&gt;mine"));
    QVERIFY(QToolTip::text().contains("1,000 MB/s"));
  }

  void aThrongGetsItsLabelsBackWhenTheZoomRests() {
    Plot plot;
    for (int i = 0; i < 4000; ++i)
      plot.points << PlotPoint{.value = QPointF(i % 50, i % 79), .marker = {Qt::red}, .prominent = false};
    plot.points << PlotPoint{{25, 100}, {Qt::blue}, "leader"};
    chart_->setFigure({.theme = Theme::light(), .plots = {plot}});
    QTest::keyClick(chart_, Qt::Key_Minus);
    QVERIFY(panel().geometry().isDraft());
    QTRY_COMPARE(panel().geometry().labels().size(), 1);
  }

  void theLegendHidesACodec() {
    for (const int points : {3, 4}) {
      QTest::mouseClick(chart_->viewport(), Qt::LeftButton, {},
                        chart_->mapFromScene(chart_->figureScene().frame().legendBox("xz").center()));
      QTRY_COMPARE(chart_->figure().plots[0].points.size(), points);
    }
  }

  void zoomsPansAndResets() {
    const Interval whole = shownX();
    drag(Qt::LeftButton, at(0.25, 0.25), at(0.75, 0.75));
    const Interval boxed = shownX();
    QVERIFY(std::abs((boxed.high - boxed.low) / (whole.high - whole.low) - 0.5) < 0.01);
    drag(Qt::RightButton, at(0.5, 0.5), at(0.25, 0.5));
    QVERIFY(shownX().low > boxed.low && shownX().high > boxed.high);
    driver_->click("Reset zoom");
    QCOMPARE(shownX(), whole);
    QWheelEvent wheel(at(0.5, 0.5), {}, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(chart_->viewport(), &wheel);
    QVERIFY(shownX().low > whole.low && shownX().high < whole.high);
  }

  void axesCanBeChosen() {
    driver_->choose("Y axis", "Decompression");
    driver_->click("X axis logarithmic");
    QTRY_COMPARE(chart_->figure().plots[0].x.title, "Compression speed (MB/s)");
    QCOMPARE(chart_->figure().plots[0].y.title, "Decompression speed (MB/s, log)");
    driver_->click("Both speeds");
    QTRY_COMPARE(chart_->figure().plots.size(), 2);
  }

  void limitsAndTheFrontierNarrowChartAndTable() {
    driver_->click("Frontier only");
    QTRY_COMPARE(columnOf(grid_, 0), (QStringList{"xz 6", "zstd 3", "lz4"}));
    driver_->click("Limits");
    driver_->type("Compression speed limit", "100");
    driver_->type("Top", "1");
    QTRY_COMPARE(columnOf(grid_, 0), QStringList{"zstd 3"});
    QCOMPARE(chart_->figure().notice,
             "memcpy only copies, so it does not count as fastest. Shown: compression speed ≥ 100 MB/s, the "
             "frontier, the top 1 by ratio.");
  }

  void theChartFollowsTheTheme() {
    driver_->trigger("Dark");
    QTRY_VERIFY(chart_->figure().theme.isDark);
  }
};

QTEST_MAIN(ExploreTest)
#include "explore_test.moc"
