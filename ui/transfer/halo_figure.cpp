#include "ui/transfer/halo_figure.h"

#include "core/words/transfer_words.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

using Series = HaloStudy::Series;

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

}  // namespace

Figure haloFigure(const HaloView& view, const Theme& theme) {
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
    plot.legend << LegendEntry{way, marker};
  }
  return {.theme = theme,
          .title = qt("Halo exchange over " + view.study->route.link.title + " (simulated)"),
          .plots = {plot},
          .details = [view](const QString& id) {
            const Series& series = *std::ranges::find(view.study->series, id, idOf);
            return tooltipOf(series, series.timings.at({view.side, view.gpus}));
          }};
}

Grid haloGrid(const HaloView& view) {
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

}  // namespace packscope
