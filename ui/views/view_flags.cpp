#include <cmath>

#include "core/base/text.h"
#include "core/datasets/loader.h"
#include "core/request/route_options.h"
#include "core/request/shortlist_options.h"
#include "core/scenarios/halo_exchange.h"
#include "ui/support/text.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

using Text = const std::string&;

// For a member that has one of a few values, each with a name.
template <class Value, class Member>
OptionOf<ViewOptions> choiceOption(Option about, Member ViewOptions::*member,
                                   const std::vector<std::pair<std::string, Value>>& named) {
  Words names;
  for (const auto& one : named) names.push_back(one.first);
  const auto parse = [=](Text text) {
    const auto found = std::ranges::find(names, lowercase(trimmed(text)));
    if (found == names.end())
      throw UsageError("'{}' is none of {}", text, firstFew(names, ", ", names.size()));
    return named[found - names.begin()].second;
  };
  const auto print = [=](const Value& value) {
    const auto found = std::ranges::find(named, value, &std::pair<std::string, Value>::second);
    return found == named.end() ? "" : found->first;
  };
  return option(std::move(about), member, parse, print).offering(oneOf(names));
}

OptionOf<ViewOptions> countOption(Option about, int ViewOptions::*member, std::span<const int> counts) {
  std::vector<std::pair<std::string, int>> named;
  for (const int count : counts) named.emplace_back(std::to_string(count), count);
  return choiceOption(std::move(about), member, named);
}

OptionOf<ViewOptions> viewOption() {
  std::vector<std::pair<std::string, std::string>> named;
  std::string help = "One of ";
  for (const View& view : views()) {
    help += (named.empty() ? "" : ", ") + view.name;
    named.emplace_back(view.name, view.name);
  }
  return choiceOption({"--view", "NAME", help + " (explore)"}, &ViewOptions::view, named);
}

std::pair<std::string, std::string> parseNewName(Text text) {
  const size_t equals = text.rfind('=');
  if (equals == std::string::npos || equals + 1 == text.size())
    throw UsageError("'{}' is not like model.bin=Weights", text);
  return {text.substr(0, equals), text.substr(equals + 1)};
}

Words spellHidden(const ViewOptions& options) {
  Words names;
  for (const QString& name : options.hiddenCodecs) names.push_back(name.toStdString());
  std::ranges::sort(names);
  return names;
}

Zoom parseZoom(Text text) {
  const Words parts = split(text, ',');
  std::vector<double> ends;
  for (size_t i = 1; i < parts.size(); ++i)
    ends.push_back(parseNumber<double>(trimmed(parts[i])).value_or(NAN));
  const auto isRange = [&](size_t low) {
    return std::isfinite(ends[low + 1] - ends[low]) && ends[low] < ends[low + 1];
  };
  if (ends.size() != 4 || !isRange(0) || !isRange(2))
    throw UsageError("'{}' is not a panel, a range of x and a range of y, like 1,100,2000,1.5,3", text);
  return {parseCount(parts[0], mostPlots), {ends[0], ends[1]}, {ends[2], ends[3]}};
}

Options<FigureEdits> editOptions() {
  return {option({"--zoom", "N,X0,X1,Y0,Y1", "Show these ranges in panel N, in the units of --csv"},
                 &FigureEdits::zooms, parseZoom,
                 [](const Zoom& zoom) {
                   return fmt::format("{},{},{},{},{}", zoom.panel, zoom.x.low, zoom.x.high, zoom.y.low,
                                      zoom.y.high);
                 }),
          option({"--panel", "N", "Only that panel of the view, counted from 1"}, &FigureEdits::panel,
                 countUpTo(mostPlots), spellCount),
          option({"--title", "TEXT", "In place of the usual one; '' for none"}, &FigureEdits::title),
          option({"--no-caption", "", "Leave out the lines on the data, CPU and libraries"},
                 &FigureEdits::noCaption)};
}

}  // namespace

