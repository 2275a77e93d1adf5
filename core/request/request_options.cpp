#include "core/request/request_options.h"

#include <fmt/ranges.h>

#include "core/base/text.h"
#include "core/request/route_options.h"
#include "core/request/shortlist_options.h"

namespace packscope {
namespace {

using Text = const std::string&;

// "4", "1,2,4" or "1..8".
void addThreadCounts(Request& request, Text text) {
  for (Text part : split(text, ',')) {
    const size_t dots = part.find("..");
    const unsigned first = parseCount(part.substr(0, dots), mostThreads);
    const unsigned last = dots == part.npos ? first : parseCount(part.substr(dots + 2), mostThreads);
    if (last < first) throw UsageError("the range {} runs backwards", part);
    for (unsigned count = first; count <= last; ++count) request.threadCounts.push_back(count);
  }
  request.threadCounts = distinct(request.threadCounts, std::identity());
}

Words printThreadCounts(const Request& request) {
  return Words(!request.threadCounts.empty(), fmt::format("{}", fmt::join(request.threadCounts, ",")));
}

void addBound(Request& request, Text text) {
  request.bounds.push_back(ErrorBound::parse(text));
  request.bounds = distinct(request.bounds, std::identity());
}

auto notZero(auto parse, const char* what) {
  return [=](Text text) {
    const auto limit = parse(text);
    if (limit == decltype(limit){}) throw UsageError("the {} limit cannot be zero", what);
    return limit;
  };
}

Options<Request> oneInputOptions(std::string chunkHelp) {
  Options<Request> options = inputOptions();
  options.at("--chunk").help = std::move(chunkHelp);
  return options;
}

Options<Request> overALinkOptions(std::string_view usualPreset) {
  return oneInputOptions(fmt::format("Compress in independent chunks of this size ({}), or shape",
                                     chunkText(defaultTransferChunk))) +
         codecOptions(usualPreset);
}

}  // namespace

Options<Request> sourceOptions() {
  OptionOf<CodecSources> builds =
      option({"--library", "NAME=PREFIX", "Another build of the libraries, for specs such as zstd@NAME:3"},
             &CodecSources::builds, Build::parse,
             [](const Build& build) { return build.name + '=' + build.prefix.string(); });
  builds.parse = [add = builds.parse](CodecSources& sources, Text text) {
    add(sources, text);
    if (const std::string& name = sources.builds.back().name;
        std::ranges::count(sources.builds, name, &Build::name) > 1)
      throw UsageError("'{}' names two builds", name);
  };
  return Options<CodecSources>{
      option({"--plugin", "FILE", "Load a codec of your own"}, &CodecSources::plugins).naming(Option::Reads),
      builds}
      .within(&Request::sources);
}

Options<Request> codecOptions(std::string_view usualPreset) {
  return Options<Request>{
             option({"-c,--codecs", "SPEC,...",
                     "Such as lz4, zstd:3, zstd:-5..19, zstd:19:window=27 or dict+zstd"},
                    &Request::codecs)
                 .offering(choices::codecs),
             option({"--preset", "NAME",
                     fmt::format(
                         "Auto, Quick, Standard, Thorough, All, Fast, Strong or Numeric (without -c: {})",
                         usualPreset)},
                    &Request::preset)
                 .offering(choices::presets),
             OptionOf<Request>{
                 {"--error", "BOUND",
                  "Also measure lossy rows, within 0.01 or 0.1% of the range, or by item: "
                  "0.1%,pr=1e-8,T*=0; it may be repeated"},
                 addBound,
                 [](const Request& request) { return distinct(request.bounds, &ErrorBound::text); }}
                 .as(Option::Repeated)} +
         sourceOptions();
}

Options<Request> limitOptions(std::string_view budgetIsFor, Seconds usualBudget) {
  return Options<EngineSettings>{
      option({"--time", "TIME", fmt::format("Budget for {} ({:g}s)", budgetIsFor, usualBudget.count())},
             &EngineSettings::refineBudget, parseDuration, spellDuration)
          .always(),
      option({"--timeout", "TIME", "Limit for each job (60s)"}, &EngineSettings::timeout,
             notZero(parseDuration, "time"), spellDuration),
      option({"--memory", "SIZE", "Limit for a codec in each job (half of this machine's)"},
             &EngineSettings::memoryBytes, notZero(parseSize, "memory"), spellSize),
      option({"--jobs", "N", "Workers in the first pass (one a core)"}, &EngineSettings::jobs,
             countUpTo(1024), spellCount)}
      .within(&Request::engine);
}

Options<StorageTerms> storageOptions() {
  const auto term = [](const char* flag, const char* name, const char* help, double StorageTerms::*figure,
                       auto parse) {
    return option({flag, name, fmt::format(fmt::runtime(help), StorageTerms().*figure)}, figure, parse,
                  spellNumber);
  };
  return {term("--months", "N", "For storage: how long the data is kept ({})", &StorageTerms::months,
               parseMonths),
          term("--reads", "N", "For storage: how often all of it is read in that time ({})",
               &StorageTerms::reads, parseAmount),
          term("--storage-price", "PRICE", "Of a TB for a month ({}), or such as 0.02/GB",
               &StorageTerms::pricePerTBMonth, parseStoragePrice),
          term("--cpu-price", "PRICE", "Of a core for an hour ({})", &StorageTerms::pricePerCoreHour,
               parseAmount)};
}

Options<Question> questionOptions() {
  return Options<Question>{
             option({"--for", "GOAL",
                     "The least time for a transfer (the default) or a download, or the cheapest storage"},
                    &Question::goal, parseGoal, [](Goal goal) { return nameOf(goal); })
                 .offering(oneOf({"transfer", "download", "storage"}))
                 .always()} +
         storageOptions().within(&Question::storage) + routeOptions().within(&Question::route) +
         Options<Question>{
             option({"--format", "NAME",
                     "Only what hdf5, netcdf, zarr or parquet can store; it implies --contents"},
                    &Question::format, parseRecipeTarget,
                    [](const RecipeTarget& target) {
                      return target.format == FileFormat::Hdf5 ? "hdf5" : target.name;
                    })
                 .offering(oneOf({"hdf5", "netcdf", "zarr", "parquet"})),
             requireOption(&Question::requirements)};
}

Options<Request> requestRouteOptions() {
  return routeOptions().within(&Question::route).within(&Request::question);
}

Options<Request> benchOptions() {
  Options<Request> inputs = inputOptions();
  inputs.at("INPUT").kind = Option::RequiredList;
  const OptionOf<Shortlist> frontier{
      {"--frontier", "", "Show only the frontier of ratio and compression speed", {}, Option::Flag},
      [](Shortlist& shortlist, Text /*text*/) {
        shortlist.frontiers = {{Metric::CompressSpeed, Metric::Ratio}};
      },
      [](const Shortlist& shortlist) {
        return Words(shortlist.frontiers == std::vector{std::pair(Metric::CompressSpeed, Metric::Ratio)});
      }};
  return inputs + codecOptions("Auto, which goes by the data") +
         Options<Request>{
             OptionOf<Request>{
                 {"--threads", "K", "Run K contexts over the chunks at once; also 1,2,4 or 1..8"},
                 addThreadCounts,
                 printThreadCounts}
                 .as(Option::Repeated),
             option(
                 {"--baseline", "SPEC", "Give each speed against this configuration's, from paired samples"},
                 &Request::baseline)
                 .offering(choices::codecs),
             option({"--lines-per-second", "N", "How fast lines come, for the delay of batches (1000)"},
                    &Request::linesPerSecond, parseLinesPerSecond,
                    [](double rate) { return rate == usualLinesPerSecond ? "" : spellNumber(rate); })} +
         limitOptions() +
         Options<EngineSettings>{
             option({"--within", "TIME", "End by then, with estimates for the rows that are not through"},
                    &EngineSettings::within, notZero(parseDuration, "time"), spellDuration)}
             .within(&Request::engine) +
         (shortlistOptions() + Options<Shortlist>{frontier}).within(&Request::shortlist);
}

Options<Request> transferOptions() {
  return overALinkOptions("the quick ones of Auto") + requestRouteOptions() +
         Options<Request>{
             option(
                 {"--far-end", "HOST", "Time the far end's work on that machine, or 'here' with --on"},
                 &Request::farEnd, [](Text text) { return Host::parse(text).text(); }, std::identity()),
             option({"--far-input", "PATH", "Where that machine has the same data (as INPUT)"},
                    &Request::farInput)} +
         limitOptions();
}

Options<Request> recommendOptions() {
  return oneInputOptions("Keep to this chunk size, or cut arrays into this shape") +
         questionOptions().within(&Request::question) + codecOptions("every codec") +
         limitOptions("the whole search on one dataset: 30s, or for a transfer");
}

Options<Request> sendOptions(Seconds usualBudget) {
  return overALinkOptions(sendPreset) + requestRouteOptions().only({"--threads", "--schedule"}) +
         limitOptions("each codec's rounds, at most", usualBudget);
}

}  // namespace packscope
