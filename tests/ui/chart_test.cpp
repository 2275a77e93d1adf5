#include <QGraphicsLineItem>
#include <QRandomGenerator>

#include "tests/support/window_driver.h"

class ChartTest : public QObject {
  Q_OBJECT

  static QStringList labelsOf(const Scale& scale) {
    QStringList labels;
    for (const Tick& tick : scale.ticks(600, 60)) labels << tick.label;
    return labels;
  }

 private slots:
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

  void labelsNeverOverlapEachOtherOrAPoint() {
    QRandomGenerator random(1);
    Plot plot;
    for (int i = 0; i < 150; ++i)
      plot.points << PlotPoint{
          {random.generateDouble(), random.generateDouble()}, {Qt::red}, QString("codec %1").arg(i)};
    FigureScene scene(true);
    scene.setFigure({.theme = Theme::light(), .plots = {plot}}, {800, 500});
    const PlotLayer& layer = scene.panels()[0]->layer();
    QVERIFY(layer.labels().size() > 30);
    for (const PlotLayer::Label& label : layer.labels()) {
      QVERIFY(layer.boundingRect().contains(label.box));
      for (const PlotLayer::Label& other : layer.labels())
        QVERIFY(other.point == label.point || !other.box.intersects(label.box));
      for (const PlotPoint& point : std::as_const(plot.points))
        QVERIFY(!label.box.contains(layer.toPixels(point.value)));
    }
  }

  void pointsLieOnTheGridLinesOfTheirValues() {
    FigureScene scene(false);
    const PlotAxis axis{"Title", false, Interval{-0.5, 10.5}};
    for (const QSizeF size : {QSizeF(900, 600), QSizeF(500, 170), QSizeF(1400, 300)}) {
      scene.setFigure({.theme = Theme::light(), .plots = {{"Plot", axis, axis}}}, size);
      const QPointF point = scene.panels()[0]->layer().toPixels(QPointF(10, 10));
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
