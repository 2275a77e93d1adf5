#include "ui/data/item_study.h"

#include <cmath>

#include "core/base/text.h"
#include "core/tables/item_tables.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

// Lightness rises evenly, so it also reads in grey and to the colour-blind.
QColor shadeAt(double share) {
  const std::array<QColor, 5> stops{QColor(62, 30, 120), QColor(46, 84, 148), QColor(36, 146, 146),
                                    QColor(116, 198, 96), QColor(250, 236, 92)};
  const double at = std::clamp(share, 0.0, 0.9999) * (stops.size() - 1);
  const QColor& from = stops[static_cast<size_t>(at)];
  const QColor& to = stops[static_cast<size_t>(at) + 1];
  const auto mix = [part = at - std::floor(at)](int a, int b) { return qRound(a + (b - a) * part); };
  return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QImage pictureOf(const Slice& slice) {
  std::array<QRgb, 256> shades{};
  for (size_t i = 0; i < shades.size(); ++i) shades[i] = shadeAt(static_cast<double>(i) / 255).rgb();
  QImage picture(static_cast<int>(slice.width), static_cast<int>(slice.height),
                 QImage::Format_ARGB32_Premultiplied);
  auto* pixel = reinterpret_cast<QRgb*>(picture.bits());
  for (const double value : slice.values) {
    const double share = (value - slice.low) / (slice.high - slice.low);
    *pixel++ =
        std::isnan(value) ? 0 : shades[std::isnan(share) ? 0 : qRound(std::clamp(share, 0.0, 1.0) * 255)];
  }
  return picture;
}

QString sizeText(double bytes) { return qt(formatBytes(bytes)); }

QString shortName(const std::string& name) {
  constexpr qsizetype longest = 24;
  const QString text = qt(name);
  return text.size() > longest ? "…" + text.right(longest - 1) : text;
}

QColor rawColor(const Theme& theme) { return theme.tinted(theme.muted, 0.25); }

// Each item has its size as a track, with the stored and the compressed size in it.
Plot barsOf(const ItemStudy& study, const Theme& theme) {
  constexpr size_t mostBars = 10;
  const size_t count = std::min(study.shares.size(), mostBars);
  const double rows = std::max(static_cast<double>(count), 3.0);
  Plot plot{
      .title =
          study.shares.size() > count
              ? QString("The %1 largest of %2 items").arg(count).arg(qt(formatCount(study.shares.size())))
              : "Its items",
      .x = {"Size", false, {}, [](double bytes) { return withoutTrailingZeros(sizeText(bytes)); }},
      .y = {{}, false, Interval{-rows + 0.5, 0.5}}};
  double longest = 0;
  for (size_t i = 0; i < count; ++i) {
    const ItemShare& share = study.shares[i];
    const double y = -static_cast<double>(i);
    const auto bar = [&](const QString& name, double bytes, double below, double above, const QColor& color) {
      plot.boxes << PlotBox{name,  {0, bytes}, {y + below, y + above},
                            color, {},         QString::number(share.index)};
      if (i == 0) plot.legend << LegendEntry{name, {color}, LegendEntry::Kind::Box};
      longest = std::max(longest, bytes);
    };
    plot.y.names << Tick{y, shortName(share.name)};
    bar("uncompressed", static_cast<double>(share.bytes), -0.42, 0.42, rawColor(theme));
    bar("as stored now", static_cast<double>(share.storedBytes), 0.02, 0.3, theme.muted);
    if (share.ratio)
      bar(qt(study.spec->label()), *share.compressedBytes(), -0.3, -0.02,
          markerOf(*study.spec->codec, theme).color);
  }
  plot.x.range = {0, longest * 1.03};
  plot.x.unit = "bytes";
  return plot;
}

Plot slicePlot(const ItemStudy& study) {
  if (!study.slice) return emptyFigure(study.whyNoSlice).plots[0];
  const Slice& slice = *study.slice;
  const Interval across{static_cast<double>(slice.left), static_cast<double>(slice.left + slice.width)};
  // The first row is at the top.
  const Interval down{-static_cast<double>(slice.top + slice.height), -static_cast<double>(slice.top)};
  const auto index = [](double value) {
    return value == std::floor(value) ? QString::number(std::abs(value), 'f', 0) : QString();
  };
  return {.title = shortName(study.shares[study.shown].name) + ' ' + qt(slice.position),
          .x = {"Column", false, across, index},
          .y = {"Row", false, down, index},
          .image = PlotImage{study.picture, across, down}};
}

}  // namespace

