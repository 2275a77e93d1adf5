#include "ui/views/lossy_view.h"

#include <cmath>

#include "core/analysis/chunk_sweep.h"
#include "core/tables/result_tables.h"
#include "core/words/bound_words.h"
#include "core/words/error_words.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "ui/charts/scale.h"
#include "ui/support/text.h"
#include "ui/views/result_grid.h"
#include "ui/views/result_plot.h"

namespace packscope {
namespace {

PlotAxis errorAxis(ErrorMeasure measure, bool isPercent) {
  if (measure == ErrorMeasure::Psnr) return {"PSNR (dB)"};
  return {QString("%1 (%2, log)")
              .arg(measure == ErrorMeasure::Bound ? "Error bound" : "Largest error",
                   isPercent ? "% of the range" : "absolute"),
          true,
          {},
          [isPercent](double error) { return QString::number(error) + (isPercent ? "%" : ""); }};
}

// The name goes where the lines lie furthest apart, at the loosest bound.
void addSeries(Plot& plot, const ErrorSweep::Series& series, ErrorMeasure measure, const Theme& theme) {
  const QString name = qt(series[0].spec.label());
  const bool isBoundOnAxis = measure == ErrorMeasure::Bound;
  PlotLine line{name, {}, theme.tinted(markerOf(series[0], theme).color, 0.8), 1.6, lossyLine};
  for (const Result& result : series) {
    const std::optional<double> error = errorOf(result, measure);
    if (!error) continue;
    PlotPoint point = pointOf(result, Metric::Ratio, Metric::Ratio, theme);
    point.value.setX(*error);
    point.marker.hollow = point.marker.isEstimate();  // No speed is shown.
    point.prominent = false;
    point.series = std::exchange(point.label, isBoundOnAxis ? "" : qt("±" + result.bound.text()));
    plot.points << point;
    line.values << point.value;
  }
  if (line.values.isEmpty()) return;
  plot.points.back().label = isBoundOnAxis ? name : plot.points.back().series;
  plot.points.back().prominent = true;
  plot.lines << line;
}

// The labels need room beside the loosest bound.
void makeRoomForNames(Plot& plot) {
  if (plot.points.isEmpty()) return;
  const auto [least, most] =
      std::ranges::minmax(plot.points, {}, [](const PlotPoint& point) { return point.value.x(); });
  const double low = least.value.x();
  const double high = most.value.x();
  if (plot.x.logarithmic) {
    const double span = std::max(high / low, 10.0);
    plot.x.range = {low / std::pow(span, 0.07), high * std::pow(span, 0.3)};
  } else {
    const double span = std::max(high - low, 20.0);
    plot.x.range = {low - 0.45 * span, high + 0.07 * span};
  }
}

void shareRatioAxis(QList<Plot>& plots) {
  std::vector<double> ratios;
  for (const Plot& plot : std::as_const(plots)) {
    for (const PlotPoint& point : plot.points) ratios.push_back(point.value.y());
    for (const PlotRule& rule : plot.rules) ratios.push_back(rule.value);
  }
  const Interval range = Scale(plots[0].y, ratios).shownValues();
  for (Plot& plot : plots) plot.y.range = range;
}

// Absolute bounds and shares of the range get a chart each. A point's id is its result's key.
Figure errorFigure(const ErrorSweep& sweep, const Run& run, ErrorMeasure measure,
                   const QSet<QString>& hiddenNames, const Theme& theme) {
  Figure figure{.theme = theme,
                .title = qt(titleOf(sweep.lossy[0].within({}), sweep.lossy[0].chunkBytes > 0)) +
                         ": ratio against error",
                .caption = qt(captionOf(run)),
                .notice = qt(noticeOn(run)),
                .legend = codecLegend(sweep.lossy, hiddenNames, theme)};
  for (const bool isPercent :
       distinct(sweep.lossy, [](const Result& result) { return result.bound.isPercent; })) {
    Plot plot{.x = errorAxis(measure, isPercent), .y = axisFor({Metric::Ratio, true}, {})};
    for (ErrorSweep::Series series : sweep.series) {
      std::erase_if(series, [&](const Result& result) { return result.bound.isPercent != isPercent; });
      if (!series.empty() && !hiddenNames.contains(qt(series[0].spec.codec->name)))
        addSeries(plot, series, measure, theme);
    }
    plot.pointsEndLines = measure == ErrorMeasure::Bound;
    if (!plot.pointsEndLines) makeRoomForNames(plot);
    if (const auto& best = sweep.lossless)
      plot.rules << PlotRule{best->ratio(), Qt::Horizontal,
                             qt("lossless: " + best->label() + ", " + formatNumber(best->ratio()))};
    plot.legend = keyToMarks(plot, theme);
    plot.emptyText =
        hiddenNames.isEmpty() ? "No value has moved." : "Click a codec in the legend to show it again.";
    figure.plots << plot;
  }
  if (figure.plots.size() > 1) shareRatioAxis(figure.plots);
  figure.columns = static_cast<int>(figure.plots.size());
  return figure;
}

}  // namespace

// Every ticked codec is measured lossless too, since the best of them is what a loss has to beat.
std::vector<RowKey> lossyRows(const ViewInput& input) {
  const Ticked& ticked = input.ticked;
  if (!input.dataset) return {};
  Loss loss = ticked.loss;
  if (ticked.ladderOfBounds) loss.bounds = ladderWith(loss.bounds);
  std::vector<RowKey> rows = loss.addTo(planRows({input.dataset}, ticked.specs, ticked.chunkBytes));

  std::vector<Spec> bounded;
  for (const RowKey& row : rows) {
    if (row.isLossy()) bounded.push_back(row.spec);
  }
  if (bounded.empty() && ticked.extraRows.empty()) return {};
  std::erase_if(rows, [kept = ticked.toSweep(bounded)](const RowKey& row) {
    return row.isLossy() && std::ranges::count(kept, row.spec.text, &Spec::text) == 0;
  });
  rows.insert(rows.end(), ticked.extraRows.begin(), ticked.extraRows.end());
  return distinct(rows, std::identity());
}

QString whyNothingLossy(const ErrorSweep& sweep, const ViewInput& input) {
  const Ticked& ticked = input.ticked;
  const auto hasFailed = [](const Result& result) {
    return !result.measured() && !result.caveats.problem.empty();
  };
  if (!input.dataset) return {};
  if (std::ranges::any_of(sweep.lossy, hasFailed) && !input.isMeasuring)
    return "No codec could keep a bound here. Click a row to see why.";
  if (!input.isLive)
    return "This run has no lossy rows of it. 'packscope-cli bench --error 0.1%' measures some.";
  if (!input.dataset->hasFloats())
    return "Only floats can move within a bound, and this has none. If it is a plain file of them, name "
           "their type in the Data view.";
  if (!ErrorBound{true, 1}.reaches(*input.dataset)) return qt(whyNoLoss(*input.dataset));
  if (!ticked.loss.rounds && std::ranges::none_of(ticked.specs, &Spec::takesBound))
    return "No ticked codec takes an error bound. Tick those that do, or put round+ before the others.";
  if (!ticked.ladderOfBounds && ticked.loss.bounds.empty())
    return "Type a Max error in the sidebar, or switch Range of bounds on.";
  return {};
}

LossyChoice::LossyChoice(const ErrorSweep& sweep, const ViewInput& input) {
  const std::vector<ErrorBound>& given = input.ticked.loss.bounds;
  const auto picked = std::ranges::find(sweep.lossy, input.selected.toStdString(), &RowKey::id);
  const bool isPicked = picked != sweep.lossy.end();
  gain = sweep.gainWithin(input.options.bound);
  if (!gain)
    gain = sweep.gainWithin(isPicked ? picked->bound : given.empty() ? sweep.middleBound() : given[0]);
  if (isPicked || gain) row = isPicked ? *picked : gain->smallest;
}

bool canBeLossy(const ViewInput& input, const StoredRun* saved) {
  return saved ? hasLossyRows(saved->keys())
               : std::ranges::any_of(input.ticked.datasets, &Dataset::hasFloats);
}

static ViewResult drawLossy(const ResultsPtr& results, const ViewInput& input) {
  const auto sweep = std::make_shared<const ErrorSweep>(results->shortlisted);
  const auto [gain, row] = LossyChoice(*sweep, input);
  const bool isEarly = std::ranges::count(results->all, Status::Pending, &Result::status) > 0;

  ViewResult result{
      .verdict = gain                    ? qt(about(*input.dataset, isEarly) + verdictOn(*gain))
                 : sweep->series.empty() ? "There is nothing lossy to show yet."
                                         : "Nothing is measured within that bound.",
      .isEarly = isEarly || !gain,
      .whyEmpty = whyNothingLossy(*sweep, input),
      .finding = gain ? verdictOn(*gain) : "",
      .grid = lossGrid({sweep, &sweep->lossy}),
      .selected = row ? qt(row->id()) : QString(),
      .table = [results] { return benchTable(results->all); },
      .choices =
          [sweep] { return choicesOf(std::shared_ptr<const std::vector<Result>>(sweep, &sweep->lossy)); }};
  if (gain && gain->smallest.worst.bound > 0)
    result.remark = qt(describeBound(gain->smallest.bound, *input.dataset) + ' ' +
                       describeOutliers(input.dataset->items));
  if (sweep->series.empty()) return result;
  result.figure = [=, options = input.options](const Theme& theme) {
    return errorFigure(*sweep, results->run, options.errorMeasure, options.hiddenNames, theme);
  };
  return result;
}

View lossyView() {
  return {"lossy",   "Lossy", View::Scope::OneDataset, lossyRows, drawLossy, {{ReportTopic::Lossy, 4}},
          canBeLossy};
}

}  // namespace packscope
