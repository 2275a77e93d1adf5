#include "ui/views/result_plot.h"

#include "core/base/text.h"
#include "core/results/row_dimensions.h"
#include "core/tables/result_columns.h"
#include "core/words/result_words.h"
#include "ui/support/text.h"
#include "ui/views/view_options.h"

namespace packscope {
namespace {

// One entry for all the lines that are cut into its markers.
QList<LegendEntry> keyToSteps(const Plot& plot, const Theme& theme) {
  unsigned signs = 0;
  for (const PlotPoint& point : plot.points) signs |= point.isQuiet ? 0 : point.marker.signs;
  QStringList names;
  QStringList meanings;
  unsigned shown = 0;
  for (const auto& [sign, name, meaning] :
       {std::tuple{Marker::Filtered, "filter",
                   "╱  A filter, such as shuffle+, rearranges the bytes before the codec."},
        {Marker::Dictionary, "dictionary",
         "╲  dict+ gives the codec a dictionary that is trained on such data."},
        {Marker::Stream, "stream", "─  stream+ lets each message refer to those before it."},
        {Marker::Earlier, "delta", "│  prev+ compresses the difference from an earlier message."}}) {
    if (!(signs & sign)) continue;
    names << name;
    meanings << meaning;
    shown = shown ? shown : sign;
  }
  if (names.isEmpty()) return {};
  if (std::ranges::count(plot.lines, Qt::DotLine, &PlotLine::style) > 0)
    meanings << "A dotted line leads there from the codec alone.";
  const QString last = names.takeLast();
  return {LegendEntry{
      "with " + (names.isEmpty() ? last : names.join(", ") + " or " + last),
      {theme.muted, 0, false,
       shown}}.explained(meanings.join('\n'))};
}

}  // namespace

PlotAxis axisFor(const AxisChoice& choice, const Route& route) {
  const MetricInfo& info = infoOf(choice.metric);
  QStringList remarks;
  if (!info.unit().empty()) remarks << qt(info.unit());
  if (choice.logarithmic) remarks << "log";
  return {qt(choice.metric == Metric::LinkTime ? "Simulated time on " + route.link.title : info.title) +
              (remarks.isEmpty() ? "" : " (" + remarks.join(", ") + ")"),
          choice.logarithmic};
}

QList<std::pair<QString, QString>> lossRows(const Result& result) {
  QList<std::pair<QString, QString>> rows{{"Values", qt(boundPhrase(result.bound))}};
  for (const char* name : {"max_error", "absolute_bound", "psnr_db"}) {
    const ResultColumn& column = resultColumn(name);
    if (const std::string figure = column.rounded(result).text; !figure.empty())
      rows.emplace_back(qt(column.heading), qt(figure));
  }
  return rows;
}

QString resultTooltip(const Result& result) {
  QList<std::pair<QString, QString>> rows;
  for (const MetricInfo& info : metrics()) {
    if (valueOf(result, info.metric))
      rows.emplace_back(qt(info.title), qt(describeValue(result, info.metric)));
  }
  if (result.measured())
    rows.emplace_back("Bytes",
                      qt(formatCount(result.originalBytes) + " → " + formatCount(result.compressedBytes)));
  if (result.isLossy()) rows << lossRows(result);
  for (const RowDimension& dimension : rowDimensions()) {
    if (dimension.named != RowDimension::Named::WithTheSpec && dimension.isSetIn(result))
      rows.emplace_back(dimension.heading, qt(dimension.text(result)));
  }
  rows.emplace_back("Status",
                    qt(nameOf(result.status)) +
                        (result.measured() ? ", " + qt(counted(result.samples, "sample", "samples")) : ""));
  rows.emplace_back("Library", qt(result.spec.codec->library + ' ' + result.spec.codec->versionText()));
  return detailsTooltip(qt(result.label() + " on " + result.dataset->title), rows, qt(noteOn(result)));
}

PlotPoint pointOf(const Result& result, Metric x, Metric y, const Theme& theme) {
  const Estimate across = valueOf(result, x).value();
  const Estimate up = valueOf(result, y).value();
  return {{across.median, up.median},
          markerOf(result, theme).showing(result.status),
          qt(result.label()),
          qt(result.id()),
          {across.isSingle ? 0 : across.interval, up.isSingle ? 0 : up.interval},
          true,
          {},
          result.bound};
}

QList<LegendEntry> codecLegend(const std::vector<Result>& results, const QSet<QString>& hidden,
                               const Theme& theme) {
  QList<LegendEntry> legend;
  std::set<std::string> listed;  // Each machine has its own descriptor of a codec.
  for (const Result& result : results) {
    const CodecInfo& codec = *result.spec.codec;
    const bool isCodecHidden = hidden.contains(qt(codec.name));
    if (isHidden(hidden, result) && !isCodecHidden) continue;
    if (result.spec.isPlainCopy() || !listed.insert(codec.name).second) continue;
    legend << LegendEntry{qt(codec.name), markerOf(codec, theme), LegendEntry::Kind::Marker, true,
                          isCodecHidden}
                  .explained(qt(codec.description));
  }
  return legend;
}

QString namesLeftOut(const std::vector<Result>& results, const QSet<QString>& hidden) {
  QStringList names;
  for (const QString& name : hidden) {
    if (std::ranges::any_of(results, [one = QSet{name}](const Result& result) {
          return !result.spec.isPlainCopy() && isHidden(one, result);
        }))
      names << name;
  }
  names.sort();
  return names.join(", ");
}

std::vector<Result> withoutHidden(std::vector<Result> results, const QSet<QString>& hidden) {
  std::erase_if(results, [&](const Result& result) { return isHidden(hidden, result); });
  return results;
}

QList<LegendEntry> keyToMarks(const Plot& plot, const Theme& theme) {
  QList<LegendEntry> key;
  const auto any = [&](auto is) {
    return std::ranges::any_of(plot.points,
                               [&](const PlotPoint& point) { return !point.isQuiet && is(point); });
  };
  if (any([](const PlotPoint& point) { return point.hasWhiskers(); }))
    key << LegendEntry{"uncertainty", {theme.muted}, LegendEntry::Kind::Whisker}.explained(
        "How far a second run may differ. Results that lie closer together than that are a tie.");
  if (any([](const PlotPoint& point) { return point.marker.hollow; }))
    key << LegendEntry{"provisional", Marker{theme.muted}.showing(Status::Provisional)}.explained(
        "A hollow point's speed has not been timed often enough yet.\n"
        "If it is paler too, its ratio is estimated from a part of the data.");
  key << keyToSteps(plot, theme);
  std::vector<ErrorBound> bounds = distinct(plot.points, &PlotPoint::bound);
  std::erase(bounds, ErrorBound());
  std::ranges::sort(bounds);
  std::vector<std::string> amounts;
  for (const ErrorBound& bound : bounds) amounts.push_back(bound.text());
  if (!bounds.empty())
    key << LegendEntry{qt(bounds.size() == 1 ? boundPhrase(bounds[0])
                                             : "lossy within " + firstFew(amounts, ", ", 4)),
                       {theme.muted, 0, false, Marker::Lossy}}
               .explained(
                   "A point in a ring does not give the values back exactly.\nEach may move by the amount "
                   "after the ± in its name.");
  return key;
}

}  // namespace packscope
