#include <cmath>
#include <set>

#include "core/analysis/batch_sweep.h"
#include "core/analysis/chunk_sweep.h"
#include "core/analysis/ranking.h"
#include "core/base/text.h"
#include "core/tables/result_tables.h"
#include "core/words/batch_words.h"
#include "core/words/conclusions.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/lane_plot.h"
#include "ui/views/result_grid.h"
#include "ui/views/result_plot.h"
#include "ui/views/sweep.h"

namespace packscope {
namespace {

// Every size of batch has the same bytes, so a caption names them once.
Run withItsInputOnce(Run run, const Dataset& largest) {
  Dataset input = largest;
  input.title = titleOfInput(input);
  input.cutting = {};
  input.messages = {{input.measuredBytes}};
  const auto shared = std::make_shared<const Dataset>(std::move(input));
  for (Row& row : run.rows) row.dataset = shared;
  return run;
}

// Of many, the few that somebody would choose: those of the verdict, the best without steps, the fastest, and
// the best in each size of batch.
std::set<std::string> worthDrawing(const BatchSweep& sweep, Metric speed) {
  constexpr size_t most = 6;
  std::set<std::string> names;
  std::vector<Result> all;
  for (const SweepSeries& one : sweep.series) {
    if (one[0].spec.isPlainCopy()) continue;
    names.insert(one[0].name());
    std::ranges::copy(one, std::back_inserter(all));
  }
  if (names.size() <= most + 1) return names;
  names.clear();
  if (const auto found = sweep.finding())
    names = {found->smallest.name(), found->enough.name(), found->best.name()};
  const auto addBest = [&](Metric metric, const std::function<bool(const Result&)>& competes) {
    std::vector<Result> rivals;
    std::ranges::copy_if(all, std::back_inserter(rivals), competes);
    const Leaders leaders(rivals, metric);
    if (!leaders.all.empty() && names.size() < most) names.insert(leaders.all[0].name());
  };
  const auto isPlain = [](const Result& result) { return result.spec.steps.isEmpty(); };
  addBest(Metric::Ratio, isPlain);
  addBest(speed, [&](const Result& result) { return isPlain(result) && result.shrinks(); });
  addBest(Metric::Ratio, [](const Result& result) { return result.spec.steps.dictionaryBytes > 0; });
  for (const uint64_t lines : sweep.batches)
    addBest(Metric::Ratio, [lines](const Result& result) { return linesPerBatchOf(result) == lines; });
  return names;
}

// The series that are not `named` are faint and can be hovered over or, without `others`, are left out.
struct BatchChart {
  const BatchSweep& sweep;
  const ViewOptions& options;
  const Theme& theme;
  std::set<std::string> named;
  bool hasOthers;
  QString advised;  // The id of the verdict's point.

  Plot plotOf(const Plot& axes, std::vector<SweepSeries> series, Metric metric,
              const std::function<double(const Result&)>& xOf) const {
    const auto pointFor = [&](const SweepSeries& /*series*/, const Result& result) {
      PlotPoint point = pointOf(result, metric, metric, theme);
      point.value.setX(xOf(result));
      return point;
    };
    const auto others = std::stable_partition(series.begin(), series.end(), [this](const SweepSeries& one) {
      return named.contains(one[0].name());
    });
    Plot plot = seriesPlot(axes, {series.begin(), others}, options.hiddenNames, theme, pointFor);
    if (!hasOthers) return plot;
    Plot faint = seriesPlot({}, {others, series.end()}, options.hiddenNames, theme, pointFor);
    for (PlotLine& line : faint.lines) line = {line.name, line.values, theme.tinted(line.color, 0.25)};
    for (PlotPoint& point : faint.points) {
      point.series = point.name();
      point.label.clear();
      point.marker.color = theme.tinted(point.marker.color, 0.4);
      point.prominent = false;
      point.isQuiet = true;
    }
    plot.lines = faint.lines + plot.lines;
    plot.points = faint.points + plot.points;
    return plot;
  }

