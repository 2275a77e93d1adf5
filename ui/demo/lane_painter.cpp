// The three lanes of the stage.
#include "ui/demo/stage_painter.h"
#include "ui/support/text.h"

namespace packscope::stage {
namespace {

// Parts of the first lane. The other cards lie to its right, and the other bars below.
constexpr double cardStep = 606;
constexpr QRectF card(60, 188, 588, 466);
constexpr QRectF heading(78, 192, 552, 62);
constexpr QRectF frame(72, 256, 564, 386);
constexpr double barStep = 44;
constexpr QRectF bar(200, 666, 1300, 36);

QRectF pictureBox(const Race& race) {
  QRectF box({}, pictureSize(race));
  box.moveCenter(frame.center());
  return box;
}

void paintResult(QPainter& painter, const QRectF& box, double share, const QImage& filtered,
                 const QColor& color) {
  const QRectF done(box.topLeft(), QSizeF(box.width(), box.height() * share));
  if (share > 0) painter.drawImage(done, filtered, QRectF(0, 0, filtered.width(), filtered.height() * share));
  if (share < 1) painter.fillRect(QRectF(done.bottomLeft(), QSizeF(box.width(), 6)), color);
}

// A dataset has no picture, so tiles stand for its bytes.
void paintTiles(QPainter& painter, double share, const QColor& color) {
  constexpr int columns = 18;
  constexpr int rows = 12;
  const QSizeF tile((frame.width() + 3) / columns, (frame.height() + 3) / rows);
  for (int i = 0; i + 1 <= share * columns * rows + 1e-6; ++i) {
    const int row = i / columns;
    const QRectF box(frame.topLeft() + QPointF(i % columns * tile.width(), row * tile.height()),
                     tile - QSizeF(3, 3));
    painter.fillRect(box, color);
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

}  // namespace

QSizeF pictureSize(const Race& race) {
  return QSizeF(race.work.original.size()).scaled(frame.size(), Qt::KeepAspectRatio);
}

void paintLaneBackdrops(QPainter& painter, const Race& race) {
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  const QImage original = race.work.original.isNull()
                              ? QImage()
                              : race.work.original.scaled(pictureSize(race).toSize().expandedTo({1, 1}),
                                                          Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  for (size_t lane = 0; lane < 3; ++lane) {
    const Race::Track& track = race.tracks.at(lane);
    const QRectF row = bar.translated(0, barStep * static_cast<double>(lane));
    paintText(painter, {60, row.top(), 130, row.height()}, std::array{"Local", "Raw", "Codec"}.at(lane), 32,
              laneColor(lane), Qt::AlignLeft, QFont::DemiBold);
    paintText(painter, {1700, row.top(), 160, row.height()},
              lane == 0 ? "no link" : qt(formatBytes(track.wireBytes)) + " sent", 24, theme.muted,
              Qt::AlignRight);
    painter.save();
    painter.translate(cardStep * static_cast<double>(lane), 0);
    paintPanel(painter, card, 18, theme.surface);
    paintText(painter, heading, track.title, 46, laneColor(lane), Qt::AlignHCenter, QFont::Bold);
    if (race.work.job) {
      painter.drawImage(pictureBox(race), original);
      painter.fillRect(pictureBox(race), QColor(0, 0, 0, 200));
    } else {
      paintTiles(painter, 1, theme.grid);
    }
    painter.restore();
  }
}

void paintLanes(QPainter& painter, const Race& race, double time, const QImage& filtered) {
  for (size_t lane = 0; lane < 3; ++lane) {
    const Race::Track& track = race.tracks.at(lane);
    const bool finished = time >= track.seconds;
    const double shown = std::min(time, track.seconds);
    QRectF run = bar.translated(0, barStep * static_cast<double>(lane));
    run.setWidth(std::max(bar.width() * shown / race.seconds(), 4.0));
    painter.fillRect(run, laneColor(lane));
    paintText(painter, {run.right() + 12, run.top(), 180, run.height()}, clockText(shown, race.seconds()), 36,
              finished ? theme.text : theme.muted, Qt::AlignLeft, QFont::Bold);
    painter.save();
    painter.translate(cardStep * static_cast<double>(lane), 0);
    if (race.work.job) {
      paintResult(painter, pictureBox(race), track.shareDoneAt(time), filtered, laneColor(lane));
    } else {
      paintTiles(painter, track.shareDoneAt(time), laneColor(lane));
    }
    if (finished && !race.isTie() && lane == (race.codecWins() ? 2 : 1)) {
      painter.setPen(QPen(laneColor(lane), 6));
      painter.setBrush(Qt::NoBrush);
      painter.drawRoundedRect(card.adjusted(3, 3, -3, -3), 16, 16);
    }
    painter.restore();
  }
}

}  // namespace packscope::stage
