#pragma once

#include <QPainter>

#include "ui/demo/race.h"
#include "ui/style/theme.h"

// Draws the demo on a stage of 1920×1080 units, which the caller scales.
namespace packscope::stage {

inline const Theme& theme = Theme::dark();

constexpr QSizeF size(1920, 1080);
constexpr QRectF linkDial(200, 822, 1660, 68);
constexpr QRectF threadsDial(200, 896, 1660, 58);
constexpr QRectF workChooser(200, 962, 560, 46);
constexpr QRectF codecChooser(772, 962, 440, 46);
constexpr QRectF technicalButton(1224, 962, 160, 46);

// The lanes make room for the controls.
constexpr QRectF lanesArea(bool hasControls) { return {60, 168, 1800, hasControls ? 642.0 : 838.0}; }

struct Captions {
  QString title;
  QImage logo;
  QString lead;  // Over the headline: what this scene is about.
  QString codec{};
  QString scene{};  // Which of how many.
  QString hint{};   // How to take part. A video has none.
};

QColor laneColor(size_t lane);
QRectF dialSegment(const QRectF& dial, size_t stop, size_t stops);
void paintTitle(QPainter& painter, const Captions& captions);
void paintHeadlineAndNotes(QPainter& painter, const Race& race, const Captions& captions);
void paintControls(QPainter& painter, const Race& race, const Captions& captions);
void paintTechnicalPanel(QPainter& painter, const Race& race, const QRectF& area);

// Shrinks the text if that is what it takes to fit.
void paintText(QPainter& painter, const QRectF& box, const QString& text, int pixels, const QColor& color,
               Qt::Alignment alignment = Qt::AlignLeft, QFont::Weight weight = QFont::Normal);
void paintPanel(QPainter& painter, const QRectF& box, double radius, const QColor& fill,
                const QColor& outline = Qt::transparent);

}  // namespace packscope::stage
