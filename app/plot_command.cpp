#include "app/plot_command.h"

#include <algorithm>
#include <map>
#include <set>

#include "app/named_files.h"
#include "app/offscreen_application.h"
#include "app/route_options.h"
#include "app/shortlist_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/datasets/loader.h"
#include "core/os/output_files.h"
#include "core/runs/run_source.h"
#include "core/transfer/user_links.h"
#include "ui/charts/figure_export.h"
#include "ui/charts/figure_table.h"
#include "ui/compare/heat_figure.h"
#include "ui/compare/sweep_view.h"
#include "ui/explore/explore_figure.h"
#include "ui/lossy/error_figure.h"
#include "ui/support/text.h"
#include "ui/transfer/transfer_answer.h"

namespace packscope {
namespace {

const std::vector<std::string> viewNames{"explore", "transfer", "heat-map", "chunk-size", "threads", "lossy"};

struct PlotRequest {
  std::string runPath;
  std::string figurePath;
  std::string csvPath;
  std::string view = viewNames[0];
  std::vector<std::string> datasets;
  std::vector<std::pair<std::string, std::string>> newNames;
  std::optional<uint64_t> chunkBytes;
  ErrorBound bound;
  unsigned panel = 0;
  ExploreOptions explore;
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

  int run();
  Run chosenRun() const;
  Figure figureOf(const Run& run, const Theme& theme) const;
  std::vector<Option> contentOptions();
  std::vector<Option> chartOptions();
  std::vector<Option> imageOptions();
};

size_t indexAmong(const std::vector<std::string>& names, const std::string& text) {
  const auto found = std::ranges::find(names, lowercase(trimmed(text)));
  if (found == names.end()) throw UsageError("'{}' is none of {}", text, firstFew(names, ", "));
  return found - names.begin();
}

std::vector<DatasetPtr> datasetsCalled(const std::string& name, const Run& run) {
  std::vector<DatasetPtr> found;
  std::vector<std::string> names;
  for (const DatasetPtr& dataset : run.datasets()) {
    if (name == dataset->name || name == dataset->label() || name == dataset->title) found.push_back(dataset);
    names.push_back(dataset->label());
  }
  if (found.empty()) throw UsageError("the run has no dataset '{}', but {}", name, firstFew(names, "; "));
  return found;
}

Run PlotRequest::chosenRun() const {
  Run run = loadRun(runPath);
  std::set<DatasetPtr> kept;
  for (const std::string& name : datasets)
    std::ranges::copy(datasetsCalled(name, run), std::inserter(kept, kept.end()));
  std::map<DatasetPtr, DatasetPtr> renamed;
  for (const auto& [name, newName] : newNames) {
    for (const DatasetPtr& dataset : datasetsCalled(name, run)) {
      Dataset copy = *dataset;
      copy.title = newName + (name == copy.name ? copy.label().substr(name.size()) : "");
      renamed[dataset] = std::make_shared<const Dataset>(std::move(copy));
    }
  }
  std::erase_if(run.rows, [&](const Row& row) {
    return (!kept.empty() && !kept.contains(row.dataset)) || (chunkBytes && row.chunkBytes != *chunkBytes) ||
           (bound && row.bound != bound && (row.isLossy() || view == "heat-map"));
  });
  if (bound && !hasLossyRows(run.rows))
    throw UsageError("{} has no such rows within {}", runPath, bound.text());
  for (Row& row : run.rows) {
    if (renamed.contains(row.dataset)) row.dataset = renamed[row.dataset];
  }
  return run;
}

Figure PlotRequest::figureOf(const Run& run, const Theme& theme) const {
  const std::vector<Result> results = narrowed(allResults(run, explore), explore);
  if (std::ranges::none_of(results, &Result::measured))
    throw Error("{} has no measured results to plot", runPath);
  if (view == "explore") return exploreFigure(run, results, explore, theme);
  if (view == "heat-map") return heatFigure({results, explore.y.metric, true}, run, explore.route, theme);

  const std::vector<DatasetPtr> all = run.datasets();
  if (all.size() > 1)
    throw UsageError("that view is of one dataset; choose one of the {} with --dataset", all.size());
  if (view == "lossy") {
    const ErrorSweep sweep(results);
    if (sweep.series.empty())
      throw Error("{} has no lossy results; 'bench --error 0.1%' measures some", runPath);
    return errorFigure(sweep, run, errorMeasure, explore.hiddenCodecs, theme);
  }
  if (view != "transfer") {
    if (view == "chunk-size" && !hasSeveralChunkSizes(results))
      throw Error("{} has only one chunk size", runPath);
    if (view == "threads" && infoOf(explore.x.metric).kind != MetricInfo::Speed)
      throw UsageError("--x must be a speed in that view");
    const auto sweep = (view == "threads" ? threadSweep() : chunkSizeSweep()).view(*all[0], results);
    if (!sweep->hasResults())
      throw Error("{} has no codec's results {}", runPath, view == "threads" ? "from --threads" : "to plot");
    return sweep->figure(run, explore.x.metric, explore.hiddenCodecs, theme);
  }
  Run shown = run;
  std::erase_if(shown.rows,
                [&](const Row& row) { return explore.hiddenCodecs.contains(qt(row.spec.codec->name)); });
  const TransferAnswer answer({all[0], defaultTransferChunk, explore.route, allLinks()}, std::move(shown));
  if (!answer.study().bestCodec())
    throw Error("{} has no codec's chunks to simulate a transfer with", runPath);
  return answer.joined(answer.curves(showTime, theme), answer.timelineOrWait(theme));
}

int PlotRequest::run() {
  checkFigurePath(figurePath);
  explore.route = routing.routeOrDefault();
  const double resolution = dotsPerInch.value_or(preset->dotsPerInch);
  const FigureSize image{parseFigureSize(qt(size.value_or(preset->size)), resolution), resolution,
                         fontPoints ? *fontPoints : preset->fontPoints};
  const Run run = chosenRun();
  explore.x.logarithmic = xLogarithmic.value_or(isBestLogarithmic(explore.x.metric, hasLossyRows(run.rows)));
  explore.y.logarithmic = yLogarithmic.value_or(isBestLogarithmic(explore.y.metric, hasLossyRows(run.rows)));

  const OffscreenApplication application;
  Figure figure = figureOf(run, gray ? Theme::grayscale() : dark ? Theme::dark() : Theme::light());
  if (panel) figure = figure.withOnlyPanel(panel - 1);
  if (title || preset->isForAPaper) figure.title = qt(title.value_or(""));
  if (noCaption || preset->isForAPaper) figure.caption.clear();
  const Drawing drawing(figure, image);
  drawing.save(figurePath);
  if (!csvPath.empty()) writeFileAtomically(outputPath(csvPath), toCsv(drawnTable(figure)));
  if (!drawing.warning().isEmpty()) printNote(drawing.warning().toStdString());
  return success;
}

std::vector<Option> PlotRequest::contentOptions() {
  return {
      {"--view", "NAME",
       "explore, transfer, heat-map of --y, chunk-size or threads with the speed --x, or lossy (explore)",
       [this](const std::string& text) { view = viewNames[indexAmong(viewNames, text)]; }, Option::Value,
       oneOf(viewNames)},
      {"--panel", "N", "Only that panel of the view, counted from 1",
       [this](const std::string& text) { panel = parseCount(text, mostPlots); }},
      {"--dataset", "NAME", "Only this dataset of the run", appendTo(datasets), Option::Repeated},
      {"--chunk", "SIZE", "Only this chunk size of the run",
       [this](const std::string& text) { chunkBytes = parseChunkSize(text); }},
      {"--error", "BOUND", "Of the lossy rows, only those within this bound; the heat map is then of them",
       [this](const std::string& text) { bound = ErrorBound::parse(text); }},
      {"--rename", "OLD=NEW", "Give a dataset another name in the figure",
       [this](const std::string& text) {
         const size_t equals = text.rfind('=');
         if (equals == std::string::npos || equals + 1 == text.size())
           throw UsageError("'{}' is not like model.bin=Weights", text);
         newNames.emplace_back(text.substr(0, equals), text.substr(equals + 1));
       },
       Option::Repeated},
      writing({"--csv", "FILE", "Also write the numbers that are drawn; - for standard output",
               storeIn(csvPath)}),
  };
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
      {"--x-scale", "log|linear", "Log, except for the ratio of a lossless run", scale(xLogarithmic),
       Option::Value, oneOf({"log", "linear"})},
      {"--y-scale", "log|linear", "The same", scale(yLogarithmic), Option::Value, oneOf({"log", "linear"})},
      {"--both-speeds", "", "Compression and decompression side by side", setFlag(explore.bothSpeeds),
       Option::Flag},
      {"--total", "", "One chart for the total of all datasets", setFlag(explore.total), Option::Flag},
      {"--frontier", "", "Show only the frontier", setFlag(explore.frontierOnly), Option::Flag},
      {"--show-time", "", "In the transfer view, time in place of speed-up", setFlag(showTime), Option::Flag},
      {"--against", "ERROR", "In the lossy view: bound, max-error or psnr (bound)",
       [this](const std::string& text) {
         errorMeasure = static_cast<ErrorMeasure>(indexAmong(errorMeasureNames, text));
       },
       Option::Value, oneOf(errorMeasureNames)},
      {"--hide", "CODEC", "Leave this codec out",
       [this](const std::string& name) { explore.hiddenCodecs << qt(lowercase(name)); }, Option::Repeated,
       choices::codecs},
  };
}

std::vector<Option> PlotRequest::imageOptions() {
  return {
      {"--preset", "NAME",
       "screen, slide, or one-column or two-columns, which have no title or caption (screen)",
       [this](const std::string& text) { preset = &findFigurePreset(qt(text)); }, Option::Value,
       [] {
         std::vector<std::string> names;
         for (const FigurePreset& one : figurePresets()) names.push_back(one.optionName().toStdString());
         return names;
       }},
      {"--size", "WxH", "In pixels, or like 89x70mm or 3.5x2.9in (1600x1000)",
       [this](const std::string& text) { size = text; }},
      {"--dpi", "N", "The resolution, between pixels and the size in print (150)",
       [this](const std::string& text) { dotsPerInch = parseCount(text, 2400); }},
      {"--font", "POINTS", "The size of the usual text (to suit the figure)",
       [this](const std::string& text) { fontPoints = parseCount(text, 72); }},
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
      "  packscope plot run.json -o figure.pdf --both-speeds --preset two-columns --rename "
      "model.bin=Weights\n"
      "  packscope plot run.json -o figure.pdf --view transfer --panel 1 --preset one-column --csv "
      "figure.csv",
      joined({{reading({"RUN", "", "A saved run, or the CSV of lzbench -o4", storeIn(plot->runPath),
                        Option::Required}),
               writing({"-o,--output", "FIGURE", "A name that ends in .png, .svg or .pdf",
                        storeIn(plot->figurePath), Option::Required})},
              plot->contentOptions(),
              plot->chartOptions(),
              shortlistOptions(plot->explore.shortlist),
              plot->imageOptions(),
              plot->routing.options()}),
      [plot] { return plot->run(); },
  };
}

}  // namespace packscope
