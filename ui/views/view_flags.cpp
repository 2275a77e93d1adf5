#include <cmath>

#include "core/base/text.h"
#include "core/datasets/loader.h"
#include "core/request/route_options.h"
#include "core/request/shortlist_options.h"
#include "core/scenarios/halo_exchange.h"
#include "core/transfer/user_links.h"
#include "ui/support/text.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

using Text = const std::string&;

// For a member that has one of a few values, each with a name.
template <class Value, class Member, class Owner>
OptionOf<Owner> choiceOption(Option about, Member Owner::*member,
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

// The old name may hold = as it is, as a configuration's does. In the new one it is \=.
NewName parseLabel(Text text) {
  size_t equals = text.rfind('=');
  while (equals != text.npos && equals > 0 && text[equals - 1] == '\\') equals = text.rfind('=', equals - 1);
  if (equals == text.npos || equals == 0) throw UsageError("'{}' is not like model.bin=Weights", text);
  return {text.substr(0, equals), replaced(text.substr(equals + 1), {{"\\=", "="}})};
}

NewName parseNewName(Text text) {
  NewName names = parseLabel(text);
  if (names.second.empty()) throw UsageError("'{}' is not like model.bin=Weights", text);
  return names;
}

std::string spellNewName(const NewName& names) {
  return names.first + '=' + replaced(names.second, {{"=", "\\="}});
}

LabelMove parseMove(Text text) {
  const size_t equals = text.rfind('=');
  const Words parts = equals == text.npos ? Words() : split(text.substr(equals + 1), ',');
  const auto offset = [&](size_t i) { return parseNumber<double>(trimmed(parts[i])).value_or(NAN); };
  constexpr double furthest = 1e4;
  if (parts.size() != 3 || !(std::abs(offset(1)) + std::abs(offset(2)) < furthest))
    throw UsageError("'{}' is not a name, a panel and two distances, like 'zstd 3=1,4,-1.5'", text);
  return {text.substr(0, equals), parseCount(parts[0], mostPlots), {offset(1), offset(2)}};
}

// The route takes the first, unless it has a link by its figures.
OptionOf<ViewOptions> linksOption(const OptionOf<ViewOptions>& one) {
  OptionOf<ViewOptions> several = one;
  several.help += ". Repeat it for more in a transfer figure";
  several.isAlwaysPrinted = false;  // Most views have no link.
  several.parse = [one](ViewOptions& options, Text name) {
    if (options.links.empty() && !one.print(options).empty()) one.parse(options, name);
    options.links.push_back(findAnyLink(name).name);
  };
  several.print = [one](const ViewOptions& options) {
    Words names = one.print(options);
    std::ranges::copy(options.links, std::back_inserter(names));
    return distinct(names, std::identity());
  };
  return several.as(Option::Repeated);
}

Words spellHidden(const ViewOptions& options) {
  Words names;
  for (const QString& name : options.hiddenNames) names.push_back(name.toStdString());
  std::ranges::sort(names);
  return names;
}

uint64_t parseSlice(Text text) {
  if (lowercase(trimmed(text)) == "worst") return DataFocus::worstSlice;
  if (const auto number = parseNumber<uint64_t>(trimmed(text))) return *number;
  throw UsageError("'{}' is neither the number of a slice nor 'worst'", text);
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

OptionOf<FigureEdits> captionFlag(Option about, bool hasCaption) {
  about.kind = Option::Flag;
  return {about, [=](FigureEdits& edits, Text /*text*/) { edits.hasCaption = hasCaption; },
          [=](const FigureEdits& edits) { return Words(edits.hasCaption == hasCaption); }};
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
          captionFlag({"--no-caption", "", "Leave out the lines on the data, CPU and libraries"}, false),
          captionFlag({"--caption", "", "Keep them on a slide or in a paper"}, true),
          option({"--label", "OLD=NEW",
                  "Rename an axis, a point, a curve or a codec; with no NEW, drop its label"},
                 &FigureEdits::labels, parseLabel, spellNewName),
          option({"--move", "NAME=N,RIGHT,UP",
                  "Put a label of panel N this many heights of text from what it names"},
                 &FigureEdits::moves, parseMove, [](const LabelMove& move) {
                   return fmt::format("{}={},{},{}", move.name, move.panel, move.offset.x(), move.offset.y());
                 })};
}

Options<DataFocus> focusOptions() {
  using enum PictureKind;
  return {option({"--inside", "GROUP", "In the data view, the folder or layer that the treemap shows"},
                 &DataFocus::inside),
          option({"--item", "NAME", "The item or the group that the pictures are of (the largest)"},
                 &DataFocus::item),
          choiceOption<PictureKind>(
              {"--picture", "KIND", "The cost over an array or along the data, values, or bits"},
              &DataFocus::picture, {{"over", Over}, {"along", Along}, {"values", Values}, {"bits", Bits}}),
          option({"--slice", "N|worst",
                  "Which of the array's slices, counted from 0; a report then has pictures"},
                 &DataFocus::slice, parseSlice, [](uint64_t slice) {
                   return slice == DataFocus::worstSlice ? "worst" : std::to_string(slice);
                 })};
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
              "Only this bound's lossy rows, also for the heat map; in the evidence view, any bound"},
             &Of::bound, ErrorBound::parse, std::mem_fn(&ErrorBound::text)),
      option({"--rename", "OLD=NEW", "Give a dataset another name in the figure"}, &Of::newNames,
             parseNewName, spellNewName),
      {{"--hide",
        "NAME",
        "Leave out a codec, or a point, curve, link or annotation by its label",
        {},
        Option::Repeated,
        choices::codecs},
       [](Of& options, Text name) { options.hiddenNames << qt(name).toLower(); },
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
      option({"--every-level", "", "In the heat map and the batches view, a line for each configuration"},
             &Of::everyLevel),
      option({"--show-time", "", "In the transfer view, time in place of speed-up"}, &Of::showTime),
      choiceOption<ErrorMeasure>(
          {"--against", "ERROR", "In the lossy view: bound, max-error or psnr (bound)"}, &Of::errorMeasure,
          {{"bound", ErrorMeasure::Bound},
           {"max-error", ErrorMeasure::Largest},
           {"psnr", ErrorMeasure::Psnr}}),
      option({"--codec", "SPEC", "The configuration that a view of one looks at"}, &Of::codec),
      option({"--minus", "SPEC", "In the data view, what that configuration takes is subtracted"},
             &Of::minus),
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
  Options<Of> route = routeOptions().within(&Of::route);
  route.at("--link") = linksOption(route.at("--link"));
  return own + focusOptions().within(&Of::focus) + editOptions().within(&Of::edits) +
         shortlistOptions().within(&Of::shortlist) + route;
}

}  // namespace packscope