  Plot delayPlot() const {
    std::vector<SweepSeries> keepingUp = sweep.series;
    for (SweepSeries& one : keepingUp)
      std::erase_if(one, [this](const Result& result) { return !sweep.delayOf(result).keepsUp(); });
    std::erase_if(keepingUp, [](const SweepSeries& one) { return one.empty(); });
    Plot axes{.x = timeAxis(), .y = axisFor({Metric::Ratio}, {})};
    axes.x.title = "Delay at " + qt(lineRatePhrase(sweep.linesPerSecond)) + ", before sending (log)";
    if (keepingUp.empty()) axes.emptyText = "No codec keeps up with so many lines.";
    Plot plot = plotOf(axes, keepingUp, Metric::Ratio,
                       [this](const Result& result) { return sweep.delayOf(result).seconds().median; });
    for (PlotPoint& point : plot.points) {
      if (point.id != advised) continue;
      point.series = point.name();
      point.label = "advised";
      point.prominent = true;
    }
    return plot;
  }

  Plot speedPlot() const {
    PlotAxis lines{"Lines in a batch (log)", true};
    for (const uint64_t count : sweep.batches)
      lines.names << Tick{static_cast<double>(count), QString::number(count)};
    return plotOf({.x = lines, .y = axisFor({options.xMetric()}, {})}, sweep.series, options.xMetric(),
                  [](const Result& result) { return static_cast<double>(linesPerBatchOf(result)); });
  }

