// The three lanes of the stage.
#include "ui/demo/stage_painter.h"
#include "ui/support/text.h"

namespace packscope::stage {
namespace {

// Parts of the first lane; the others lie below it.
constexpr double laneStep = 202;
constexpr QRectF card(60, 206, 1800, 190);
constexpr QRectF application(92, 286, 104, 92);
constexpr QRectF pipe(204, 286, 832, 92);
constexpr QRectF gpu(1044, 286, 104, 92);
constexpr QRectF frame(1180, 218, 250, 166);
constexpr QRectF clock(1446, 222, 386, 96);

QRectF pictureBox(const Race& race) {
  QRectF box({}, pictureSize(race));
  box.moveCenter(frame.center());
  return box;
}

void paintPackets(QPainter& painter, const Race& race, size_t lane, double time) {
  const std::vector<double>& sizes = race.study.raw().workload->chunkBytes;
  const double unitsPerByte = 140 / std::ranges::max(sizes);
  const QColor color = laneColor(lane);
  painter.save();
  painter.setClipRect(pipe, Qt::IntersectClip);
  int drawn = 0;
  for (const Race::Packet& packet : race.tracks.at(lane).packets) {
    if (time <= packet.departs || time >= packet.arrives) continue;
    if (++drawn > 200) break;
    const double length = std::max(packet.originalBytes * unitsPerByte, 14.0);
    const double along = (time - packet.departs) / (packet.arrives - packet.departs);
    const double left =
        std::lerp(pipe.left() - length / 2, pipe.right() - length / 2, packet.returning ? 1 - along : along);
    QRectF box(left, pipe.top() + (packet.returning ? 52 : 6), length, 34);
    if (packet.originalBytes == 0) {
      paintPanel(painter, box.adjusted(0, 10, 0, -10), 7, theme.text);
      continue;
    }
    paintPanel(painter, box, 6, theme.tinted(color, 0.12), theme.tinted(color, 0.6));
    const double saved = length * (1 - packet.wireBytes / packet.originalBytes);
    paintPanel(painter, packet.returning ? box.adjusted(0, 0, -saved, 0) : box.adjusted(saved, 0, 0, 0), 6,
               color);
  }
  painter.restore();
}

void paintPicture(QPainter& painter, const QRectF& box, double share, const QImage& original,
                  const QImage& filtered) {
  painter.drawImage(box, original);
  painter.drawImage(QRectF(box.topLeft(), QSizeF(box.width(), box.height() * share)), filtered,
                    QRectF(0, 0, filtered.width(), filtered.height() * share));
}

// A dataset has no picture, so tiles stand for its bytes.
void paintTiles(QPainter& painter, double share, const QColor& color) {
  constexpr int columns = 12;
  constexpr int rows = 8;
  const QSizeF tile(frame.width() / columns, frame.height() / rows);
  for (int i = 0; i < columns * rows; ++i) {
    const int row = i / columns;
    painter.fillRect(QRectF(frame.topLeft() + QPointF(i % columns * tile.width(), row * tile.height()),
                            tile - QSizeF(3, 3)),
                     i + 1 <= share * columns * rows + 1e-6 ? color : theme.grid);
  }
}

// In the unit of the longest time, so that the clocks can be compared at a glance.
QString clockText(double seconds, double longest) {
  const bool inSeconds = longest >= 1;
  const double scale = inSeconds ? 1 : 1e3;
  return QString::number(seconds * scale, 'f',
                         seconds * scale < 1    ? 3
                         : longest * scale < 30 ? 2
                                                : 1) +
         (inSeconds ? " s" : " ms");
}

QString overheadText(double seconds, double local) {
  const double factor = seconds / local;
  if (factor <= 1) return " ";
  return factor < 2 ? QString("+%1% against local").arg(qt(formatNumber((factor - 1) * 100, 2)))
                    : qt(formatNumber(factor, 2)) + "× the local time";
}

}  // namespace

QSizeF pictureSize(const Race& race) {
  return QSizeF(race.work.original.size()).scaled(frame.size(), Qt::KeepAspectRatio);
}

void paintLaneBackdrops(QPainter& painter, const Race& race) {
  painter.save();
  for (size_t lane = 0; lane < 3; ++lane, painter.translate(0, laneStep)) {
    const Race::Track& track = race.tracks.at(lane);
    paintPanel(painter, card, 18, theme.surface);
    paintText(painter, {92, 218, 560, 58}, track.title, 44, laneColor(lane), Qt::AlignLeft, QFont::Bold);
    const double saved = 1 - track.wireBytes / race.tracks[1].wireBytes;
    const QString bytes = qt(formatBytes(track.wireBytes)) + " on the wire" +
                          (lane == 2 ? QString(", %1% less").arg(qRound(saved * 100)) : "");
    paintText(painter, {660, 222, 488, 58}, lane == 0 ? "over PCIe alone" : bytes, 28, theme.muted,
              Qt::AlignRight);
    for (const auto& [box, name] : {std::pair{application, "App"}, {gpu, "GPU"}}) {
      paintPanel(painter, box, 12, theme.window, theme.border);
      paintText(painter, box, name, 30, theme.text, Qt::AlignHCenter, QFont::DemiBold);
    }
    for (const bool returning : {false, true}) {
      const QRectF way(pipe.left(), pipe.top() + (returning ? 48 : 2), pipe.width(), 42);
      paintPanel(painter, way, 8, theme.window);
      for (double x = way.left() + 30; x < way.right() - 30; x += 108) {
        paintText(painter, {x, way.top() - 2, 30, way.height()}, returning ? "‹" : "›", 30, theme.border,
                  Qt::AlignHCenter);
      }
    }
  }
  painter.restore();
}

void paintLanes(QPainter& painter, const Race& race, double time, const QImage& original,
                const QImage& filtered) {
  painter.save();
  for (size_t lane = 0; lane < 3; ++lane, painter.translate(0, laneStep)) {
    const Race::Track& track = race.tracks.at(lane);
    const bool finished = time >= track.seconds;
    paintPackets(painter, race, lane, time);
    if (race.work.job) {
      paintPicture(painter, pictureBox(race), track.shareDoneAt(time), original, filtered);
    } else {
      paintTiles(painter, track.shareDoneAt(time), laneColor(lane));
    }
    const double shown = std::min(time, track.seconds);
    paintText(painter, clock, clockText(shown, race.seconds()), 78, finished ? laneColor(lane) : theme.text,
              Qt::AlignRight, QFont::Bold);
    paintText(painter, {clock.left(), clock.bottom() + 6, clock.width(), 48},
              lane == 0 ? "the baseline" : overheadText(shown, race.tracks[0].seconds), 32,
              finished ? theme.text : theme.muted, Qt::AlignRight);
    if (finished && lane == (race.codecWins() ? 2 : 1))
      paintPanel(painter, card.adjusted(1, 1, -1, -1), 18, Qt::transparent, laneColor(lane));
  }
  painter.restore();
}

}  // namespace packscope::stage
