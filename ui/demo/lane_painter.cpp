#include "ui/demo/lane_painter.h"

#include "ui/demo/stage_painter.h"
#include "ui/support/text.h"

namespace packscope::stage {
namespace {

constexpr double labelsTop = 276;  // On the way.

QRectF bandOf(const QRectF& box, double from, double to) {
  return {box.left(), box.top() + box.height() * from, box.width(), box.height() * (to - from)};
}

void paintBand(QPainter& painter, const QRectF& box, const QImage& picture, double from, double to) {
  if (to > from) painter.drawImage(bandOf(box, from, to), picture, bandOf(picture.rect(), from, to));
}

// Two arrowheads that point at each other, or apart.
void paintJaws(QPainter& painter, QPointF centre, bool closing, const QColor& color) {
  painter.setPen(QPen(color, 6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  for (const double side : {-1, 1}) {
    const double tip = side * (closing ? 14 : 36);
    const double back = side * (closing ? 30 : 20);
    painter.drawPolyline(QPolygonF{{back, -15}, {tip, 0}, {back, 15}}.translated(centre));
  }
}

}  // namespace

LanePainter::LanePainter(const Race& race, size_t lane, const QRectF& card, double pixelsPerUnit)
    : race_(race),
      lane_(lane),
      way_(race),
      card_(card),
      heading_(Way::client.left(), card.top() + 4, Way::gpu.right() - Way::client.left(),
               card.height() * 0.2),
      body_(QPointF(card.left(), heading_.bottom() + 6), card.bottomRight() - QPointF(0, 8)) {
  const QSize pixels = (pictureBox(false).size() * pixelsPerUnit).toSize().expandedTo({1, 1});
  for (size_t i = 0; i < pictures_.size(); ++i) {
    const QImage& picture = race.work.pictures.at(i);
    if (!picture.isNull())
      pictures_[i] = picture.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  }
}

QRectF LanePainter::onStage(const QRectF& onWay) const {
  const double flattened = body_.height() / Way::height;
  return {onWay.left(), body_.top() + onWay.top() * flattened, onWay.width(), onWay.height() * flattened};
}

QRectF LanePainter::pictureBox(bool atGpu) const {
  const QRectF room = onStage(atGpu ? Way::gpu : Way::client).adjusted(6, 6, -6, -12);
  const QImage& picture = race_.work.pictures.at(race_.work.pictures[0].isNull() ? 1 : 0);
  QRectF box({}, QSizeF(picture.size()).scaled(room.size(), Qt::KeepAspectRatio));
  box.moveCenter(room.center());
  atGpu ? box.moveLeft(room.left()) : box.moveRight(room.right());
  return box;
}

QRectF LanePainter::bar() const { return {way_.wire().left() - 120, heading_.center().y() - 19, 940, 38}; }

// A laptop, and a card with its contacts. Each shows faintly what it lacks.
void LanePainter::paintEnds(QPainter& painter) const {
  for (const bool atGpu : {false, true}) {
    const QRectF box = pictureBox(atGpu);
    const QRectF foot(box.left() - 14, box.bottom() + 6, box.width() + 28, 9);
    paintPanel(painter, box.adjusted(-6, -6, 6, 6), 8, atGpu ? theme.tinted(theme.good, 0.55) : theme.faint);
    if (!atGpu) paintPanel(painter, foot, 4, theme.muted);
    for (double left = box.left() + 24; atGpu && left < box.right() - 30; left += 16)
      painter.fillRect(QRectF(left, foot.top(), 10, foot.height()), theme.tinted(theme.good, 0.55));
    painter.fillRect(box, theme.window);
    painter.setOpacity(atGpu ? 0.08 : 0.33);
    painter.drawImage(box, pictures_[0]);
    painter.setOpacity(1);
    constexpr double width = 220;  // A narrow picture's label keeps clear of the codec's.
    const double left = std::clamp(box.center().x() - width / 2, atGpu ? Way::gpu.left() : 0,
                                   (atGpu ? Way::gpu : Way::client).right() - width);
    paintText(painter, onStage({left, labelsTop, width, Way::height - labelsTop}),
              atGpu ? "Remote GPU" : "Client", 32, theme.text, Qt::AlignHCenter, QFont::DemiBold);
  }
}

void LanePainter::paintStations(QPainter& painter) const {
  const QRectF wire = onStage(way_.wire());
  const bool isTwoWay = race_.journeys[lane_].isTwoWay();
  const auto label = [&](const QRectF& over, const QString& text, int pixels, const QColor& color) {
    paintText(painter, onStage({over.left() - 30, labelsTop, over.width() + 60, Way::height - labelsTop}),
              text, pixels, color, Qt::AlignHCenter, QFont::DemiBold);
  };
  // The middle of each direction's track.
  const double aside = isTwoWay ? wire.height() * 0.235 : 0;
  painter.setPen(QPen(theme.border, 5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  for (const double forward : {1, -1}) {
    if (forward < 0 && !isTwoWay) break;
    const double y = wire.center().y() - forward * aside;
    painter.drawLine(QPointF(Way::client.right() + 3, y), QPointF(Way::gpu.left() - 3, y));
    for (const double x : {wire.left() - 64, wire.right() + 64})
      painter.drawPolyline(
          QPolygonF{{x - 8 * forward, y - 15}, {x + 8 * forward, y}, {x - 8 * forward, y + 15}});
  }
  painter.fillRect(wire, theme.window);
  painter.setPen(QPen(theme.faint, 5, Qt::SolidLine, Qt::RoundCap));
  painter.drawLine(wire.topLeft(), wire.topRight());
  painter.drawLine(wire.bottomLeft(), wire.bottomRight());
  label(wire, qt(race_.study.route.link.title), 32, theme.text);
  if (lane_ == 0) return;

  for (const bool atGpu : {false, true}) {
    const QRectF box = onStage(way_.codec(atGpu));
    paintPanel(painter, box, 14, theme.tinted(theme.accent, 0.2), theme.tinted(theme.accent, 0.7));
    paintJaws(painter, box.center() - QPointF(0, aside), !atGpu, theme.accent);
    if (isTwoWay) paintJaws(painter, box.center() + QPointF(0, aside), atGpu, theme.accent);
    label(box, atGpu ? "decompress" : "compress", 26, theme.accent);
  }
}

// Beside the queue that it causes.
void LanePainter::paintBottleneck(QPainter& painter) const {
  const QColor color = theme.series(2);
  const QRectF wire = onStage(way_.wire());
  const std::string_view bottleneck = race_.laneAt(lane_).bottleneck;
  QRectF sign(wire.left() - 60, wire.top() - 48, wire.width() + 120, 42);
  Qt::Alignment alignment = Qt::AlignHCenter;
  QString text = "Bottleneck: the " + qt(bottleneck);
  painter.setPen(QPen(color, 5, Qt::SolidLine, Qt::RoundCap));
  if (bottleneck == "codec") {
    const std::map<Stage, double>& busy = race_.journeys[lane_].busySeconds;
    const bool atGpu = busy.at(Stage::Decompress) > busy.at(Stage::Compress);
    const QRectF box = onStage(way_.codec(atGpu));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box, 14, 14);
    atGpu ? sign.moveRight(box.left() - 12) : sign.moveLeft(box.right() + 12);
    alignment = atGpu ? Qt::AlignRight : Qt::AlignLeft;
  } else if (bottleneck == "link" || bottleneck == "latency") {
    painter.drawLine(wire.topLeft(), wire.topRight());
    painter.drawLine(wire.bottomLeft(), wire.bottomRight());
    if (bottleneck == "latency") text = "Bottleneck: round trips";
  } else {
    const bool atGpu = bottleneck != "application";
    atGpu ? sign.moveRight(way_.codec(true).left() - 12) : sign.moveLeft(Way::client.right() + 20);
    text = atGpu ? "Bottleneck: GPU " + qt(bottleneck) + " →" : "← " + text;
    alignment = atGpu ? Qt::AlignRight : Qt::AlignLeft;
  }
  paintText(painter, sign, text, 32, color, alignment, QFont::DemiBold);
}

void LanePainter::paintBackdrop(QPainter& painter) const {
  paintPanel(painter, card_, 20, theme.surface);
  const QString name = lane_ == 0 ? "Raw" : "Compressed";
  constexpr int namePixels = 58;
  paintText(painter, heading_, name, namePixels, laneColor(lane_), Qt::AlignLeft, QFont::Bold);
  if (lane_ == 1) {
    QRectF rest = heading_.translated(0, 10);
    rest.setLeft(rest.left() + QFontMetricsF(uiFont(namePixels, QFont::Bold)).horizontalAdvance(name) + 14);
    rest.setRight(bar().left() - 12);
    paintText(painter, rest, qt(race_.laneAt(1).label()), 26, theme.muted);
  }
  paintPanel(painter, bar(), 8, theme.window);
  paintEnds(painter);
  paintStations(painter);
  paintBottleneck(painter);
}

// It shows the part of the picture that it carries, pressed to its width.
void LanePainter::paintTile(QPainter& painter, const Way::Tile& tile) const {
  const Parcel& parcel = *tile.parcel;
  const QImage& picture = pictures_.at(parcel.returning);
  const double all = race_.journeys[lane_].bytes.at(parcel.returning);
  const double middle = (parcel.bytesBefore + parcel.bytes / 2) / all * picture.height();
  QRectF detail(0, 0, picture.width() * 0.4, picture.height() * 0.3);
  // A dataset's picture may have a gap down its middle.
  detail.moveCenter({picture.width() * (race_.work.job ? 0.5 : 0.25),
                     std::clamp(middle, detail.height() / 2, picture.height() - detail.height() / 2)});
  constexpr double rim = 6;
  const QRectF box = onStage(tile.box);
  paintPanel(painter, box, rim, laneColor(lane_), theme.window);
  if (box.width() > 3 * rim) painter.drawImage(box.adjusted(rim, rim, -rim, -rim), picture, detail);
}

// The bar grows with what has arrived. The loser's turns faint from where it was when the winner finished.
void LanePainter::paintProgress(QPainter& painter, double done, double seconds) const {
  const auto fill = [&](double share, const QColor& color) {
    if (share > 0)
      paintPanel(painter, {bar().topLeft(), QSizeF(bar().width() * share, bar().height())}, 8, color);
  };
  const std::optional<size_t> winner = race_.winner();
  const bool hasLost = winner && winner != lane_ && seconds > way_.finishOf(*winner);
  fill(done, hasLost ? theme.tinted(laneColor(lane_), 0.3) : laneColor(lane_));
  if (hasLost) fill(way_.progressAt(lane_, way_.finishOf(*winner)).done, laneColor(lane_));

  const QRectF figure(QPointF(bar().right() + 16, heading_.top()), heading_.bottomRight());
  if (done < 1)
    return paintText(painter, figure, QString("%1%").arg(qFloor(done * 100)), 58, theme.muted, Qt::AlignRight,
                     QFont::Bold);
  paintText(painter, figure, qt(formatDuration(race_.journeys[lane_].seconds)), 58, theme.text,
            Qt::AlignRight, QFont::Bold);
  paintText(painter, onStage(way_.wire()).adjusted(12, 0, -12, 0),
            qt(formatBytes(race_.laneAt(lane_).wireBytes)) + " sent", 56, laneColor(lane_), Qt::AlignHCenter,
            QFont::Bold);
  if (winner != lane_) return;
  paintText(painter, bar().adjusted(0, 0, -16, 0), "First", 30, theme.window, Qt::AlignRight, QFont::Bold);
  painter.setPen(QPen(laneColor(lane_), 6));
  painter.setBrush(Qt::NoBrush);
  painter.drawRoundedRect(card_.adjusted(3, 3, -3, -3), 18, 18);
}

void LanePainter::paint(QPainter& painter, double seconds) const {
  const Way::Progress progress = way_.progressAt(lane_, seconds);
  paintBand(painter, pictureBox(false), pictures_[0], progress.sent, 1);
  paintBand(painter, pictureBox(false), pictures_[1], 0, progress.returned);
  paintBand(painter, pictureBox(true), pictures_[0], 0, progress.arrived);
  const std::vector<Way::Tile> tiles = way_.tilesAt(lane_, seconds);
  painter.setClipRect(
      QRectF(QPointF(Way::client.right(), card_.top()), QPointF(Way::gpu.left(), card_.bottom())));
  // The first of a queue lies on top.
  std::for_each(tiles.rbegin(), tiles.rend(), [&](const Way::Tile& tile) { paintTile(painter, tile); });
  painter.setClipping(false);
  paintProgress(painter, progress.done, seconds);
}

}  // namespace packscope::stage
