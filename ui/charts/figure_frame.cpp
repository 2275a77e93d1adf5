#include "ui/charts/figure_frame.h"

#include <QPainter>
#include <QRegularExpression>

#include "ui/charts/shades.h"

namespace packscope {
namespace {

constexpr double symbolWidth = 20;
constexpr double rowHeight = 17;

// A title does not break between a number and its unit.
QString unbroken(FigurePart::Kind kind, QString text) {
  static const QRegularExpression beforeUnit(R"((?<=\d) (?=(GbE|[kKMGT]i?[Bb]|[nµm]?s)\b))");
  return kind == FigurePart::Title ? text.replace(beforeUnit, QChar(QChar::Nbsp)) : text;
}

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
  const auto addText = [&](FigurePart::Kind kind, const QString& text, const QFont& font) {
    if (text.isEmpty()) return;
    const bool atTop = kind != FigurePart::Caption;
    const double height =
        QFontMetricsF(font).boundingRect(room, Qt::TextWordWrap, unbroken(kind, text)).height() + 5;
    const QRectF box(room.left(), atTop ? room.top() : room.bottom() - height + 5, room.width(), height);
    texts_ << Text{{kind, box, text}, font, kind == FigurePart::Title ? theme_.text : theme_.muted};
    room.adjust(0, atTop ? height : 0, 0, atTop ? 0 : -height);
  };
  if (forExport) {
    addText(FigurePart::Title, figure.title, medium.font(size.width() < 600 ? 14 : 18, QFont::DemiBold));
    addText(FigurePart::Caption, figure.caption, medium.font(10));
  }
  addText(FigurePart::Notice, figure.notice, medium.font(12, QFont::Medium));

  QList<LegendEntry> entries = figure.fullLegend();
  if (forExport) entries.removeIf([](const LegendEntry& entry) { return entry.hidden; });
  // A treemap has a colour bar of its own, so the legend stands over the plot beside it.
  const bool startsWithTreemap = figure.plots.size() > 1 && figure.plots[0].isTreemap();
  room.setTop(room.top() +
              layOutLegend(entries, room.adjusted(startsWithTreemap ? room.width() * 0.55 : 0, 0, 0, 0)));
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

QList<FigurePart> FigureFrame::parts() const {
  QList<FigurePart> parts(texts_.begin(), texts_.end());
  for (const PlacedEntry& placed : legend_)
    parts << FigurePart{FigurePart::Legend, placed.box, placed.entry.name};
  return parts;
}

const LegendEntry* FigureFrame::legendEntryAt(QPointF pixel) const {
  for (const PlacedEntry& placed : legend_) {
    if (placed.box.contains(pixel)) return &placed.entry;
  }
  return nullptr;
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
    painter->drawText(text.box, Qt::TextWordWrap | Qt::TextDontClip, unbroken(text.kind, text.text));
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
