#include "ui/transfer/halo_figure.h"

#include <fmt/format.h>

#include "core/analysis/result.h"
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

QString HaloStudy::Series::way() const {
  return qt(nameOf(path)) + (overlap ? ", overlap" : "") + (compressed ? ", codec" : "");
}

HaloStudy::HaloStudy(const Route& route, const Link& infiniBand, const std::vector<DatasetPtr>& halos,
                     const std::vector<Row>& rows)
    : route_(route) {
  for (size_t i = 0; i < halos.size(); ++i) {
    const int side = haloSides.at(i);
    const auto time = [&](const Row& row) {
      return simulateHalo({side, 2, {infiniBand, route.bus, route.pageable, route.threads}, false, &row})
          .secondsPerSpin;
    };
    for (const Row& row : rows) {
      // A codec that shrinks nothing is only the cost of its attempt, and would win by giving up soonest.
      if (row.dataset != halos[i] || !canSimulate(row) || resultOf(row).ratio() <= 1) continue;
      if (!bestCodecs_.contains(side) || time(row) < time(bestCodecs_.at(side)))
        bestCodecs_.insert_or_assign(side, row);
    }
  }
  for (const Link& link : {infiniBand, findLink(linkPresets(), "apenet")}) {
    for (const Path path : {Path::Staged, Path::Direct}) {
      for (const bool overlap : {false, true}) series_.push_back({link, path, overlap, false});
    }
    if (bestCodecs_.size() == haloSides.size()) series_.push_back({link, Path::Staged, true, true});
  }
  for (Series& series : series_) {
    const Route way{series.link, route.bus, route.pageable, route.threads, route.schedule, series.path};
    for (const int side : haloSides) {
      for (const int gpus : haloGpuCounts) {
        series.timings[{side, gpus}] = simulateHalo(
            {side, gpus, way, series.overlap, series.compressed ? &bestCodecs_.at(side) : nullptr});
      }
    }
  }
}

Figure HaloStudy::figure(int side, int gpus, const QSet<QString>& hidden, const Theme& theme) const {
  const PlotAxis byGpus =
      doublingAxis("GPUs, on a " + QString::number(side) + "³ lattice", haloGpuCounts, "");
  const PlotAxis bySide = doublingAxis(QString("Lattice, on %1 GPUs").arg(gpus), haloSides, "³");
  const PlotAxis time{"ps a spin update (log)", true};
  const PlotAxis efficiency{"Parallel efficiency", false, Interval{0, 108},
                            [](double percent) { return QString::number(percent) + '%'; }};
  Figure figure{.theme = theme,
                .title = "Halo exchange in a 3D Heisenberg spin glass (simulated)",
                .caption = qt(fmt::format("Simulated with the H100's kernel times and the {} bus, {}.",
                                          route_.bus.name, nameOf(route_.schedule))),
                .plots = {{.x = byGpus, .y = time},
                          {.x = bySide, .y = time},
                          {.x = byGpus, .y = efficiency},
                          {.x = bySide, .y = efficiency}},
                .columns = 2};
  const size_t ways = series_.size() / 2;
  for (size_t i = 0; i < series_.size(); ++i) {
    const Series& series = series_[i];
    const bool dashed = i >= ways;
    const Marker marker{theme.series(std::array{1U, 2U, 5U, 0U, 8U}.at(i % ways)),
                        static_cast<unsigned>(std::array{3, 2, 5, 0, 7}.at(i % ways)), dashed};
    if (!dashed)
      figure.legend << LegendEntry{series.way(), marker, LegendEntry::Kind::Marker, true,
                                   hidden.contains(series.way())};
    if (hidden.contains(series.way()) || hidden.contains(qt(series.link.title))) continue;
    for (int panel = 0; panel < 4; ++panel) {
      Plot& plot = figure.plots[panel];
      PlotLine line{{}, marker.color, dashed ? 1.2 : 1.8, dashed ? Qt::DashLine : Qt::SolidLine};
      for (const Tick& tick : std::as_const(plot.x.names)) {
        const int at = static_cast<int>(tick.value);
        const HaloTiming& timing = series.timings.at(panel % 2 ? std::pair(at, gpus) : std::pair(side, at));
        line.values << QPointF(at, panel < 2 ? timing.secondsPerSpin * picoseconds : timing.efficiency * 100);
        // The id is the tooltip itself.
        const QString details =
            detailsTooltip(qt(series.link.title) + ", " + series.way(),
                           {{"A spin update", qt(formatNumber(timing.secondsPerSpin * picoseconds)) + " ps"},
                            {"Efficiency", qt(formatNumber(timing.efficiency * 100)) + '%'}});
        plot.points << PlotPoint{line.values.back(), marker, {}, details, {}, false};
      }
      plot.lines << line;
    }
  }
  for (const auto& [first, style] : {std::pair{size_t{0}, Qt::SolidLine}, {ways, Qt::DotLine}}) {
    const QString title = qt(series_[first].link.title);
    figure.legend << LegendEntry{title, {theme.text},           LegendEntry::Kind::Line,
                                 true,  hidden.contains(title), style};
  }
  figure.details = [](const QString& id) { return id; };
  return figure;
}

Table HaloStudy::table() const {
  Table table{{"lattice_side", "gpus", "link", "bus", "path", "overlap", "spec", "ns_per_spin", "efficiency",
               "note"}};
  for (const Series& series : series_) {
    for (const auto& [key, timing] : series.timings) {
      table.rows.push_back({key.first, key.second, series.link.name, route_.bus.name,
                            std::string(nameOf(series.path)), series.overlap,
                            series.compressed ? bestCodecs_.at(key.first).spec.text : "none",
                            timing.secondsPerSpin * 1e9, timing.efficiency, "simulated"});
    }
  }
  return table;
}

QString HaloStudy::verdict(int side, int gpus) const {
  const auto efficiencyOf = [&](const Series& series) {
    return series.timings.at({side, gpus}).efficiency * 100;
  };
  const auto ways = std::span(series_).first(series_.size() / 2);
  const Series& best = *std::ranges::max_element(ways, {}, efficiencyOf);
  std::string text = fmt::format(
      "On {} GPUs and {}, the best way ({}) reaches {:.0f}% efficiency, and plain staged copies {:.0f}%.",
      gpus, best.link.title, best.way().toStdString(), efficiencyOf(best), efficiencyOf(ways[0]));
  if (ways.back().compressed) {
    const Row& codec = bestCodecs_.at(side);
    const double saved = 1 - 1 / resultOf(codec).ratio();
    constexpr double little = 0.25;
    text += fmt::format(
        " These floats {}compress: {} saves {:.0f}% of the bytes, and with it efficiency is {:.0f}%.",
        saved < little ? "barely " : "", codec.spec.label(), saved * 100, efficiencyOf(ways.back()));
  }
  return qt(text);
}

}  // namespace packscope
