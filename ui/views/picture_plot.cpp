#include <cmath>

#include "core/words/cost_words.h"
#include "ui/support/text.h"
#include "ui/views/data_plots.h"
#include "ui/views/plane_plot.h"

namespace packscope {
namespace {

using DetailLines = QList<std::pair<QString, QString>>;

bool isDifference(const DataPicture& picture) { return picture.subject.keys.size() > 1; }

Plot costsOverPlot(const DataPicture& picture, const Theme& theme) {
  const std::vector<double> costs = picture.costs();
  std::vector<double> sorted = costs;
  std::ranges::sort(sorted);
  const size_t outermost = sorted.size() / 100;
  Interval range{std::floor(sorted[outermost]), std::ceil(sorted[sorted.size() - 1 - outermost])};
  if (const double furthest = std::max({-range.low, range.high, 1.0}); isDifference(picture))
    range = {-furthest, furthest};
  // A narrow scale would make a landscape of the noise in evenly costly data.
  if (const auto least = static_cast<double>(picture.unitBytes);
      range.high - range.low < least && !isDifference(picture)) {
    range.low = std::max(std::floor((range.low + range.high - least) / 2), 0.0);
    range.high = std::max(range.high, range.low + least);
  }
  Plot plot = planePlot(*picture.slice,
                        {costs, picture.over->width, range,
                         isDifference(picture) ? Shades::Kind::Diverging : Shades::Kind::Rising},
                        theme);
  plot.image->unit = qt(unitOf(picture));
  return plot;
}

void addBand(Plot& plot, const QString& name, Interval along, const Theme& theme) {
  const auto [low, high] = *plot.y.range;
  const bool isOdd = std::ranges::count(plot.boxes, true, &PlotBox::isBand) % 2 == 1;
  plot.boxes << PlotBox{.name = name,
                        .x = along,
                        .y = {std::lerp(low, high, 0.92), high},
                        .fill = theme.tinted(theme.muted, isOdd ? 0.14 : 0.28),
                        .text = name,
                        .shortText = name,
                        .isBand = true};
}

// What a bar's colour says.
LegendEntry kindOfPart(const DataPicture& picture, const std::vector<CallKind>& copies, size_t part,
                       double cost, const Theme& theme) {
  const std::vector<RowKey>& keys = picture.subject.keys;
  constexpr auto box = LegendEntry::Kind::Box;
  if (isDifference(picture))
    return {qt(keys[cost > 0].label() + " is smaller"), {theme.series(cost > 0 ? 5 : 8)}, box};
  if (copies.empty()) return {qt(keys[0].label()), {markerOf(*keys[0].spec.codec, theme).color}, box};
  const bool isUp = copies[picture.along->parts[part].source] == CallKind::HostToDevice;
  return {isUp ? "to the GPU" : "back from it", {theme.series(isUp ? 8 : 5)}, box};
}

Plot costsAlongPlot(const DataPicture& picture, const Theme& theme) {
  const Dataset& dataset = *picture.subject.dataset;
  const CostsAlong& along = *picture.along;
  const std::vector<double> costs = picture.costs();
  const auto rawBits = static_cast<double>(8 * picture.unitBytes);
  // The tiniest messages can grow to many times their size.
  const double lowest = std::clamp(std::ranges::min(costs), -rawBits, 0.0);
  const double highest = std::clamp(std::ranges::max(costs), rawBits / 100, rawBits * 1.1);
  const double room = (highest - lowest) * 0.14;
  QString unit = qt(unitOf(picture));
  unit[0] = unit[0].toUpper();
  Plot plot{
      .x = {.title = picture.items.size() > 1 ? "Position in the items, end to end" : "Position in the data",
            .range = Interval{0, static_cast<double>(along.bytes)},
            .format = [](double bytes) { return withoutTrailingZeros(qt(formatBytes(bytes))); },
            .unit = "bytes"},
      .y = {.title = unit, .range = Interval{lowest < 0 ? lowest - room / 3 : 0, highest + room}}};
  std::vector<CallKind> copies;
  for (const Call& call : dataset.calls) {
    if (call.bytes) copies.push_back(call.kind);
  }
  for (size_t i = 0; i < costs.size(); ++i) {
    const LegendEntry kind = kindOfPart(picture, copies, i, costs[i], theme);
    const auto start = static_cast<double>(along.parts[i].offset);
    plot.boxes << PlotBox{kind.name,
                          {start, start + static_cast<double>(along.parts[i].bytes)},
                          {std::min(costs[i], 0.0), std::max(costs[i], 0.0)},
                          kind.marker.color};
    if ((isDifference(picture) || dataset.isTrace()) &&
        std::ranges::count(plot.legend, kind.name, &LegendEntry::name) == 0)
      plot.legend << kind;
  }
  for (const auto& [label, offset, bytes] : picture.members) {
    if (bytes > along.bytes / 60)
      addBand(plot, qt(label), {static_cast<double>(offset), static_cast<double>(offset + bytes)}, theme);
  }
  return plot;
}

Plot bitsPlot(const BitInformation& information, const Theme& theme) {
  const std::vector<BitInformation::Bit> bits = information.bits();
  const auto count = static_cast<double>(bits.size());
  const QColor noise = theme.tinted(theme.muted, 0.4);
  Plot plot{.x = {.title = "Bit of a value, the highest first", .range = Interval{0.5, count + 0.5}},
            .y = {.title = "Bits", .range = Interval{0, 1.14}},
            .legend = {LegendEntry{"entropy", {noise}, LegendEntry::Kind::Box}.explained(
                           "0 if the bit never changes, and 1 if it is set half of the time"),
                       LegendEntry{"real information", {theme.accent}, LegendEntry::Kind::Box}.explained(
                           "What the bit tells of the same bit of the next value. The rest of its entropy "
                           "looks like noise.")}};
  for (size_t i = 0; i < bits.size(); ++i) {
    const Interval across{static_cast<double>(i) + 0.5, static_cast<double>(i) + 1.5};
    plot.boxes << PlotBox{"entropy", across, {0, bits[i].entropy}, noise}
               << PlotBox{"real information", across, {0, bits[i].information}, theme.accent};
  }
  if (information.mantissaBits() == 0) return plot;
  const double mantissa = count + 0.5 - information.mantissaBits();
  addBand(plot, "±", {0.5, 1.5}, theme);
  addBand(plot, "exponent", {1.5, mantissa}, theme);
  addBand(plot, "mantissa", {mantissa, count + 0.5}, theme);
  return plot;
}

DetailLines costLines(const DataPicture& picture, size_t place) {
  DetailLines lines;
  for (size_t key = 0; key < picture.subject.keys.size(); ++key)
    lines.emplace_back(qt(picture.subject.keys[key].label()),
                       qt(formatNumber(picture.bitsAt(key, place)) + ' ' + unitOf(picture)));
  return lines;
}

QString tooltipAlong(const DataPicture& picture, double position) {
  const std::vector<CostsAlong::Part>& parts = picture.along->parts;
  const auto next = std::ranges::upper_bound(parts, static_cast<uint64_t>(std::max(position, 0.0)), {},
                                             &CostsAlong::Part::offset);
  if (next == parts.begin()) return {};
  const CostsAlong::Part& part = next[-1];
  const Dataset& dataset = *picture.subject.dataset;
  DetailLines lines = costLines(picture, next - parts.begin() - 1);
  if (dataset.isTrace()) lines.prepend({"From transfer", qt(formatCount(part.source + 1))});
  if (picture.items.size() > 1) lines.prepend({"Item", qt(dataset.items[part.source].name)});
  return detailsTooltip(
      qt(formatBytes(static_cast<double>(part.bytes)) + " from byte " + formatCount(part.offset)), lines,
      qt(methodOf(picture)));
}

}  // namespace

Plot picturePlot(const DataPicture& picture, const Theme& theme) {
  if (!picture.problem.empty()) return emptyFigure(qt(picture.problem + '.')).plots[0];
  const auto valuesPlot = [&](const Slice& slice) {
    return planePlot(slice, {slice.values, slice.width, {slice.low, slice.high}, Shades::Kind::Rising},
                     theme);
  };
  Plot plot = picture.over    ? costsOverPlot(picture, theme)
              : picture.along ? costsAlongPlot(picture, theme)
              : picture.bits  ? bitsPlot(*picture.bits, theme)
                              : valuesPlot(*picture.slice);
  plot.title = qt(titleOf(picture));
  plot.conclusion = qt(verdictOn(picture));
  plot.idOfPlace = [](QPointF at) {
    return QString("%1,%2").arg(at.x(), 0, 'g', 17).arg(at.y(), 0, 'g', 17);
  };
  return plot;
}

QString tooltipOfPlace(const DataPicture& picture, const QString& id) {
  const QPointF at(id.section(',', 0, 0).toDouble(), id.section(',', 1).toDouble());
  if (picture.along) return tooltipAlong(picture, at.x());
  if (picture.bits) {
    const std::vector<BitInformation::Bit> bits = picture.bits->bits();
    const auto place =
        static_cast<size_t>(std::clamp<double>(at.x() - 0.5, 0, static_cast<double>(bits.size() - 1)));
    return detailsTooltip(qt(nameOfBit(*picture.bits, place)),
                          {{"Entropy", QString::number(bits[place].entropy, 'f', 3)},
                           {"Real information", QString::number(bits[place].information, 'f', 3)}},
                          qt(methodOf(picture)));
  }
  const std::optional<size_t> index =
      picture.slice ? shadeAt(*picture.slice, at, picture.slice->height, picture.slice->width) : std::nullopt;
  if (!index) return {};
  const Slice& slice = *picture.slice;
  DetailLines lines{{"Value", std::isnan(slice.values[*index])
                                  ? "missing"
                                  : qt(fmt::format("{:.7g} {}", slice.values[*index], slice.unit))}};
  if (picture.over)
    lines += costLines(picture, shadeAt(slice, at, picture.over->height, picture.over->width).value_or(0));
  return detailsTooltip(placeAt(slice, at), lines, qt(methodOf(picture)));
}

}  // namespace packscope
