#include "app/plot_command.h"

#include <QApplication>

#include "app/shortlist_options.h"
#include "core/base/error.h"
#include "core/runs/run_file.h"
#include "core/transfer/user_links.h"
#include "ui/charts/figure_export.h"
#include "ui/explore/explore_figure.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

struct PlotRequest {
  std::string runPath;
  std::string figurePath;
  ExploreOptions explore;
  ExportOptions image;
  bool dark = false;

  int run() const;
};

int PlotRequest::run() const {
  checkFigurePath(qt(figurePath));
  const Run run = loadRun(runPath);
  const std::vector<Result> results = shownResults(run, explore);
  if (std::ranges::none_of(results, &Result::measured))
    throw Error("{} has no measured results to plot", runPath);

  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "*.warning=false");  // About a desktop session, which this needs none of.
  int argc = 1;
  std::string name = "packscope";
  char* argv = name.data();
  const QApplication application(argc, &argv);
  Drawing(exploreFigure(run, results, explore, dark ? Theme::dark() : Theme::light()), image)
      .save(qt(figurePath));
  return success;
}

}  // namespace

Command plotCommand() {
  const auto plot = std::make_shared<PlotRequest>();
  const auto axis = [](AxisChoice& choice) {
    return [&choice](const std::string& name) { choice = {parseMetric(name)}; };
  };
  return {
      "plot",
      "Draw a saved run as PNG, SVG or PDF, with no display",
      "  packscope plot run.json -o figure.pdf\n"
      "  packscope plot run.json -o figure.png --x decompress --size 2400x1500",
      joined({{
                  {"RUN", "", "A run saved by the window or by packscope-cli bench --json",
                   storeIn(plot->runPath), Option::Required},
                  {"-o,--output", "FIGURE", "A name that ends in .png, .svg or .pdf",
                   storeIn(plot->figurePath), Option::Required},
                  {"--x", "METRIC", "One of " + metricNames() + " (compress)", axis(plot->explore.x)},
                  {"--y", "METRIC", "The same (ratio)", axis(plot->explore.y)},
                  {"--link", "NAME", "For the metric link-time (1gbe)",
                   [plot](const std::string& name) { plot->explore.route.link = findAnyLink(name); }},
                  {"--size", "WxH", "In pixels (1600x1000)",
                   [plot](const std::string& text) { plot->image.pixels = parseFigureSize(qt(text)); }},
                  {"--both-speeds", "", "Compression and decompression side by side",
                   setFlag(plot->explore.bothSpeeds), Option::Flag},
                  {"--total", "", "One chart for the total of all datasets", setFlag(plot->explore.total),
                   Option::Flag},
                  {"--dark", "", "On a dark background", setFlag(plot->dark), Option::Flag},
                  {"--frontier", "", "Show only the frontier", setFlag(plot->explore.frontierOnly),
                   Option::Flag},
              },
              shortlistOptions(plot->explore.shortlist)}),
      [plot] { return plot->run(); },
  };
}

}  // namespace packscope
