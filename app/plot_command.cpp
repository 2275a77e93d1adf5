#include "app/plot_command.h"

#include <set>

#include "app/plot_request.h"
#include "app/shortlist_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "ui/lossy/error_figure.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

const std::vector<std::string> viewNames{"explore", "transfer", "heat-map", "chunk-size", "threads", "lossy"};

// The options, which fill in the request.
struct PlotOptions : PlotRequest {
  Option forImages(Option option);
  std::vector<Option> contentOptions();
  std::vector<Option> chartOptions();
  std::vector<Option> imageOptions();
};

size_t indexAmong(const std::vector<std::string>& names, const std::string& text) {
  const auto found = std::ranges::find(names, lowercase(trimmed(text)));
  if (found == names.end()) throw UsageError("'{}' is none of {}", text, firstFew(names, ", "));
  return found - names.begin();
}

Option PlotOptions::forImages(Option option) {
  static const std::set<std::string> names{"--view", "--panel", "--csv",  "--preset",
                                           "--size", "--dpi",   "--font", "--no-caption"};
  if (!names.contains(option.names)) return option;
  option.take = [this, name = option.names, take = option.take](const std::string& text) {
    imageOption = name;
    take(text);
  };
  return option;
}

std::vector<Option> PlotOptions::contentOptions() {
  return {
      {"--view", "NAME",
       "explore, transfer, heat-map of --y, chunk-size or threads with the speed --x, or lossy (explore)",
       [this](const std::string& text) {
         view = viewNames[indexAmong(viewNames, text)];
         choosesView = true;
       },
       Option::Value, oneOf(viewNames)},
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

std::vector<Option> PlotOptions::chartOptions() {
  const auto scale = [](std::optional<bool>& choice) {
    return [&choice](const std::string& name) { choice = parseLogarithmic(name); };
  };
  return {
      {"--x", "METRIC", "One of " + metricNames() + " (compress)",
       [this](const std::string& name) {
         explore.x = {parseMetric(name)};
         choosesX = true;
       },
       Option::Value, choices::metrics},
      {"--y", "METRIC", "The same (ratio)",
       [this](const std::string& name) { explore.y = {parseMetric(name)}; }, Option::Value, choices::metrics},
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

std::vector<Option> PlotOptions::imageOptions() {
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
  const auto plot = std::make_shared<PlotOptions>();
  Command command{
      "plot",
      "Draw saved runs as PNG, SVG or PDF, or write a report as HTML, with no display",
      "  packscope plot run.json -o report.html --link 10gbe\n"
      "  packscope plot before.json after.json -o changes.png --both-speeds\n"
      "  packscope plot run.json -o figure.pdf\n"
      "  packscope plot run.json -o figure.png --x link-time --link 10gbe --size 2400x1500\n"
      "  packscope plot run.json -o figure.pdf --both-speeds --preset two-columns --rename "
      "model.bin=Weights\n"
      "  packscope plot run.json -o figure.pdf --view transfer --panel 1 --preset one-column --csv "
      "figure.csv",
      joined(
          {{reading({"RUN", "", "A saved run, or the CSV of lzbench -o4. Others are compared with the first",
                     appendTo(plot->runPaths), Option::RequiredList}),
            writing({"-o,--output", "FIGURE", "A name that ends in .png, .svg, .pdf or .html",
                     storeIn(plot->figurePath), Option::Required})},
           plot->contentOptions(),
           plot->chartOptions(),
           shortlistOptions(plot->explore.shortlist),
           plot->imageOptions(),
           plot->routing.options()}),
      [plot] {
        writePlot(*plot);
        return success;
      },
  };
  for (Option& option : command.options) option = plot->forImages(std::move(option));
  return command;
}

}  // namespace packscope
