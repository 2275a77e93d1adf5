#include "app/plot_command.h"

#include <QApplication>
#include <algorithm>

#include "app/route_options.h"
#include "app/shortlist_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/runs/run_source.h"
#include "ui/charts/figure_export.h"
#include "ui/explore/explore_figure.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

struct PlotRequest {
  std::string runPath;
  std::string figurePath;
  ExploreOptions explore;
  RouteOptions routing;
  std::optional<bool> xLogarithmic;
  std::optional<bool> yLogarithmic;
  ExportOptions image;
  std::optional<std::string> title;
  bool noCaption = false;
  bool dark = false;
  bool gray = false;

  int run();
  std::vector<Option> chartOptions();
  std::vector<Option> imageOptions();
};

int PlotRequest::run() {
  checkFigurePath(figurePath);
  explore.route = routing.routeOrDefault();
  explore.x.logarithmic = xLogarithmic.value_or(explore.x.logarithmic);
  explore.y.logarithmic = yLogarithmic.value_or(explore.y.logarithmic);
  const Run run = loadRun(runPath);
  const std::vector<Result> results = narrowed(allResults(run, explore), explore);
  if (std::ranges::none_of(results, &Result::measured))
    throw Error("{} has no measured results to plot", runPath);

  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "*.warning=false");  // About a desktop session, which this needs none of.
  int argc = 1;
  std::string name = "packscope";
  char* argv = name.data();
  const QApplication application(argc, &argv);
  Figure figure = exploreFigure(run, results, explore,
                                gray   ? Theme::grayscale()
                                : dark ? Theme::dark()
                                       : Theme::light());
  if (title) figure.title = qt(*title);
  if (noCaption) figure.caption.clear();
  Drawing(figure, image).save(figurePath);
  return success;
}

bool parseLogarithmic(const std::string& text) {
  const std::string name = lowercase(trimmed(text));
  if (name != "log" && name != "linear") throw UsageError("'{}' is neither log nor linear", text);
  return name == "log";
}

std::vector<Option> PlotRequest::chartOptions() {
  const auto axis = [](AxisChoice& choice) {
    return [&choice](const std::string& name) { choice = {parseMetric(name)}; };
  };
  const auto scale = [](std::optional<bool>& choice) {
    return [&choice](const std::string& name) { choice = parseLogarithmic(name); };
  };
  return {
      {"--x", "METRIC", "One of " + metricNames() + " (compress)", axis(explore.x), Option::Value,
       choices::metrics},
      {"--y", "METRIC", "The same (ratio)", axis(explore.y), Option::Value, choices::metrics},
      {"--x-scale", "log|linear", "Log, except for the ratio", scale(xLogarithmic), Option::Value,
       oneOf({"log", "linear"})},
      {"--y-scale", "log|linear", "The same", scale(yLogarithmic), Option::Value, oneOf({"log", "linear"})},
      {"--both-speeds", "", "Compression and decompression side by side", setFlag(explore.bothSpeeds),
       Option::Flag},
      {"--total", "", "One chart for the total of all datasets", setFlag(explore.total), Option::Flag},
      {"--frontier", "", "Show only the frontier", setFlag(explore.frontierOnly), Option::Flag},
      {"--hide", "CODEC", "Leave this codec out",
       [this](const std::string& name) { explore.hiddenCodecs << qt(lowercase(name)); }, Option::Repeated,
       choices::codecs},
  };
}

std::vector<Option> PlotRequest::imageOptions() {
  return {
      {"--size", "WxH", "In pixels (1600x1000)",
       [this](const std::string& text) { image.pixels = parseFigureSize(qt(text)); }},
      {"--dpi", "N", "The resolution, which gives the size in print (150)",
       [this](const std::string& text) { image.dotsPerInch = parseCount(text, 2400); }},
      {"--font", "POINTS", "The size of the usual text (to suit the figure)",
       [this](const std::string& text) { image.fontPoints = parseCount(text, 72); }},
      {"--title", "TEXT", "In place of the usual one; '' for none",
       [this](const std::string& text) { title = text; }},
      {"--no-caption", "", "Leave out the lines on the data, CPU and libraries", setFlag(noCaption),
       Option::Flag},
      {"--dark", "", "On a dark background", setFlag(dark), Option::Flag},
      {"--gray", "", "In shades of gray, for print", setFlag(gray), Option::Flag},
  };
}

}  // namespace

Command plotCommand() {
  const auto plot = std::make_shared<PlotRequest>();
  return {
      "plot",
      "Draw a saved run as PNG, SVG or PDF, with no display",
      "  packscope plot run.json -o figure.pdf\n"
      "  packscope plot run.json -o figure.png --x link-time --link 10gbe --size 2400x1500\n"
      "  packscope plot run.json -o figure.pdf --both-speeds --size 4296x2200 --dpi 600 --font 8 --gray",
      joined({{reading({"RUN", "", "A saved run, or the CSV of lzbench -o4", storeIn(plot->runPath),
                        Option::Required}),
               writing({"-o,--output", "FIGURE", "A name that ends in .png, .svg or .pdf",
                        storeIn(plot->figurePath), Option::Required})},
              plot->chartOptions(),
              shortlistOptions(plot->explore.shortlist),
              plot->imageOptions(),
              plot->routing.options()}),
      [plot] { return plot->run(); },
  };
}

}  // namespace packscope