  Figure figure(const Run& measured, const std::string& finding, const std::string& conclusion) const {
    std::vector<Result> drawn;
    size_t count = 0;
    for (const SweepSeries& series : sweep.series) {
      count += series[0].spec.isPlainCopy() ? 0 : 1;
      if (hasOthers || named.contains(series[0].name())) drawn.push_back(series[0]);
    }
    const Run run = withItsInputOnce(measured, *sweep.series[0].back().dataset);
    const QString input = qt(run.rows[0].dataset->title);
    const bool isChosen = named.size() < count && !hasOthers;
    return {.theme = theme,
            .title = input + ": what batching gains, and its delay",
            .caption = qt(trimmed(finding + ' ' + meaningOfDelay + ' ' + captionOf(run))),
            .notice = (qt(noticeOn(run)) +
                       (isChosen ? QString(" Shown: the leaders among %1 configurations.").arg(count) : ""))
                          .trimmed(),
            .plots = {delayPlot(), speedPlot()},
            .legend = codecLegend(drawn, options.hiddenNames, theme),
            .conclusion = conclusion.empty() ? QString() : input + ": " + qt(conclusion)};
  }
};

Grid batchGrid(const std::shared_ptr<const BatchSweep>& sweep) {
  using Of = const SweepLine&;
  const auto partOfDelay = [](double seconds) {
    return GridCell{.text = qt(formatWait(seconds)), .sortValue = seconds, .color = currentTheme().muted};
  };
  std::vector<ColumnOf<SweepLine>> columns{
      {{"Lines", 64},
       [](Of line) {
         const uint64_t lines = linesPerBatchOf(line.result);
         return GridCell{qt(formatCount(lines)), static_cast<double>(lines)};
       }},
      {{"Ratio", 70}, [](Of line) { return valueCell(line.result, Metric::Ratio); }},
      {{"Delay", 80, true, meaningOfDelay},
       [=](Of line) {
         const BatchDelay delay = sweep->delayOf(line.result);
         return GridCell{.text = qt(describe(delay)),
                         .sortValue = delay.keepsUp() ? delay.seconds().median : HUGE_VAL,
                         .color = delay.keepsUp() ? QColor() : currentTheme().danger};
       }},
      {{"Filling", 76, true, "How long the first line waits for the others"},
       [=](Of line) { return partOfDelay(sweep->delayOf(line.result).waitSeconds); }},
      {{"Load", 70, true, "The share of the time that is spent compressing"}, [=](Of line) {
         const double percent = sweep->delayOf(line.result).load * 100;
         return GridCell{
             .text = qt(formatNumber(percent, 2)) + '%', .sortValue = percent, .color = currentTheme().muted};
       }}};
  for (const auto& [speed, width] : {std::pair{Metric::CompressSpeed, 124}, {Metric::DecompressSpeed, 138}}) {
    columns.push_back({{qt(infoOf(speed).heading), width},
                       [speed = speed](Of line) { return valueCell(line.result, speed); }});
  }
  return sweepGrid({sweep, &sweep->series}, columns);
}

std::vector<RowKey> batchRows(const ViewInput& input) {
  const Ticked& ticked = input.ticked;
  std::vector<RowKey> rows =
      withoutSlowCodecsInManyPieces(planRows(ticked.batches, ticked.toSweep(ticked.specs), 0));
  // In the user's own batches all that is ticked competes, as it does in the other views.
  for (const DatasetPtr& batched : ticked.batches) {
    if (batched->cutting == input.dataset->cutting)
      std::ranges::move(planRows({batched}, ticked.specs, 0), std::back_inserter(rows));
  }
  return distinct(rows, std::identity());
}

ViewResult drawBatches(const ResultsPtr& results, const ViewInput& input) {
  const QString whyNone =
      !input.isLive ? "This run has no range of batches. Repeat --batch in 'packscope-cli bench' for one."
      : input.dataset && !input.dataset->cutting.linesPerMessage
          ? "Batches are of lines. Choose “lines” under Cut into."
          : "What batching gains shows once a codec is measured in two sizes of batch.";
  if (!input.dataset) return {whyNone};
  const double rate = input.options.linesPerSecond.value_or(results->run.request.linesPerSecond);
  const auto sweep = std::make_shared<const BatchSweep>(results->shortlisted, rate);
  const ViewOptions& options = input.options;
  const BatchSweep shown(withoutHidden(results->shortlisted, options.hiddenNames), rate);
  ViewResult result = sweepResult(results, input, verdictOn(shown), whyNone);
  if (!result.finding.empty())
    result.verdict =
        qt(titleOfInput(*input.dataset) + (result.isEarly ? ", so far: " : ": ") + result.finding +
           (input.isLive ? " Decide has the quickest way to send a backlog." : ""));
  result.table = [=] { return benchTable(results->all, {}, rate); };
  result.grid = batchGrid(sweep);
  if (sweep->batches.size() < (input.isLive ? 1 : 2)) return result;
  std::set<std::string> named = worthDrawing(*sweep, options.xMetric());
  if (const auto found = shown.finding()) {
    named.insert({found->smallest.name(), found->enough.name(), found->best.name()});
    result.selected = qt(found->enough.id());
  }
  for (const SweepSeries& one : sweep->series) {
    if (!one[0].spec.isPlainCopy() && (options.everyLevel || one[0].name() == options.codec))
      named.insert(one[0].name());
  }
  const auto figure = [=, finding = result.finding, advised = result.selected.value_or(""),
                       conclusion = conclusionOn(shown)](const std::set<std::string>& names, bool hasOthers,
                                                         const Theme& theme) {
    return BatchChart{*sweep, options, theme, names, hasOthers, advised}.figure(results->run, finding,
                                                                                conclusion);
  };
  result.figure = std::bind_front(figure, named, false);
  named.insert(input.ticked.picked.begin(), input.ticked.picked.end());
  result.charts = [figure, named](const Theme& theme) { return QList{figure(named, true, theme)}; };
  return result;
}

bool hasBatches(const ViewInput& input, const StoredRun* saved) {
  if (!saved) return input.dataset && input.dataset->cutting.linesPerMessage;
  std::vector<uint64_t> sizes = distinct(saved->keys(), linesPerBatchOf);
  std::erase(sizes, 0);
  return sizes.size() > 1;
}

}  // namespace

View batchView() {
  return {"batches", "Batches",   View::Scope::OneInput,
          batchRows, drawBatches, {{ReportTopic::Batches, 4, true}},
          hasBatches};
}

}  // namespace packscope
