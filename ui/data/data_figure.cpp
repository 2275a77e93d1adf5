#include "ui/data/data_figure.h"

#include "core/base/units.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

QString bytesTick(double bytes) { return withoutTrailingZeros(qt(formatBytes(bytes))); }

QColor planeColor(size_t plane, const Theme& theme) {
  return theme.series(std::array{0U, 3U, 2U, 1U, 4U, 5U, 9U, 10U}.at(plane));
}

PlotAxis bitsAxis() { return {"Bits in a byte", false, Interval{0, 8.6}}; }

template <class Value>
PlotLine alongData(const QString& name, const DataProfile& profile, const QColor& color, double width,
                   Value value) {
  PlotLine line{name, {}, color, width};
  for (const DataProfile::Part& window : profile.windows) {
    line.values << QPointF(static_cast<double>(window.offset), value(window))
                << QPointF(static_cast<double>(window.offset + window.bytes), value(window));
  }
  return line;
}

QList<Plot> profilePlots(const DataProfile& profile, const Theme& theme) {
  const PlotAxis position{"Position in the data",
                          false,
                          Interval{0, static_cast<double>(profile.whole.bytes)},
                          bytesTick,
                          {},
                          "bytes"};
  Plot entropy{"Entropy along the data", position, bitsAxis()};
  Plot planes{"Entropy by byte plane", {"Byte of the element, lowest first"}, bitsAxis()};
  for (size_t plane = 0; plane < profile.whole.planeEntropies.size(); ++plane) {
    entropy.lines << alongData(QString("byte %1").arg(plane), profile, planeColor(plane, theme), 1,
                               [plane](const auto& window) { return window.planeEntropies[plane]; });
    const auto at = static_cast<double>(plane);
    const double bits = profile.whole.planeEntropies[plane];
    planes.x.names << Tick{at, QString::number(plane)};
    planes.boxes << PlotBox{"entropy",
                            {at - 0.36, at + 0.36},
                            {0, bits},
                            planeColor(plane, theme),
                            QString::number(bits, 'f', 2)};
  }
  entropy.lines << alongData("all bytes", profile, theme.text, 1.4,
                             [](const auto& window) { return window.entropy; });
  for (const PlotLine& line : std::as_const(entropy.lines))
    entropy.legend << LegendEntry{line.name, {line.color}, LegendEntry::Kind::Line};
  Plot zeros{
      "Zeros along the data", position, {"Bytes that are zero", false, Interval{0, 105}, [](double percent) {
                                           return QString::number(percent) + '%';
                                         }}};
  for (const DataProfile::Part& window : profile.windows) {
    zeros.boxes << PlotBox{
        "zeros",
        {static_cast<double>(window.offset), static_cast<double>(window.offset + window.bytes)},
        {0, window.zeroShare * 100},
        theme.muted};
  }
  return {entropy, planes, zeros};
}

Marker markerFor(std::string_view kind, const Theme& theme) {
  if (kind == "part") return {theme.series(5), 0};
  return kind == "h2d" ? Marker{theme.series(8), 2} : Marker{theme.series(5), 4};
}

}  // namespace

DataStudy::DataStudy(DatasetPtr data, std::shared_ptr<const DataProfile> profiled,
                     const std::optional<Row>& row)
    : dataset(std::move(data)), profile(std::move(profiled)) {
  if (!row || !row->chunks) return;
  spec = row->spec;
  auto call = dataset->calls.begin();
  auto cost = row->chunks->begin();
  uint64_t offset = 0;
  for (const Message& message : dataset->messages) {
    while (call != dataset->calls.end() && call->bytes == 0) ++call;
    uint64_t compressed = 0;
    for (uint64_t chunks = countChunks(message.bytes, row->chunkBytes); chunks > 0; --chunks)
      compressed += cost++->compressedBytes;
    copies.push_back({offset, message.bytes, dataset->isTrace() ? nameOf(call++->kind) : "part",
                      static_cast<double>(message.bytes) / static_cast<double>(compressed)});
    offset += message.bytes;
  }
}

Figure DataStudy::figure(const Theme& theme) const {
  Figure figure{
      .theme = theme, .title = qt(dataset->title) + ": why it compresses", .columns = profile ? 2 : 1};
  if (profile) figure.plots = profilePlots(*profile, theme);
  if (profile && dataset->messages.size() == 1) {
    figure.columns = 0;
    return figure;
  }
  const QString what = dataset->isTrace() ? "transfer" : "part";
  Plot scatter{.title = "Each " + what + (spec ? " under " + qt(spec->label()) : ""),
               .x = {"Size (log)", true, {}, bytesTick, {}, "bytes"},
               .y = {"Ratio (log)", true},
               .emptyText = "Tick a codec, and its ratios appear here."};
  // Beyond a few thousand, an even selection shows the same picture.
  const size_t step = copies.size() / 4000 + 1;
  for (size_t i = 0; i < copies.size(); i += step) {
    scatter.points << PlotPoint{{static_cast<double>(copies[i].bytes), copies[i].ratio},
                                markerFor(copies[i].kind, theme),
                                {},
                                QString::number(i),
                                {},
                                copies.size() < 400,
                                qt(copies[i].kind)};
  }
  if (dataset->isTrace())
    scatter.legend = {{"to the GPU", markerFor("h2d", theme)}, {"back from it", markerFor("d2h", theme)}};
  figure.plots << scatter;
  figure.details = [this, what](const QString& id) {
    const Copy& copy = copies.at(id.toULongLong());
    return detailsTooltip(
        QString("%1 %2 of %3")
            .arg(dataset->isTrace() ? qt(copy.kind) + ", transfer" : what)
            .arg(id.toULongLong() + 1)
            .arg(copies.size()),
        {{"Bytes", qt(formatCount(copy.bytes))}, {"Ratio", qt(formatNumber(copy.ratio, 4))}});
  };
  return figure;
}

Table DataStudy::table() const {
  struct Line {
    std::string kind;
    DataProfile::Part part;
    std::optional<double> ratio{};  // A copy has this, and no profile.
  };
  std::vector<Line> lines;
  if (profile) {
    lines.push_back({"whole", profile->whole});
    for (const DataProfile::Part& window : profile->windows) lines.push_back({"window", window});
  }
  for (const Copy& copy : copies)
    lines.push_back({std::string(copy.kind), {copy.offset, copy.bytes}, copy.ratio});
  using Of = const Line&;
  Columns<Line> columns{
      {"dataset", [this](Of) { return dataset->name; }},
      {"part", &Line::kind},
      {"offset", [](Of line) { return line.part.offset; }},
      {"bytes", [](Of line) { return line.part.bytes; }},
      {"spec", [this](Of line) { return line.ratio ? Cell(spec->text) : Cell(); }},
      {"ratio", [](Of line) { return line.ratio ? Cell(*line.ratio) : Cell(); }},
      {"zero_share", [](Of line) { return line.ratio ? Cell() : Cell(line.part.zeroShare); }},
      {"entropy_bits", [](Of line) { return line.ratio ? Cell() : Cell(line.part.entropy); }}};
  for (size_t plane = 0; profile && plane < profile->whole.planeEntropies.size(); ++plane) {
    columns.emplace_back("plane" + std::to_string(plane) + "_entropy_bits", [plane](Of line) {
      return line.ratio ? Cell() : Cell(line.part.planeEntropies.at(plane));
    });
  }
  return tabulate(lines, columns);
}

}  // namespace packscope