Options<ViewOptions> viewOptions() {
  using Of = ViewOptions;
  const auto metricName = [](Metric metric) { return infoOf(metric).name; };
  const std::vector<std::pair<std::string, bool>> scales{{"log", true}, {"linear", false}};
  const Options<Of> own{
      viewOption(),
      option({"--dataset", "NAME", "Only this dataset of the run"}, &Of::datasets),
      option({"--chunk", "SIZE", "Only this chunk size of the run"}, &Of::chunkBytes, parseChunkSize,
             [](uint64_t bytes) { return bytes ? spellSize(bytes) : "whole"; }),
      option({"--error", "BOUND",
              "Of the lossy rows, only those within this bound; the heat map is then of them"},
             &Of::bound, ErrorBound::parse, std::mem_fn(&ErrorBound::text)),
      option({"--rename", "OLD=NEW", "Give a dataset another name in the figure"}, &Of::newNames,
             parseNewName, [](const auto& names) { return names.first + '=' + names.second; }),
      {{"--hide", "CODEC", "Leave this codec out", {}, Option::Repeated, choices::codecs},
       [](Of& options, Text name) { options.hiddenCodecs << qt(lowercase(name)); },
       spellHidden},
      option({"--x", "METRIC", "One of " + metricNames() + "; the speed in a sweep (compress)"}, &Of::x,
             parseMetric, metricName)
          .offering(choices::metrics),
      option({"--y", "METRIC", "The same; the colour in the heat map (ratio)"}, &Of::y, parseMetric,
             metricName)
          .offering(choices::metrics),
      choiceOption({"--x-scale", "log|linear", "Log, except for the ratio of a lossless run"},
                   &Of::xLogarithmic, scales),
      choiceOption({"--y-scale", "log|linear", "The same"}, &Of::yLogarithmic, scales),
      option({"--both-speeds", "", "Compression and decompression side by side"}, &Of::bothSpeeds),
      option({"--total", "", "One chart for the total of all datasets"}, &Of::total),
      option({"--frontier", "", "Show only the frontier"}, &Of::frontierOnly),
      option({"--every-level", "", "In the heat map, a line for each configuration"}, &Of::everyLevel),
      option({"--show-time", "", "In the transfer view, time in place of speed-up"}, &Of::showTime),
      choiceOption<ErrorMeasure>(
          {"--against", "ERROR", "In the lossy view: bound, max-error or psnr (bound)"}, &Of::errorMeasure,
          {{"bound", ErrorMeasure::Bound},
           {"max-error", ErrorMeasure::Largest},
           {"psnr", ErrorMeasure::Psnr}}),
      option({"--codec", "SPEC", "The configuration that the transfer view or the data view looks at"},
             &Of::codec),
      option({"--parts", "", "In the data view, the ratio of each part in place of the items"},
             &Of::showsEntropy),
      countOption({"--lattice", "SIDE", "In the halo view: 64, 128, 256 or 512 (256)"}, &Of::latticeSide,
                  haloSides),
      countOption({"--gpus", "N", "In the halo view: 2, 4, 8 or 16 (8)"}, &Of::gpus,
                  std::span(haloGpuCounts).subspan(1)),
      option({"--by-lattice", "", "In the halo view, against the lattice's size in place of the GPUs"},
             &Of::byLattice),
      option({"--lines-per-second", "N", "In the batches view, how fast lines come (as in the run)"},
             &Of::linesPerSecond, parseLinesPerSecond, spellNumber),
      option({"--dark", "", "On a dark background"}, &Of::dark),
      option({"--gray", "", "In shades of gray, for print"}, &Of::gray)};
  Options<Route> route = routeOptions();
  route.at("--link").isAlwaysPrinted = false;  // Most views have no link.
  return own + editOptions().within(&Of::edits) + shortlistOptions().within(&Of::shortlist) +
         route.within(&Of::route);
}

}  // namespace packscope
