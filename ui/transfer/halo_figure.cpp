#include "ui/transfer/halo_figure.h"

#include <fmt/format.h>

#include "core/words/transfer_words.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

constexpr double picoseconds = 1e12;

template <class Values>
PlotAxis doublingAxis(const QString& title, const Values& values, const char* suffix) {
  PlotAxis axis{title, true};
  for (const int value : values)
    axis.names << Tick{static_cast<double>(value), QString::number(value) + suffix};
  return axis;
}

}  // namespace

Figure haloFigure(const HaloStudy& study, int side, int gpus, const QSet<QString>& hidden,
                  const Theme& theme) {
  const PlotAxis byGpus =
      doublingAxis("GPUs, on a " + QString::number(side) + "³ lattice", haloGpuCounts, "");
  const PlotAxis bySide = doublingAxis(QString("Lattice, on %1 GPUs").arg(gpus), haloSides, "³");
  const PlotAxis time{"ps a spin update (log)", true};
  const PlotAxis efficiency{"Parallel efficiency", false, Interval{0, 108},
                            [](double percent) { return QString::number(percent) + '%'; }};
  Figure figure{.theme = theme,
                .title = "Halo exchange in a 3D Heisenberg spin glass (simulated)",
                .caption = qt(fmt::format("Simulated with the H100's kernel times and the {} bus, {}.",
                                          study.route.bus.name, nameOf(study.route.schedule))),
                .plots = {{.x = byGpus, .y = time},
                          {.x = bySide, .y = time},
                          {.x = byGpus, .y = efficiency},
                          {.x = bySide, .y = efficiency}},
                .columns = 2};
  const size_t ways = study.series.size() / 2;
  for (size_t i = 0; i < study.series.size(); ++i) {
    const HaloStudy::Series& series = study.series[i];
    const QString way = qt(wayOf(series));
    const bool dashed = i >= ways;
    const Marker marker{theme.series(std::array{1U, 2U, 5U, 0U, 8U}.at(i % ways)),
                        static_cast<unsigned>(std::array{3, 2, 5, 0, 7}.at(i % ways)), dashed};
    if (!dashed)
      figure.legend << LegendEntry{way, marker, LegendEntry::Kind::Marker, true, hidden.contains(way)};
    if (hidden.contains(way) || hidden.contains(qt(series.link.title))) continue;
    for (int panel = 0; panel < 4; ++panel) {
      Plot& plot = figure.plots[panel];
      PlotLine line{{}, marker.color, dashed ? 1.2 : 1.8, dashed ? Qt::DashLine : Qt::SolidLine};
      for (const Tick& tick : std::as_const(plot.x.names)) {
        const int at = static_cast<int>(tick.value);
        const HaloTiming& timing = series.timings.at(panel % 2 ? std::pair(at, gpus) : std::pair(side, at));
        line.values << QPointF(at, panel < 2 ? timing.secondsPerSpin * picoseconds : timing.efficiency * 100);
        // The id is the tooltip itself.
        const QString details =
            detailsTooltip(qt(series.link.title) + ", " + way,
                           {{"A spin update", qt(formatNumber(timing.secondsPerSpin * picoseconds)) + " ps"},
                            {"Efficiency", qt(formatNumber(timing.efficiency * 100)) + '%'}});
        plot.points << PlotPoint{line.values.back(), marker, {}, details, {}, false};
      }
      plot.lines << line;
    }
  }
  for (const auto& [first, style] : {std::pair{size_t{0}, Qt::SolidLine}, {ways, Qt::DotLine}}) {
    const QString title = qt(study.series[first].link.title);
    figure.legend << LegendEntry{title, {theme.text},           LegendEntry::Kind::Line,
                                 true,  hidden.contains(title), style};
  }
  figure.details = [](const QString& id) { return id; };
  return figure;
}

}  // namespace packscope
