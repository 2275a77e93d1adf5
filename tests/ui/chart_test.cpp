#include <QBuffer>
#include <QGraphicsLineItem>
#include <QPainter>
#include <QPainterPathStroker>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QSvgGenerator>
#include <QToolTip>

#include "core/runs/run_file.h"
#include "tests/support/window_driver.h"
#include "ui/charts/figure_export.h"
#include "ui/views/timeline_plot.h"
#include "ui/views/view_list.h"

class ChartTest : public QObject {
  Q_OBJECT

  static QStringList labelsOf(const Scale& scale) {
    QStringList labels;
    for (const Tick& tick : scale.ticks(600, 60)) labels << tick.label;
    return labels;
  }

  static bool isCrossed(const PlotGeometry& geometry, const QRectF& box) {
    QPainterPath lines;
    for (const PlotLine& line : geometry.content().plot.lines) lines.addPolygon(geometry.toPixels(line));
    QList<QLineF> straight;
    for (const PlotRule& rule : geometry.content().plot.rules) straight << geometry.toPixels(rule);
    for (const PlotLabel& label : geometry.labels()) straight << label.leader;
    for (const QLineF& line : std::as_const(straight)) lines.addPolygon(QPolygonF({line.p1(), line.p2()}));
    return QPainterPathStroker(QPen(Qt::black, 0.2)).createStroke(lines).intersects(box);
  }

  static QStringList faultsOf(const PlotGeometry& geometry) {
    const QList<PlotPoint>& points = geometry.content().plot.points;
    QList<std::pair<QString, QRectF>> texts;
    QStringList faults;
    for (const PlotLabel& label : geometry.labels()) {
      texts << std::pair(label.text, label.box);
      if (label.owner.kind == LabelOwner::Rule && isCrossed(geometry, label.box))
        faults << "a line crosses " + label.text;
    }
    for (const auto& [text, box] : std::as_const(texts)) {
      if (!geometry.content().area.contains(box)) faults << text + " leaves the plot";
      for (const auto& [other, otherBox] : std::as_const(texts)) {
        if (&other != &text && otherBox.intersects(box)) faults << text + " touches " + other;
      }
      for (const qsizetype i : geometry.visible()) {
        if (geometry.markerBoxOf(i).intersects(box))
          faults << text + " touches the marker of " + points[i].label;
        for (const QLineF& line : geometry.whiskersOf(i)) {
          if (QRectF(line.p1(), line.p2()).normalized().adjusted(-0.6, -0.6, 0.6, 0.6).intersects(box))
            faults << text + " touches a whisker of " + points[i].label;
        }
      }
    }
    return faults;
  }

  // Of all text that is painted, as an SVG tells it.
  static double smallestPointsIn(FigureScene& scene, const FigureSize& size) {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    QPainter painter(&svg);
    scene.render(&painter, scene.sceneRect(), scene.sceneRect());
    painter.end();
    double pixels = INFINITY;
    static const QRegularExpression text(R"re(<text[^>]*font-size="([0-9.]+)")re");
    for (const QRegularExpressionMatch& match : text.globalMatch(buffer.data()))
      pixels = std::min(pixels, match.captured(1).toDouble());
    return std::isinf(pixels) ? 0 : pixels * size.pixels.width() / scene.width() / size.dotsPerInch * 72;
  }

  static Figure figureOf(const char* view, const Run& run, const ViewInput& input) {
    return viewCalled(view).of(run, input).figure(Theme::light());
  }

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void whiskersStayWithinTheAxes() {
    const Plot plot{.x = {.logarithmic = true},
                    .points = {{{100, 2}, {}, "a", {}, {0.8, 0.3}}, {{120, 2.1}, {}, "b"}}};
    FigureScene scene;
    scene.setFigure({.theme = Theme::light(), .plots = {plot}}, {600, 400});
    const PlotPanel& panel = *scene.panels().at(0);
    QCOMPARE(panel.geometry().whiskersOf(0).size(), 6);
    for (const QLineF& line : panel.geometry().whiskersOf(0))
      QVERIFY(panel.area().contains(line.p1()) && panel.area().contains(line.p2()));
  }

