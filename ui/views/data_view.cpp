#include "core/analysis/data_profile.h"
#include "core/base/units.h"
#include "core/words/analysis_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/item_study.h"
#include "ui/views/view.h"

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

// A dataset's profile, and how each of its messages fares under one codec.
struct DataStudy {
  struct Copy {
    uint64_t offset;
    uint64_t bytes;
    std::string_view kind;  // "h2d", "d2h" or "part".
    double ratio;
  };

  // `row`, if there is one, is measured on whole messages.
  DataStudy(DatasetPtr data, std::shared_ptr<const DataProfile> profiled, const std::optional<Row>& row);

  Figure figure(const Theme& theme) const;
  Table table() const;

  DatasetPtr dataset;
  std::shared_ptr<const DataProfile> profile;  // Null for a saved run, which has no bytes.
  std::optional<Spec> spec;
  std::vector<Copy> copies;
};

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
  if (!copies.empty()) {
    const auto [least, most] = std::ranges::minmax(copies, {}, &Copy::ratio);
    scatter.conclusion = qt(about(*dataset) + "under " + spec->label() + ", its ratios go from " +
                            formatNumber(least.ratio) + " to " + formatNumber(most.ratio));
  }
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

std::vector<RowKey> dataRows(const ViewInput& input) {
  const auto spec = std::ranges::find(input.ticked.specs, input.options.codec, &Spec::text);
  return input.dataset && spec != input.ticked.specs.end() ? planRows({input.dataset}, {*spec}, 0)
                                                           : std::vector<RowKey>();
}

std::optional<Row> rowOfCodec(const Run& run, const std::string& codec) {
  std::optional<Row> found;
  for (const Row& row : run.rows) {
    if (row.isLossy() || row.spec.isPlainCopy()) continue;
    if (codec.empty() ? !found : row.spec.text == codec) found = row;
  }
  return found;
}

// Of either kind of study.
template <class Study>
ViewResult resultOfStudy(const std::shared_ptr<const Study>& study, const Run& run, const QString& verdict,
                         const QString& notice) {
  const Dataset& dataset = *study->dataset;
  const QString caption =
      qt(run.rows.empty() ? "Data: " + dataset.label() + " (" + dataset.sizeText() + ")." : captionOf(run));
  const auto figureWith = [=](const QString& text, const Theme& theme) {
    Figure figure = study->figure(theme);
    figure.notice = text;
    figure.caption = caption;
    return figure;
  };
  return {.verdict = verdict,
          .figure = std::bind_front(figureWith, QString(verdict + ' ' + notice)),
          .charts = [=](const Theme& theme) { return QList{figureWith(notice, theme)}; },
          .selected = QString(),
          .table = [study] { return study->table(); },
          .readableTable = [study](const QList<int>& /*order*/) { return study->table(); },
          .study = study};
}

ViewResult drawItems(const Run& run, const ViewInput& input) {
  const Dataset& dataset = *input.dataset;
  const auto study = std::make_shared<const ItemStudy>(
      input.dataset, rowOfCodec(run, input.options.codec),
      input.selected.isEmpty() ? std::nullopt : std::optional<size_t>(input.selected.toULongLong()),
      input.plane, studyIn<ItemStudy>(input.earlier).get());
  QString notice = qt(dataNotice({input.dataset}));
  if (dataset.isRemote()) notice = (notice + ' ' + study->whyNoSlice).trimmed();
  ViewResult result = resultOfStudy(
      study, run, qt(about(dataset) + verdictOn(study->shares, study->spec ? study->spec->label() : "")),
      notice);
  result.grid = itemGrid(study);
  result.selected = QString::number(study->shares[study->shown].index);
  return result;
}

ViewResult drawData(const ResultsPtr& results, const ViewInput& input) {
  if (!input.dataset) return {"There is no data to look at yet."};
  const Dataset& dataset = *input.dataset;
  if (hasItemsToShow(dataset) && !input.options.showsEntropy) return drawItems(results->run, input);

  const auto earlier = studyIn<DataStudy>(input.earlier);
  auto profile = earlier && earlier->dataset == input.dataset ? earlier->profile : nullptr;
  if (dataset.hasBytes() && (!profile || profile->whole.planeEntropies.size() != input.bytePlanes))
    profile = std::make_shared<const DataProfile>(dataset, input.bytePlanes);
  const auto study = std::make_shared<const DataStudy>(input.dataset, profile,
                                                       rowOfCodec(results->run, input.options.codec));
  const QString verdict = profile ? qt(about(dataset) + verdictOn(*profile))
                          : dataset.isRemote()
                              ? qt("Entropy needs the bytes, which stay on " + dataset.siteName() + '.')
                              : "A saved run keeps sizes, but not the bytes that entropy needs.";
  ViewResult result = resultOfStudy(study, results->run, verdict, qt(dataNotice({input.dataset})));
  if (!profile && study->copies.empty()) {
    result.figure = nullptr;
    result.whyEmpty = verdict;
  }
  return result;
}

}  // namespace

View dataView() { return {"data", "Data", View::Scope::OneDataset, dataRows, drawData}; }

}  // namespace packscope
