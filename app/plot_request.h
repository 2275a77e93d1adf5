#pragma once

#include "app/route_options.h"
#include "core/analysis/error_sweep.h"
#include "ui/charts/figure_export.h"
#include "ui/explore/explore_figure.h"

namespace packscope {

// What `plot` was asked for.
struct PlotRequest {
  std::vector<std::string> runPaths;
  std::string figurePath;
  std::string csvPath;
  std::string view = "explore";
  std::vector<std::string> datasets;
  std::vector<std::pair<std::string, std::string>> newNames;
  std::optional<uint64_t> chunkBytes;
  ErrorBound bound;
  unsigned panel = 0;
  ExploreOptions explore;
  bool choosesView = false;
  bool choosesX = false;
  ErrorMeasure errorMeasure = ErrorMeasure::Bound;
  RouteOptions routing;
  std::optional<bool> xLogarithmic;
  std::optional<bool> yLogarithmic;
  const FigurePreset* preset = figurePresets().data();
  std::optional<std::string> size;
  std::optional<unsigned> dotsPerInch;
  std::optional<unsigned> fontPoints;
  std::optional<std::string> title;
  bool showTime = false;
  bool noCaption = false;
  bool dark = false;
  bool gray = false;
  std::string imageOption;  // The last given of those that a report has no use for.

  const Theme& theme() const { return gray ? Theme::grayscale() : dark ? Theme::dark() : Theme::light(); }
};

// An image or a report, by the ending of `figurePath`.
void writePlot(PlotRequest request);

}  // namespace packscope