  void logarithmicTicksAreReadableOverAnyRange() {
    QCOMPARE(labelsOf({{.logarithmic = true, .range = Interval{1, 10'000}}, {}}).join(' '),
             "1 3 10 30 100 300 1,000 3,000 10,000");
    QCOMPARE(labelsOf({{.logarithmic = true, .range = Interval{1.1, 3}}, {}}).join(' '), "1.5 2 2.5 3");
    QVERIFY(labelsOf({{.logarithmic = true}, {1.001, 1.002}}).size() >= 3);
  }

  void oneValueStillGetsAnAxis() {
    const Scale scale({}, {2});
    QVERIFY(scale.fraction(2) > 0.3 && scale.fraction(2) < 0.7);
    QVERIFY(labelsOf(scale).size() >= 3);
  }

  void labelsAmongACrowdTouchNothing() {
    QRandomGenerator random(1);
    Plot plot;
    for (int i = 0; i < 150; ++i)
      plot.points << PlotPoint{
          {random.generateDouble(), random.generateDouble()}, {Qt::red}, QString("codec %1").arg(i)};
    FigureScene scene;
    scene.setFigure({.theme = Theme::light(), .plots = {plot}}, {800, 500});
    QVERIFY(scene.panels()[0]->geometry().labels().size() > 30);
    QCOMPARE(faultsOf(scene.panels()[0]->geometry()), QStringList());
  }

  // It was measured on a busy machine, so its whiskers are long.
  void aRealRunFitsEveryPreset() {
    const Run all = readRunFile(sourceFolder() / "tests/samples/run-of-the-traces.json");
    QCOMPARE(all.datasets().size(), 4);
    for (const DatasetPtr& data : all.datasets()) {
      Run run = all;
      std::erase_if(run.rows, [&](const Row& row) { return row.dataset != data; });
      const Figure transfer =
          figureOf("transfer", run, {.dataset = data, .links = {linkPresets().begin(), linkPresets().end()}});
      for (const FigurePreset& preset : figurePresets()) {
        const ViewOptions options{.bothSpeeds = preset.optionName() != "one-column" &&
                                                preset.use != FigurePreset::Slide};
        for (Figure figure :
             {figureOf("explore", run, {options}), transfer.withOnlyPanel(0), transfer.withOnlyPanel(1)}) {
          if (preset.use == FigurePreset::Paper) figure.title = {};
          if (preset.use != FigurePreset::Screen) figure.caption = {};
          const auto scene = layOutForExport(figure, preset.figureSize());
          for (const auto& panel : scene->panels()) {
            QCOMPARE(faultsOf(panel->geometry()).join("; "), "");
            QCOMPARE(panel->missingLabels(), 0);
          }
          QVERIFY(smallestPointsIn(*scene, preset.figureSize()) > smallestPoints - 0.01);
        }
      }
    }
  }

  void theLegendExplainsWhatIsDrawnAndMemcpyIsALimit() {
    const DatasetPtr data = datasetOf(prose(9000));
    const std::vector<double> loose{1e-3, 1.3e-3, 0.8e-3, 1.1e-3, 0.9e-3};
    const Run run{{scriptedRow(data, "memcpy", 9000, {1e-6, 1e-6, 1e-6}),
                   scriptedRow(data, "lz4", 5000, loose), scriptedRow(data, "zstd:9", 3000, {1e-2})}};
    const Figure figure = figureOf("explore", run, {});
    QStringList legend;
    for (const LegendEntry& entry : figure.fullLegend()) {
      legend << entry.name;
      QVERIFY2(!entry.meaning.isEmpty(), qPrintable(entry.name));
    }
    QCOMPARE(legend.join(", "), "lz4, zstd, Pareto frontier, uncertainty, provisional");
    QCOMPARE(figure.plots[0].points.size(), 2);
    const auto scene = layOutForExport(figure, {});
    const PlotGeometry& geometry = scene->panels()[0]->geometry();
    QVERIFY(geometry.content().x.shownValues().high < 100);
    QCOMPARE(geometry.labels().at(0).text, "better ↗");
    QCOMPARE(geometry.labels().at(1).text, "memcpy, 9,000 MB/s →");
    const auto byMemory = layOutForExport(figureOf("explore", run, {{.x = Metric::LinkTime}}), {});
    QCOMPARE(byMemory->panels()[0]->geometry().labels().at(0).text, "↖ better");
  }

  void noLineCrossesTheLabelOfARule() {
    QRandomGenerator random(1);
    const auto anywhere = [&] { return QPointF(random.generateDouble(), random.generateDouble()); };
    for (int round = 0; round < 100; ++round) {
      const PlotAxis unit{.range = Interval{0, 1}};
      Plot plot{.x = unit,
                .y = unit,
                .rules = {{1.5 * anywhere().x(), Qt::Vertical, "memcpy, 9,000 MB/s"},
                          {anywhere().y(), Qt::Horizontal, "as stored now, 1.00"}}};
      for (int i = 0; i < 4; ++i) {
        plot.lines << PlotLine{"thin", {anywhere(), anywhere()}, Qt::red};
        plot.points << PlotPoint{plot.lines.back().values[0], {Qt::red}, "a point"};
      }
      FigureScene scene({true});
      scene.setFigure({.theme = Theme::light(), .plots = {plot}}, {600, 400});
      const PlotGeometry& geometry = scene.panels()[0]->geometry();
      QCOMPARE(geometry.missingLabels(), 0);
      for (const PlotLabel& label : geometry.labels()) {
        QVERIFY(!label.isUpright || geometry.beyond(plot.rules[label.owner.index]) == 0);
        QVERIFY(label.owner.kind != LabelOwner::Point ||
                label.box.left() >= geometry.content().area.left() + 4);
      }
      QCOMPARE(faultsOf(geometry), QStringList());
    }
  }

  void aTimeIsNeverNegativeAndItsTicksAreRound() {
    const Study study(datasetOf(prose(9000)), 0, {},
                      {.link = customLink(1e6, 0), .volumeBytes = 40'000'000'000});
    Scale scale(timelineFigure({study, study.raw()}, Theme::light()).plots[0].x, {});
    scale.show({-30'000, 30'000});
    QCOMPARE(labelsOf(scale).first(3).join(", "), "0 s, 2 h, 4 h");
  }

  void aTooltipStaysAsLongAsThePointer() {
    FigureView chart;
    chart.resize(600, 400);
    const Figure figure{.theme = Theme::light(),
                        .plots = {{.points = {{{1, 1}, {Qt::red}, "a", "id"}}}},
                        .legend = {LegendEntry{"word", {Qt::red}}.explained("What it means")},
                        .details = [](const QString& id) { return "About " + id; }};
    chart.setFigure(figure);
    chart.show();
    QVERIFY(QTest::qWaitForWindowExposed(&chart));
    const QPoint point = chart.mapFromScene(chart.figureScene().panels()[0]->geometry().centreOf(0));
    QTest::mouseMove(chart.windowHandle(), point);
    QTRY_COMPARE(QToolTip::text(), "About id");
    QHelpEvent rested(QEvent::ToolTip, point, chart.mapToGlobal(point));
    QApplication::sendEvent(chart.viewport(), &rested);
    QTest::qWait(400);  // Qt hides a tooltip 300 ms after it is told to.
    QVERIFY(QToolTip::isVisible());
    QTest::mouseMove(chart.windowHandle(),
                     chart.mapFromScene(chart.figureScene().frame().legendBox("word").center()));
    QTRY_VERIFY(QToolTip::text().contains("What it means"));
    QTest::mouseMove(chart.windowHandle(), {590, 200});
    QTRY_VERIFY(!QToolTip::isVisible());
  }

  void anEstimateStandsOutFromADarkGround() {
    const Theme& dark = Theme::dark();
    for (unsigned color = 0; color < 11; ++color) {
      const QImage image =
          markerSprite(Marker{dark.series(color)}.showing(Status::Estimated), 4.8, dark.surface, 4).toImage();
      QImage ground(image.size(), QImage::Format_RGB32);
      ground.setDevicePixelRatio(4);
      ground.fill(dark.surface);
      QPainter(&ground).drawImage(0, 0, image);
      int brightest = 0;
      for (int x = 0; x < ground.width(); ++x)
        brightest = std::max(brightest, qGray(ground.pixel(x, ground.height() / 2)));
      QVERIFY(brightest > qGray(dark.faint.rgb()));
    }
  }

  void sizesAreReadInAnyUnit() {
    for (const char* text : {"600x300", "2 × 1 in", "50.8X25.4MM", "5.08cm x 2.54cm", " 2x1 inches "})
      QCOMPARE(parseFigureSize(text, 300), QSize(600, 300));
    for (const char* text : {"", "600", "2in x 25mm", "1x1", "900x900in", "3,5x2,9in"})
      QVERIFY_THROWS_EXCEPTION(UsageError, parseFigureSize(text, 300));
  }

  void pointsLieOnTheGridLinesOfTheirValues() {
    FigureScene scene;
    const PlotAxis axis{"Title", false, Interval{-0.5, 10.5}};
    for (const QSizeF size : {QSizeF(900, 600), QSizeF(500, 170), QSizeF(1400, 300)}) {
      scene.setFigure({.theme = Theme::light(), .plots = {{"Plot", axis, axis}}}, size);
      const QPointF point = scene.panels()[0]->geometry().toPixels(QPointF(10, 10));
      int through = 0;
      for (QGraphicsItem* item : scene.items()) {
        const auto* grid = qgraphicsitem_cast<QGraphicsLineItem*>(item);
        if (grid && grid->isVisible() && grid->sceneBoundingRect().contains(point)) ++through;
      }
      QCOMPARE(through, 2);
      QVERIFY(scene.sceneRect().contains(scene.panels()[0]->area()));
    }
  }

  void noTwoCodecsShareAMarker() {
    QSet<std::pair<QRgb, unsigned>> seen;
    for (const CodecPtr& codec : catalog().codecs()) {
      if (!codec->available()) continue;
      const Marker marker = markerOf(*codec, Theme::light());
      QVERIFY2(!seen.contains({marker.color.rgb(), marker.shape}), codec->name.c_str());
      seen.insert({marker.color.rgb(), marker.shape});
    }
  }
};

QTEST_MAIN(ChartTest)
#include "chart_test.moc"
