#pragma once

#include <QPainter>

#include "ui/demo/race.h"
#include "ui/style/theme.h"

// Draws the demo on a stage of 1920×1080 units, which the caller scales.
namespace packscope::stage {

inline const Theme& theme = Theme::dark();

constexpr QSizeF size(1920, 1080);
constexpr QRectF lanesArea(60, 188, 1800, 604);
constexpr QRectF linkDial(200, 808, 1660, 82);
constexpr QRectF threadsDial(200, 898, 1660, 70);
constexpr QRectF workChooser(60, 982, 560, 48);
constexpr QRectF codecChooser(640, 982, 440, 48);
constexpr QRectF technicalButton(1100, 982, 180, 48);

struct Captions {
  QString title;
  QImage logo;
  QString lead;  // Over the headline: what this scene is about.
  QString codec{};
  QString mode{};  // Without it, as in a video, there are no choosers or keys.
};

QColor laneColor(size_t lane);
QRectF dialSegment(const QRectF& dial, size_t stop, size_t stops);
// What stays still during a race.
void paintTitle(QPainter& painter, const Captions& captions);
void paintBackdrop(QPainter& painter, const Race& race, const Captions& captions);
void paintLaneBackdrops(QPainter& painter, const Race& race);
// What moves, at a simulated `time`. It stays inside lanesArea.
void paintLanes(QPainter& painter, const Race& race, double time, const QImage& filtered);
QSizeF pictureSize(const Race& race);
void paintTechnicalPanel(QPainter& painter, const Race& race);

// Shrinks the text if that is what it takes to fit.
void paintText(QPainter& painter, const QRectF& box, const QString& text, int pixels, const QColor& color,
               Qt::Alignment alignment = Qt::AlignLeft, QFont::Weight weight = QFont::Normal);
void paintPanel(QPainter& painter, const QRectF& box, double radius, const QColor& fill,
                const QColor& outline = Qt::transparent);

}  // namespace packscope::stage
