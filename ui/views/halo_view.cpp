#include "core/base/error.h"
#include "core/scenarios/halo_study.h"
#include "core/tables/transfer_tables.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"
#include "ui/views/view.h"

namespace packscope {
namespace {

using Series = HaloStudy::Series;

// A study, and the place in it that is looked at.
struct HaloPlace {
  std::shared_ptr<const HaloStudy> study;
  int side;
  int gpus;
  bool isByLattice;  // Otherwise the chart goes by the number of GPUs.
};

QString idOf(const Series& series) { return qt(series.link.title + ", " + wayOf(series)); }

Marker markerOf(const Series& series, const Theme& theme) {
  const size_t way = series.codec ? 4 : (series.path == Path::Direct ? 2 : 0) + (series.overlap ? 1 : 0);
  return {theme.series(std::array{1U, 2U, 5U, 0U, 8U}.at(way)), std::array{3U, 2U, 5U, 0U, 8U}.at(way)};
}

QString percentText(double share) { return QString::number(share * 100, 'f', 0) + '%'; }

QString spinText(const HaloTiming& timing) { return qt(formatNumber(timing.secondsPerSpin * 1e12)) + " ps"; }

QString tooltipOf(const Series& series, const HaloTiming& timing) {
  return detailsTooltip(
      idOf(series), {{"Efficiency", percentText(timing.efficiency)}, {"A spin update", spinText(timing)}});
}

// The efficiency of each way, on the chosen network. A point's id is its row's in the grid.
Figure haloFigure(const HaloPlace& view, const Theme& theme) {
  const std::span<const int> places = view.isByLattice ? std::span<const int>(haloSides) : haloGpuCounts;
  Plot plot{.x = {view.isByLattice ? QString("Lattice, on %1 GPUs").arg(view.gpus)
                                   : "GPUs, on a " + QString::number(view.side) + "³ lattice",
                  true, Interval{places.front() / 1.15, places.back() * 1.15}},
            .y = {"Parallel efficiency", false, Interval{0, 1.08}, percentText}};
  for (const int at : places)
    plot.x.names << Tick{static_cast<double>(at), QString::number(at) + (view.isByLattice ? "³" : "")};
  for (const Series& series : view.study->onNetwork()) {
    const QString way = qt(wayOf(series));
    const Marker marker = markerOf(series, theme);
    PlotLine line{way, {}, marker.color, 1.8};
    for (const int at : places) {
      const std::pair place = view.isByLattice ? std::pair(at, view.gpus) : std::pair(view.side, at);
      const bool isChosen = place == std::pair(view.side, view.gpus);
      line.values << QPointF(at, series.timings.at(place).efficiency);
      plot.points << PlotPoint{line.values.back(),
                               marker,
                               isChosen ? percentText(line.values.back().y()) : QString(),
                               isChosen ? idOf(series) : QString(),
                               {},
                               isChosen,
                               way};
    }
    plot.lines << line;
    plot.legend << LegendEntry{way, marker}.explained(
        QString(series.path == Path::Direct ? "The planes go from the GPU straight to the network."
                                            : "The planes go through the host's memory.") +
        (series.overlap ? "\nThey travel while the rest of the lattice is updated." : "") +
        (series.codec ? "\nThey are compressed on the way." : ""));
  }
  return {.theme = theme,
          .title = qt("Halo exchange over " + view.study->route.link.title + " (simulated)"),
          .plots = {plot}};
}

Grid haloGrid(const HaloPlace& view) {
  using Of = const Series&;
  const auto timing = [place = std::pair(view.side, view.gpus)](Of series) {
    return series.timings.at(place);
  };
  return gridOf<Series>(
      {view.study, &view.study->series},
      {{{"Way", 230, false},
        [](Of series) {
          return GridCell{.text = qt(wayOf(series)), .marker = markerOf(series, currentTheme())};
        }},
       {{"Efficiency", 190, true, "One GPU's time ÷ (the GPUs × their time)"},
        [timing](Of series) {
          const double share = timing(series).efficiency;
          return GridCell{.text = percentText(share),
                          .sortValue = share,
                          .bar = share,
                          .barColor = markerOf(series, currentTheme()).color};
        }},
       {{"A spin update", 120},
        [timing](Of series) {
          return GridCell{spinText(timing(series)), timing(series).secondsPerSpin};
        }},
       {{"Network", 130, false}, [](Of series) { return GridCell{qt(series.link.title)}; }}},
      idOf, [timing](Of series) { return tooltipOf(series, timing(series)); });
}

std::vector<RowKey> haloRows(const ViewInput& input) {
  return input.dataset ? planRows({input.dataset}, input.ticked.specs, defaultTransferChunk)
                       : std::vector<RowKey>();
}

ViewResult drawHalo(const ResultsPtr& results, const ViewInput& input) {
  if (!input.dataset) return {"There are no planes to send yet.", true};
  const ViewOptions& options = input.options;
  if (!options.route.bus.hasGpu()) throw UsageError("the halo exchange needs a bus with a GPU");
  const Run& run = results->run;
  const auto study = std::make_shared<const HaloStudy>(options.route, run.rows, options.latticeSide);
  const HaloPlace place{study, options.latticeSide, options.gpus, options.byLattice};
  const bool isEarly = std::ranges::count(run.rows, Status::Pending, &Row::status) > 0 ||
                       (study->codec && study->codec->status != Status::Ok);
  const QString verdict = qt(about(*input.dataset, isEarly) + verdictOn(*study, place.side, place.gpus));
  const auto figure = [=](const Theme& theme) {
    Figure drawn = haloFigure(place, theme);
    drawn.notice = qt(noticeOn(results->run));
    drawn.caption = verdict + qt(" Simulated with the H100's kernel times on " + describe(study->route) +
                                 ". " + captionOf(results->run));
    return drawn;
  };
  const auto charts = [figure](const Theme& theme) {
    Figure chart = figure(theme);
    chart.notice.prepend(
        "Simulated: slabs of a lattice swap boundary planes, which compress as this data does. Direct is "
        "CUDA-aware MPI. ");
    return QList{chart};
  };
  return {.verdict = verdict,
          .isEarly = isEarly,
          .figure = figure,
          .charts = charts,
          .grid = haloGrid(place),
          .table = [study] { return haloTable(*study); },
          .choices =
              [study] {
                return study->codec
                           ? Choices{Choice::of(std::make_shared<const Result>(resultOf(*study->codec)))}
                           : Choices();
              }};
}

}  // namespace

View haloView() {
  return {.name = "halo",
          .title = "Multi-GPU halo exchange",
          .scope = View::Scope::OneDataset,
          .rows = haloRows,
          .draw = drawHalo,
          .isAboutTheData = false};
}

}  // namespace packscope
