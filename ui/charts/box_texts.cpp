#include "ui/charts/box_texts.h"

#include <QFontMetricsF>
#include <algorithm>

#include "ui/charts/treemap.h"

namespace packscope {
namespace {

constexpr double leaderHeight = 5;

// Each name starts centred over its band. Empty if they do not all find a place near it.
QList<BoxText> inARow(QList<BoxText> names, const QRectF& area) {
  constexpr double gap = 3;
  constexpr double furthest = 16;
  std::ranges::sort(names, {}, [](const BoxText& name) { return name.leader.x2(); });
  QList<double> shifts;  // From where each would lie if all were packed to the left.
  double packed = area.left() + gap;
  for (BoxText& name : names) {
    shifts << name.place.left() - packed;
    name.place.moveLeft(packed);
    packed += name.place.width() + gap;
  }
  if (packed > area.right()) return {};
  shifts = spreadOut(shifts, 0);
  for (qsizetype i = 0; i < names.size(); ++i) {
    QRectF& place = names[i].place;
    QLineF& leader = names[i].leader;
    place.translate(std::clamp(shifts[i], 0.0, area.right() - packed), 0);
    leader.setP1({std::clamp(leader.x2(), place.left() + 2, place.right() - 2), place.bottom()});
    if (std::abs(leader.dx()) > furthest) return {};
  }
  return names;
}

QList<BoxText> placeAbove(QList<BoxText> wanted, const PlotGeometry& geometry) {
  const Plot& plot = geometry.content().plot;
  std::ranges::stable_sort(wanted, {}, [&](const BoxText& name) {
    const bool hasCurve = std::ranges::any_of(geometry.labels(), [&](const PlotLabel& label) {
      return label.owner.kind == LabelOwner::Line && label.text == name.text;
    });
    return std::pair(hasCurve, -geometry.toPixels(plot.boxes[name.box]).width());
  });
  QList<BoxText> taken;
  for (const BoxText& name : std::as_const(wanted)) {
    taken << name;
    if (inARow(taken, geometry.content().area).isEmpty()) taken.removeLast();
  }
  return inARow(taken, geometry.content().area);
}

}  // namespace

QFont boxFont(const Medium& medium) { return medium.font(11, QFont::DemiBold); }

QList<BoxText> placeBoxTexts(const PlotGeometry& geometry) {
  const PlotGeometry::Content& content = geometry.content();
  const QFontMetricsF metrics(boxFont(content.medium));
  QList<BoxText> inside;
  QList<BoxText> above;
  for (qsizetype i = 0; i < content.plot.boxes.size(); ++i) {
    const PlotBox& box = content.plot.boxes[i];
    if (box.text.isEmpty()) continue;
    const QRectF pixels = geometry.toPixels(box);
    if (content.plot.isTreemap()) {
      const QRectF room = pixels.adjusted(4, 1, -3, -1);
      if (const QString text = textOfTile(box, room.size(), metrics); !text.isEmpty())
        inside << BoxText{i, text, room};
      continue;
    }
    const QSizeF needed = metrics.size(0, box.text);
    if (pixels.isEmpty() || needed.height() > pixels.height() + 2) continue;
    const QString text = needed.width() + 5 <= pixels.width()
                             ? box.text
                             : metrics.elidedText(box.shortText, Qt::ElideMiddle, pixels.width() - 3);
    constexpr qsizetype fewestToTell = 7;
    if (text == box.text || text == box.shortText || (!box.isBand && text.size() >= fewestToTell)) {
      inside << BoxText{i, text, pixels};
    } else if (box.isBand) {
      QRectF place(0, 0, metrics.horizontalAdvance(box.shortText) + 6, metrics.height());
      const QPointF top(pixels.center().x(), pixels.top());
      place.moveCenter(top);
      place.moveTop(std::max(top.y() - leaderHeight - place.height(), content.area.top()));
      if (place.bottom() < top.y()) above << BoxText{i, box.shortText, place, {top, top + QPointF(0, 2)}};
    }
  }
  return inside + placeAbove(above, geometry);
}

}  // namespace packscope
