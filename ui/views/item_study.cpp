#include "ui/views/item_study.h"

#include "core/base/text.h"
#include "core/tables/item_tables.h"
#include "ui/support/text.h"
#include "ui/views/plane_plot.h"

namespace packscope {
namespace {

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

Plot slicePlot(const ItemStudy& study, const Theme& theme) {
  if (!study.slice) return emptyFigure(study.whyNoSlice).plots[0];
  Plot plot = planePlot(*study.slice, *study.shades, theme);
  plot.title = shortName(study.shares[study.shown].name) + ' ' + qt(study.slice->position);
  if (plot.x.title.isEmpty()) plot.x.title = "Column";
  if (plot.y.title.isEmpty()) plot.y.title = "Row";
  return plot;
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
  if (dataset->isRemote()) {
    whyNoSlice = qt("Drawing an array needs its values, which stay on " + dataset->siteName() + '.');
  } else if (!dataset->contents) {
    whyNoSlice = "A saved run keeps sizes, but not the values.";
  } else if (Slice::planesOf(item) == 0) {
    whyNoSlice = "An array of two or more dimensions is drawn here.";
  } else if (plane %= Slice::planesOf(item); before && before->dataset == dataset && before->slice &&
                                             before->slice->itemIndex == item.index &&
                                             before->slice->number == plane) {
    slice = before->slice;
    shades = before->shades;
  } else {
    try {
      slice = std::make_shared<const Slice>(*dataset->contents, item.index, plane);
      shades.emplace(slice->values, slice->width, Interval{slice->low, slice->high}, Shades::Kind::Rising);
    } catch (const Error& failure) {
      whyNoSlice = qt(fmt::format("'{}' cannot be drawn: {}.", item.name, failure.what()));
    }
  }
}

Figure ItemStudy::figure(const Theme& theme) const {
  Figure figure{
      .theme = theme, .title = qt(dataset->title) + ": where its bytes are", .plots = {barsOf(*this, theme)}};
  if (slice || std::ranges::any_of(shares, Slice::planesOf)) figure.plots << slicePlot(*this, theme);
  figure.columns = static_cast<int>(figure.plots.size());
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
  for (const TableColumn<Item>& column : itemColumns()) columns.emplace_back(column);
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
