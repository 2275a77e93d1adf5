#include "ui/charts/treemap.h"

#include <QFontMetricsF>
#include <cmath>
#include <span>

namespace packscope {
namespace {

// Rows go along the shorter side of what is left, and grow for as long as that makes them squarer.
std::vector<QRectF> squarify(std::span<const double> areas, QRectF room) {
  std::vector<QRectF> places;
  while (!areas.empty() && std::min(room.width(), room.height()) > 1e-6) {
    const bool isColumn = room.width() >= room.height();
    const double side = isColumn ? room.height() : room.width();
    double area = 0;
    size_t count = 0;
    for (double worst = HUGE_VAL; count < areas.size(); area += areas[count++]) {
      const double squared = std::pow((area + areas[count]) / side, 2);
      const double shape = std::max(areas[0] / squared, squared / areas[count]);
      if (count > 0 && shape > worst) break;
      worst = shape;
    }
    const double thickness = area / side;
    double along = 0;
    for (const double own : areas.first(count)) {
      const QRectF inColumn(0, along, thickness, own / thickness);
      places.push_back(
          (isColumn ? inColumn : QRectF(along, 0, inColumn.height(), thickness)).translated(room.topLeft()));
      along += inColumn.height();
    }
    room.adjust(isColumn ? thickness : 0, isColumn ? 0 : thickness, 0, 0);
    areas = areas.subspan(count);
  }
  return places;
}

// Those of each tile, and last the outermost.
std::vector<std::vector<qsizetype>> partsOfEach(const QList<PlotTile>& tiles) {
  std::vector<std::vector<qsizetype>> parts(tiles.size() + 1);
  std::vector<qsizetype> path{tiles.size()};
  for (qsizetype i = 0; i < tiles.size(); ++i) {
    path.resize(tiles[i].depth + 1);
    parts[path.back()].push_back(i);
    path.push_back(i);
  }
  return parts;
}

}  // namespace

QList<PlotBox> layOutTreemap(const PlotGeometry::Content& content) {
  constexpr double leastMeanArea = 70;
  const double heading = QFontMetricsF(content.medium.font(11)).height() + 3;
  const QList<PlotTile>& tiles = content.plot.tiles;
  const std::vector<std::vector<qsizetype>> parts = partsOfEach(tiles);
  const QSizeF size = content.area.size();
  QList<PlotBox> placed;
  std::vector<std::pair<qsizetype, QRectF>> open{{tiles.size(), {QPointF(), size}}};
  for (size_t next = 0; next < open.size(); ++next) {
    const auto [group, room] = open[next];
    std::vector<double> areas;
    double all = 0;
    for (const qsizetype part : parts[group]) all += areas.emplace_back(tiles[part].size);
    for (double& area : areas) area *= room.width() * room.height() / all;
    auto part = parts[group].begin();
    for (const QRectF& place : squarify(areas, room)) {
      const qsizetype index = *part++;
      const PlotTile& from = tiles[index];
      placed << PlotBox{.name = from.name,
                        .x = {place.left() / size.width(), place.right() / size.width()},
                        .y = {1 - place.bottom() / size.height(), 1 - place.top() / size.height()},
                        .fill = from.fill,
                        .text = from.text,
                        .id = from.id,
                        .shortText = from.note,
                        .isOutlined = from.isOutlined};
      PlotBox& tile = placed.back();
      if (parts[index].empty() || std::min(place.width(), place.height()) < 8 ||
          place.width() * place.height() < static_cast<double>(parts[index].size()) * leastMeanArea)
        continue;
      const bool hasHeading = place.width() >= 44 && place.height() >= 3 * heading;
      const bool isOdd = tiles[index].depth % 2 == 1;
      tile.fill = content.theme.tinted(content.theme.muted, !hasHeading ? 0 : isOdd ? 0.1 : 0.22);
      tile.shortText.clear();
      if (!hasHeading) tile.text.clear();
      open.emplace_back(index,
                        hasHeading ? place.adjusted(2, heading, -2, -2) : place.adjusted(0, 0, -1, -1));
    }
  }
  return placed;
}

QString textOfTile(const PlotBox& tile, QSizeF room, const QFontMetricsF& metrics) {
  constexpr qsizetype fewestToTell = 6;
  const int lines = tile.shortText.isEmpty() ? 1 : std::min(qFloor(room.height() / metrics.height()), 4);
  if (room.height() < metrics.height() || room.width() < metrics.averageCharWidth()) return {};
  QStringList shown;
  QString rest = tile.text;
  while (shown.size() + 1 < lines && room.width() > 8 * metrics.averageCharWidth() &&
         metrics.horizontalAdvance(rest) > room.width()) {
    qsizetype length = metrics.elidedText(rest, Qt::ElideRight, room.width()).size() - 1;
    for (qsizetype end = length; end > length / 2; --end) {
      if (!rest[end - 1].isLetterOrNumber()) {
        length = end;
        break;
      }
    }
    shown << rest.first(length);
    rest = rest.sliced(length);
  }
  shown << metrics.elidedText(rest, Qt::ElideMiddle, room.width());
  if (shown.back() != rest && shown[0].size() < fewestToTell) return {};
  if (shown.size() < lines && metrics.horizontalAdvance(tile.shortText) <= room.width())
    shown << tile.shortText;
  return shown.join('\n');
}

}  // namespace packscope
