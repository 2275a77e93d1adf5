#pragma once

#include <QPainter>

#include "ui/demo/race.h"
#include "ui/style/theme.h"

// Draws the demo on a stage of 1920×1080 units, which the caller scales.
namespace packscope::stage {

inline const Theme& theme = Theme::dark();

constexpr QSizeF size(1920, 1080);
constexpr QRectF workChooser(60, 968, 560, 52);
constexpr QRectF codecChooser(640, 968, 440, 52);
constexpr QRectF technicalButton(1100, 968, 210, 52);

struct Captions {
  QString lead;  // Over the headline: what this scene is about.
  QString codec;
  QString mode;
};

QColor laneColor(size_t lane);
QPointF dialPosition(size_t stop);

// What stays still during a race.
void paintBackdrop(QPainter& painter, const Race& race, const Captions& captions);

// What moves, at a simulated `time`. It stays inside lanesArea.
constexpr QRectF lanesArea(60, 206, 1800, 594);
void paintLanes(QPainter& painter, const Race& race, double time, const QImage& original,
                const QImage& filtered);
void paintLaneBackdrops(QPainter& painter, const Race& race);
QSizeF pictureSize(const Race& race);

void paintTechnicalPanel(QPainter& painter, const Race& race);

// Shrinks the text if that is what it takes to fit.
void paintText(QPainter& painter, const QRectF& box, const QString& text, int pixels, const QColor& color,
               Qt::Alignment alignment = Qt::AlignLeft, QFont::Weight weight = QFont::Normal);
void paintPanel(QPainter& painter, const QRectF& box, double radius, const QColor& fill,
                const QColor& outline = Qt::transparent);

}  // namespace packscope::stage
