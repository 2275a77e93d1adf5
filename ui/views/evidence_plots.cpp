#include "ui/views/evidence_plots.h"

#include <cmath>

#include "core/words/bound_words.h"
#include "core/words/evidence_words.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

QString briefNumber(double value) { return QString::number(value, 'g', 3); }
QString percentTick(double percent) { return briefNumber(percent) + '%'; }

Plot errorHistogram(const ErrorTally& errors, const std::string& unit, const QString& of,
                    const QColor& color) {
  const double bound = errors.bound > 0 ? errors.bound : 1;
  Plot plot{.title = "Errors in " + of,
            .x = {qt("Error, with a bias of " + amountText(errors.bias(), unit)), false,
                  Interval{-1.05 * bound, 1.05 * bound}, briefNumber},
            .y = {"Share of values", false, {}, percentTick, {}, "%"},
            .emptyText = "No value of it is measured."};
  const auto edge = [&](size_t bin) {
    return bound * (2.0 * static_cast<double>(bin) / ErrorTally::bins - 1);
  };
  double highest = 0;
  for (size_t bin = 0; errors.values > 0 && bin < ErrorTally::bins; ++bin) {
    const double percent =
        100 * static_cast<double>(errors.histogram[bin]) / static_cast<double>(errors.values);
    plot.boxes << PlotBox{"errors", {edge(bin), edge(bin + 1)}, {0, percent}, color};
    highest = std::max(highest, percent);
  }
  plot.y.range = {0, std::max(1.08 * highest, 1.0)};
  return plot;
}

}  // namespace

Plot spectrumPlot(const ArrayEvidence& evidence, const Theme& theme) {
  const Spectrum& spectrum = evidence.spectrum;
  Plot plot{.title = "Spectrum along the rows",
            .x = {QString("Waves in %1 values (log)").arg(spectrum.length), true},
            .y = {"Variance (log)", true, {}, briefNumber},
            .emptyText = "Too few values lie side by side."};
  const auto add = [&](const char* name, const std::vector<double>& variances, const QColor& color,
                       double width, Qt::PenStyle style) {
    PlotLine line{name, {}, color, width, style};
    for (size_t k = 0; k < variances.size(); ++k) {
      if (std::isnormal(variances[k])) line.values << QPointF(static_cast<double>(k + 1), variances[k]);
    }
    if (line.values.isEmpty()) return;
    plot.lines << line;
    plot.legend << LegendEntry{
        .name = name, .marker = {color}, .kind = LegendEntry::Kind::Line, .style = style};
  };
  add("before", spectrum.before, theme.tinted(theme.muted, 0.5), 4, Qt::SolidLine);
  add("after", spectrum.after, markerOf(evidence.row, theme).color, 1.4, Qt::SolidLine);
  add("error", spectrum.error, theme.text, 1.2, Qt::DotLine);
  return plot;
}

Plot errorBySlice(const ArrayEvidence& evidence, uint64_t shown, const Theme& theme) {
  const std::vector<double>& shares = evidence.sliceShares;
  const auto count = static_cast<double>(shares.size());
  const QColor color = markerOf(evidence.row, theme).color;
  Plot plot{
      .title = "Error by slice",
      .x = {"Slice", false, Interval{-0.5, count - 0.5},
            [](double slice) { return slice == std::floor(slice) ? QString::number(slice, 'f', 0) : ""; }},
      .y = {"RMS error ÷ deviation", false, Interval{0, 1}, percentTick, {}, "%"},
      .emptyText = "No value moves, or every slice is flat."};
  if (!evidence.worst) return plot;
  // Of many, each bar is the worst of several.
  constexpr size_t mostBars = 256;
  const size_t step = (shares.size() + mostBars - 1) / mostBars;
  for (size_t first = 0; first < shares.size(); first += step) {
    const size_t end = std::min(first + step, shares.size());
    size_t worst = first;
    for (size_t i = first; i < end; ++i)
      worst = shares[i] > shares[worst] || std::isnan(shares[worst]) ? i : worst;
    if (!std::isfinite(shares[worst])) continue;
    plot.boxes << PlotBox{.name = "slices",
                          .x = {static_cast<double>(first) - 0.5, static_cast<double>(end) - 0.5},
                          .y = {0, 100 * shares[worst]},
                          .fill = shown >= first && shown < end ? color : theme.tinted(color, 0.45),
                          .id = slicePrefix + QString::number(worst)};
  }
  const double worst = 100 * evidence.worst->share;
  plot.y.range = {0, 1.25 * worst};
  plot.rules << PlotRule{worst, Qt::Horizontal, "worst: " + qt(evidence.worst->position)};
  return plot;
}

Figure picturesFigure(const std::shared_ptr<const SliceFigure>& pictures, const ArrayEvidence* whole,
                      const Theme& theme) {
  const SliceChange& change = pictures->change();
  Figure figure{.theme = theme, .plots = pictures->plots(theme), .columns = 2, .zoomsAsOne = true};
  figure.plots << errorHistogram(whole ? whole->errors : change.errors, change.item().meaning.unit,
                                 whole ? qt(basisOf(*whole)) : "this slice",
                                 theme.tinted(markerOf(change.row, theme).color, 0.7));
  figure.details = [pictures](const QString& id) { return pictures->tooltipOf(id); };
  return figure;
}

}  // namespace packscope
