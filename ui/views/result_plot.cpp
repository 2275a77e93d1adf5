#include "ui/views/result_plot.h"

#include "core/base/text.h"
#include "core/results/row_dimensions.h"
#include "core/tables/result_columns.h"
#include "core/words/result_words.h"
#include "ui/support/text.h"

namespace packscope {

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
    if (result.spec.isPlainCopy() || !listed.insert(codec.name).second) continue;
    legend << LegendEntry{qt(codec.name), markerOf(codec, theme), LegendEntry::Kind::Marker, true,
                          hidden.contains(qt(codec.name))};
  }
  return legend;
}

QList<LegendEntry> keyToMarks(const Plot& plot, const Theme& theme) {
  QList<LegendEntry> key;
  const auto any = [&](auto is) { return std::ranges::any_of(plot.points, is); };
  if (any([](const PlotPoint& point) { return point.hasWhiskers() && !point.marker.hollow; }))
    key << LegendEntry{"range of a second run", {theme.muted}, LegendEntry::Kind::Whisker};
  if (any([](const PlotPoint& point) { return point.marker.hollow && !point.marker.isEstimate(); }))
    key << LegendEntry{"provisional speed", Marker{theme.muted}.showing(Status::Provisional)};
  if (any([](const PlotPoint& point) { return point.marker.isEstimate(); }))
    key << LegendEntry{"estimated ratio, with its range", Marker{theme.muted}.showing(Status::Estimated)};
  for (const auto& [sign, name] : {std::pair{Marker::Dictionary, "dict+"},
                                   {Marker::Stream, "stream+"},
                                   {Marker::Earlier, "prev+"},
                                   {Marker::Filtered, "with a filter"}}) {
    if (any([sign = sign](const PlotPoint& point) { return point.marker.signs & sign; }))
      key << LegendEntry{name, {theme.muted, 0, false, sign}};
  }
  std::vector<ErrorBound> bounds = distinct(plot.points, &PlotPoint::bound);
  std::erase(bounds, ErrorBound());
  std::ranges::sort(bounds);
  std::vector<std::string> amounts;
  for (const ErrorBound& bound : bounds) amounts.push_back(bound.text());
  if (!bounds.empty())
    key << LegendEntry{
        qt(bounds.size() == 1 ? boundPhrase(bounds[0]) : "lossy within " + firstFew(amounts, ", ", 4)),
        {theme.muted, 0, false, Marker::Lossy}};
  return key;
}

}  // namespace packscope
