#include "app/cli/measuring_options.h"

#include <fmt/ranges.h>

#include "app/cli/progress_bar.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/codecs/presets.h"
#include "core/request/choices.h"
#include "core/words/bound_words.h"
#include "core/worker/worker.h"

namespace packscope {

std::vector<Option> MeasuringOptions::inputOptions() {
  return inputs.options(
      Option::Required,
      fmt::format("Compress in independent chunks of this size ({}), or shape", chunkText(chunkBytes)),
      [this](uint64_t bytes) { chunkBytes = bytes; });
}

std::vector<Option> MeasuringOptions::codecOptions(std::string_view presetByDefault) {
  presetByDefault_ = presetByDefault;
  const auto takeBound = [this](const std::string& text) {
    inputs.wantsFloats = true;
    if (const ErrorBound bound = ErrorBound::parse(text); std::ranges::count(bounds, bound) == 0)
      bounds.push_back(bound);
  };
  return joined(
      {{{"-c,--codecs", "SPEC,...", "Such as lz4, zstd:3, zstd:-5..19, zstd:19:window=27 or dict+zstd",
         appendTo(specLists), Option::Repeated, choices::codecs},
        {"--preset", "NAME",
         fmt::format("Quick, Standard, Thorough, All, Fast, Strong or Numeric (without -c: {})",
                     presetByDefault),
         storeIn(preset), Option::Value, choices::presets},
        reading({"--base", "INPUT",
                 "An earlier version, such as the checkpoint before, for prev+ to code against",
                 storeIn(inputs.base), Option::Value, choices::inputs}),
        {"--error", "BOUND",
         "Also measure lossy rows, within 0.01 or 0.1% of the range, or by item: 0.1%,pr=1e-8,T*=0; it may "
         "be repeated",
         takeBound, Option::Repeated}},
       sources.options()});
}

std::vector<Option> MeasuringOptions::engineOptions(std::string_view budgetIsFor) {
  return {
      {"--time", "TIME", fmt::format("Budget for {} ({:g}s)", budgetIsFor, engine.refineBudget.count()),
       [this](const std::string& text) {
         engine.refineBudget = parseDuration(text);
         isTimeGiven = true;
       }},
      {"--timeout", "TIME", "Limit for each job (60s)",
       [this](const std::string& text) {
         engine.timeout = parseDuration(text);
         if (engine.timeout.count() == 0) throw UsageError("the time limit cannot be zero");
       }},
      {"--memory", "SIZE", "Limit for a codec in each job (half of this machine's)",
       [this](const std::string& text) {
         engine.memoryBytes = parseSize(text);
         if (engine.memoryBytes == 0) throw UsageError("the memory limit cannot be zero");
       }},
      {"--jobs", "N", "Workers in the survey (one a core)",
       [this](const std::string& text) { engine.jobs = parseCount(text, 1024); }},
  };
}

std::vector<Spec> MeasuringOptions::specs(const Catalog& catalog) const {
  std::vector<std::string> lists = specLists;
  if (lists.empty() || !preset.empty()) {
    for (const Spec& spec : presetSpecs(preset.empty() ? presetByDefault_ : preset, catalog))
      lists.push_back(spec.text);
  }
  // Someone who gives a bound and names no codec wants those that take one.
  if (!bounds.empty() && specLists.empty() && preset.empty()) {
    for (const Spec& spec : boundedSpecs(catalog)) lists.push_back(spec.text);
  }
  for (const CodecPtr& codec : catalog.codecs()) {
    if (codec->isPlugin && specLists.empty()) lists.push_back(codec->name);
  }
  std::vector<Spec> specs = parseSpecs(fmt::format("{}", fmt::join(lists, ",")), catalog);
  if (specs.empty()) throw UsageError("-c names no codec");
  for (const Spec& spec : specs) {
    if (spec.steps.rounds && bounds.empty())
      throw UsageError("{} needs a bound to round within, such as --error 0.1%", spec.text);
  }
  if (!inputs.base.empty() &&
      std::ranges::none_of(specs, [](const Spec& spec) { return spec.steps.usesEarlier; })) {
    for (const Spec& spec : std::vector(specs)) {
      if (!spec.isPlainCopy() && !spec.steps.dictionaryBytes)
        specs.push_back(parseSpecs("prev+" + spec.text, catalog)[0]);
    }
  }
  specs = withOtherBuilds(specs, catalog);
  for (const Build& build : sources.builds) {
    std::vector<std::string> offered;
    for (const CodecPtr& codec : catalog.codecs()) {
      if (codec->available() && codec->name.ends_with('@' + build.name))
        offered.push_back(codec->plainName());
    }
    const std::string has = fmt::format("'{}' has {}", build.name, firstFew(offered, ", ", 12));
    if (std::ranges::none_of(specs,
                             [&](const Spec& spec) { return spec.codec->name.ends_with('@' + build.name); }))
      throw UsageError("none of these codecs is in the other build: {}", has);
    printNote("The build " + has + '.');
  }
  if (std::ranges::any_of(specLists,
                          [](const std::string& list) { return list.find("..") != std::string::npos; })) {
    printNote("The sweep has " + counted(specs.size(), "configuration", "configurations") +
              " for each input.");
  }
  return specs;
}

std::vector<DatasetPtr> MeasuringOptions::loadInputs(const std::stop_token& stop, bool& anyFailed) const {
  // A limit that is meant for codecs on small data would not let a reader start.
  const Seconds silence = engine.timeout == EngineSettings().timeout ? ReaderLimits().silence
                                                                     : std::max(engine.timeout, Seconds(2));
  return inputs.load({silence, stop}, anyFailed);
}

std::vector<Row> MeasuringOptions::measure(const std::vector<RowKey>& plan, const std::stop_token& stop,
                                           bool& anyFailed) const {
  ProgressBar bar;
  std::vector<Row> rows = packscope::measure(plan, engine, bar.listener(), stop);
  anyFailed |= bar.hasLostMachine();
  return rows;
}

void MeasuringOptions::hintOnBounds(const std::vector<DatasetPtr>& datasets,
                                    const std::vector<Spec>& specs) const {
  if (bounds.empty()) return;
  for (const ErrorBound& bound : bounds) bound.checkRules(datasets);
  if (std::ranges::none_of(specs, &Spec::takesBound)) {
    return printError(
        "--error adds no lossy row, since none of these specs takes a bound; tensor:2 and zfp do, and round+ "
        "before any codec");
  }
  for (const std::string& warning : warningsOn(bounds, datasets)) printError(warning);
  for (const ErrorBound& bound : bounds) {
    for (const DatasetPtr& dataset : std::span(datasets).first(std::min<size_t>(datasets.size(), 4))) {
      if (bound.reaches(*dataset))
        printNote(printable(dataset->label() + ": " + describeBound(bound, *dataset)));
    }
  }
}

std::vector<Option> CodecSources::options() {
  const auto takeBuild = [this](const std::string& text) {
    const Build build = Build::parse(text);
    if (std::ranges::count(builds, build.name, &Build::name) > 0)
      throw UsageError("'{}' names two builds", build.name);
    builds.push_back(build);
  };
  return {reading({"--plugin", "FILE", "Load a codec of your own", appendTo(plugins), Option::Repeated}),
          {"--library", "NAME=PREFIX", "Another build of the libraries, for specs such as zstd@NAME:3",
           takeBuild, Option::Repeated}};
}

void reportUnsupported(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    if (row.status == Status::Unsupported && !row.contexts)
      printError(fmt::format("{} is left out: {}", row.name(), row.problem));
  }
}

bool reportFailures(const std::vector<Row>& rows) {
  size_t failed = 0;
  size_t cancelled = 0;
  for (const Row& row : rows) {
    if (row.status == Status::Cancelled) ++cancelled;
    if (row.status != Status::Failed && row.status != Status::Timeout) continue;
    printError(fmt::format("{} on {}: {}", row.name(), row.dataset->label(), row.problem));
    ++failed;
  }
  std::set<std::filesystem::path> sources;
  for (const DatasetPtr& dataset : datasetsOf(rows)) {
    if (!sources.insert(dataset->source).second) continue;
    if (const auto change = changeSinceReading(*dataset)) printError(*change);
  }
  if (std::ranges::count(rows, Status::Timeout, &Row::status) > 0)
    printError("--timeout allows more time for each job");
  if (std::ranges::any_of(rows, [](const Row& row) { return row.problem.starts_with(pastMemoryLimit); }))
    printError("--memory allows more for each job");
  if (cancelled) printError(fmt::format("stopped with {} not measured", counted(cancelled, "row", "rows")));
  return failed + cancelled > 0;
}

}  // namespace packscope
