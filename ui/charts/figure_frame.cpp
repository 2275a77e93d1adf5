#include "ui/charts/figure_frame.h"

#include <QPainter>

#include "ui/charts/shades.h"

namespace packscope {
namespace {

constexpr double symbolWidth = 20;
constexpr double rowHeight = 17;

}  // namespace

QRectF FigureFrame::layOut(const Figure& figure, QSizeF size, const Medium& medium) {
  const bool forExport = medium.isExport;
  legendFont_ = medium.font(12);
  prepareGeometryChange();
  size_ = size;
  theme_ = figure.theme;
  texts_.clear();
  const double margin = forExport ? std::clamp(size.width() / 30 - 14, 1.0, 20.0) : 6;
  QRectF room = boundingRect().adjusted(margin, margin, -margin, forExport ? -margin : 0);
  const auto addText = [&](const QString& text, const QFont& font, const QColor& color, bool atTop) {
    if (text.isEmpty()) return;
    const double height = QFontMetricsF(font).boundingRect(room, Qt::TextWordWrap, text).height() + 5;
    texts_ << Text{text,
                   font,
                   color,
                   {room.left(), atTop ? room.top() : room.bottom() - height + 5, room.width(), height}};
    room.adjust(0, atTop ? height : 0, 0, atTop ? 0 : -height);
  };
  if (forExport) {
    addText(figure.title, medium.font(size.width() < 600 ? 14 : 18, QFont::DemiBold), theme_.text, true);
    addText(figure.caption, medium.font(10), theme_.muted, false);
  }
  addText(figure.notice, medium.font(12, QFont::Medium), theme_.muted, true);

  QList<LegendEntry> entries = figure.fullLegend();
  if (forExport) entries.removeIf([](const LegendEntry& entry) { return entry.hidden; });
  room.setTop(room.top() + layOutLegend(entries, room));
  update();
  return room;
}

double FigureFrame::layOutLegend(const QList<LegendEntry>& entries, const QRectF& room) {
  legend_.clear();
  const QFontMetricsF metrics(legendFont_);
  QPointF next = room.topLeft();
  for (const LegendEntry& entry : entries) {
    const double width = symbolWidth + metrics.horizontalAdvance(entry.name) + (entries.size() > 20 ? 6 : 12);
    if (next.x() + width > room.right() && next.x() > room.left()) next = {room.left(), next.y() + rowHeight};
    legend_ << PlacedEntry{entry, {next, QSizeF(width, rowHeight)}};
    next.rx() += width;
  }
  return entries.isEmpty() ? 0 : next.y() + rowHeight - room.top();
}

QString FigureFrame::legendEntryAt(QPointF pixel) const {
  for (const PlacedEntry& placed : legend_) {
    if (placed.entry.canHide && placed.box.contains(pixel)) return placed.entry.name;
  }
  return {};
}

QRectF FigureFrame::legendBox(const QString& name) const {
  for (const PlacedEntry& placed : legend_) {
    if (placed.entry.name == name) return placed.box;
  }
  return {};
}

void FigureFrame::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
  painter->setRenderHint(QPainter::Antialiasing);
  for (const Text& text : std::as_const(texts_)) {
    painter->setFont(text.font);
    painter->setPen(text.color);
    painter->drawText(text.box, Qt::TextWordWrap | Qt::TextDontClip, text.text);
  }
  for (const PlacedEntry& placed : std::as_const(legend_)) paintEntry(*painter, placed);
}

void FigureFrame::paintEntry(QPainter& painter, const PlacedEntry& placed) const {
  const LegendEntry& entry = placed.entry;
  Marker marker = entry.marker;
  if (entry.hidden) marker.color = theme_.tinted(marker.color, 0.3);
  const QPointF centre(placed.box.left() + 9, placed.box.center().y());
  if (entry.kind == LegendEntry::Kind::Marker) {
    paintMarker(painter, centre, marker.isLossy() ? 4.4 : 5.2, marker, theme_.surface);
  } else if (entry.kind == LegendEntry::Kind::Box) {
    painter.fillRect(QRectF(centre - QPointF(5.5, 5.5), QSizeF(11, 11)), marker.color);
  } else if (entry.kind == LegendEntry::Kind::Hatch) {
    paintHatch(painter, QRectF(centre - QPointF(5.5, 5.5), QSizeF(11, 11)), theme_);
  } else if (entry.kind == LegendEntry::Kind::Whisker) {
    painter.setPen(QPen(marker.color, 1.2));
    painter.drawLine(centre - QPointF(7, 0), centre + QPointF(7, 0));
    for (const double end : {-7, 7})
      painter.drawLine(centre + QPointF(end, -3.5), centre + QPointF(end, 3.5));
  } else {
    painter.setPen(QPen(marker.color, entry.style == Qt::SolidLine ? 2 : 1.4, entry.style, Qt::FlatCap));
    painter.drawLine(centre - QPointF(7, 0), centre + QPointF(7, 0));
  }
  QFont font = legendFont_;
  font.setStrikeOut(entry.hidden);
  painter.setFont(font);
  painter.setPen(entry.hidden ? theme_.faint : entry.canHide ? theme_.text : theme_.muted);
  painter.drawText(QPointF(placed.box.left() + symbolWidth, centre.y() + 4.3), entry.name);
}

}  // namespace packscope