ItemStudy::ItemStudy(DatasetPtr data, const std::optional<Row>& row, std::optional<size_t> wanted,
                     uint64_t plane, const ItemStudy* before)
    : dataset(std::move(data)), shares(sharesOf(*dataset, row ? &*row : nullptr)) {
  if (row && row->chunks) spec = row->spec;
  const auto found = std::ranges::find_if(shares, [&](const ItemShare& share) {
    return wanted ? share.index == *wanted : Slice::planesOf(share) > 0;
  });
  shown = found == shares.end() ? 0 : found - shares.begin();
  const ItemShare& item = shares[shown];
  if (!dataset->contents) {
    whyNoSlice = "A saved run keeps sizes, but not the values.";
  } else if (Slice::planesOf(item) == 0) {
    whyNoSlice = "An array of two or more dimensions is drawn here.";
  } else if (plane %= Slice::planesOf(item); before && before->dataset == dataset && before->slice &&
                                             before->slice->itemIndex == item.index &&
                                             before->slice->number == plane) {
    slice = before->slice;
    picture = before->picture;
  } else {
    try {
      slice = std::make_shared<const Slice>(*dataset->contents, item.index, plane);
      picture = pictureOf(*slice);
    } catch (const Error& failure) {
      whyNoSlice = qt(fmt::format("'{}' cannot be drawn: {}.", item.name, failure.what()));
    }
  }
}

Figure ItemStudy::figure(const Theme& theme) const {
  Figure figure{
      .theme = theme, .title = qt(dataset->title) + ": where its bytes are", .plots = {barsOf(*this, theme)}};
  if (slice || std::ranges::any_of(shares, Slice::planesOf)) figure.plots << slicePlot(*this);
  figure.columns = static_cast<int>(figure.plots.size());
  for (const double share : {0.0, 0.5, 1.0}) {
    if (slice && (share == 0 || slice->high > slice->low))
      figure.plots.back().legend << LegendEntry{
          (share == 0 ? "values: " : "") + QString::number(std::lerp(slice->low, slice->high, share), 'g', 4),
          {shadeAt(share)},
          LegendEntry::Kind::Box};
  }
  figure.details = [this](const QString& id) {
    const auto share = std::ranges::find(shares, id.toULongLong(), &DatasetItem::index);
    return share == shares.end() ? QString() : tooltipOf(*share);
  };
  return figure;
}

QString ItemStudy::tooltipOf(const ItemShare& share) const {
  QList<std::pair<QString, QString>> rows{
      {"Type", qt(share.typeAndShape())},
      {"Size", sizeText(static_cast<double>(share.bytes))},
      {"Stored", sizeText(static_cast<double>(share.storedBytes)) + qt(", as " + share.storedAs)}};
  if (share.ratio)
    rows.emplace_back(qt(spec->label()),
                      sizeText(*share.compressedBytes()) + qt(", ratio " + formatNumber(*share.ratio, 4)));
  return detailsTooltip(
      qt(share.name), rows,
      share.measuredBytes < share.bytes
          ? "The sample holds " + sizeText(static_cast<double>(share.measuredBytes)) + " of it."
          : "");
}

Table ItemStudy::table() const {
  Columns<ItemShare> columns{{"dataset", [this](const ItemShare& /*share*/) { return dataset->name; }}};
  for (const auto& [name, cellOf] : itemColumns()) columns.emplace_back(name, cellOf);
  columns.emplace_back("measured_bytes", &ItemShare::measuredBytes);
  columns.emplace_back("spec",
                       [this](const ItemShare& share) { return share.ratio ? Cell(spec->text) : Cell(); });
  columns.emplace_back("ratio",
                       [](const ItemShare& share) { return share.ratio ? Cell(*share.ratio) : Cell(); });
  return tabulate(shares, columns);
}

Grid itemGrid(const std::shared_ptr<const ItemStudy>& study) {
  using Of = const ItemShare&;
  const auto size = [](std::optional<double> bytes) {
    return GridCell{bytes ? sizeText(*bytes) : "", bytes};
  };
  const auto ratio = [](std::optional<double> value) {
    return GridCell{value ? qt(formatNumber(*value)) : "", value};
  };
  const QString codec = study->spec ? qt(study->spec->label()) : "Compressed";
  const std::vector<ColumnOf<ItemShare>> columns{
      {{"Item", 190, false}, [](Of share) { return GridCell{qt(share.name)}; }},
      {{"Type", 70, false}, [](Of share) { return GridCell{qt(share.type)}; }},
      {{"Shape", 130, false}, [](Of share) { return GridCell{qt(shapeText(share.dimensions, " × "))}; }},
      {{"Size", 76}, [=](Of share) { return size(share.bytes); }},
      {{"Stored", 76}, [=](Of share) { return size(share.storedBytes); }},
      {{codec, std::clamp(static_cast<int>(codec.size()) * 8 + 24, 80, 170)},
       [=](Of share) { return size(share.compressedBytes()); }},
      {{"Ratio", 62, true, plainTooltip("Its size over its size under " + codec)},
       [=](Of share) { return ratio(share.ratio); }},
      {{"Stored as", 100, false},
       [](Of share) { return GridCell{.text = qt(share.storedAs), .color = currentTheme().muted}; }}};
  return gridOf<ItemShare>(
      {study, &study->shares}, columns, [](Of share) { return QString::number(share.index); },
      [study](Of share) { return study->tooltipOf(share); });
}

}  // namespace packscope
