#include "app/cli/measuring.h"

#include <fmt/ranges.h>

#include "core/base/text.h"
#include "core/codecs/presets.h"
#include "core/words/bound_words.h"
#include "core/words/contents_words.h"
#include "core/worker/installed_codecs.h"
#include "core/worker/worker.h"

namespace packscope {

Catalog Workplace::catalog(const CodecSources& sources, const std::stop_token& stop) const {
  return remote_ ? remote_->describe(sources, stop).catalog
                 : installedCodecs(sources.plugins, sources.builds);
}

std::vector<NamedInput> Workplace::name(const std::vector<InputRequest>& inputs,
                                        const std::stop_token& stop) const {
  const Words paths = distinct(inputs, &InputRequest::path);
  return remote_ ? remote_->nameInputs(paths, stop) : nameInputs(paths);
}

ContentsPtr Workplace::list(const std::string& input, const Reading& reading,
                            const LoadContext& context) const {
  return remote_ ? remote_->listInput(input, reading, context) : listPart(input, reading, context);
}

Loaded Workplace::load(const NamedInput& named, const Reading& reading, const LoadContext& context) const {
  return remote_ ? remote_->loadInput(named.input, reading, context, named.name)
                 : loadInput(named.input, reading, context, named.name);
}

std::vector<DatasetPtr> Workplace::loadOrReport(const NamedInput& named, const Reading& reading,
                                                const LoadContext& context, bool& anyFailed) const try {
  Loaded loaded = load(named, reading, context);
  if (loaded.contents) {
    anyFailed |= reportLeftOut(*loaded.contents, loaded.problems);
    if (const std::string hint = hintOn(*loaded.contents, reading); !hint.empty()) printError(hint);
  }
  std::vector<DatasetPtr> datasets;
  for (Dataset& dataset : loaded.datasets) {
    dataset.contents.reset();  // With it goes whatever was unpacked.
    datasets.push_back(std::make_shared<const Dataset>(std::move(dataset)));
  }
  return datasets;
} catch (const Error& failure) {
  const bool hasBytes = dynamic_cast<const CannotOpen*>(&failure);
  printError(failure.what() + std::string(hasBytes ? "; --type bytes measures it unopened" : ""));
  anyFailed = true;
  return {};
}

std::vector<DatasetPtr> Workplace::loadAll(const Request& request, const std::stop_token& stop,
                                           bool& anyFailed, const TimeSlot& time) const {
  const Reading reading = impliedReading(request);
  std::vector<DatasetPtr> datasets;
  const std::vector<NamedInput> inputs = name(request.inputs, stop);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const LoadContext context{
        .limits = readerLimitsOf(request.engine, stop),
        .time = time.first(static_cast<double>(i + 1) / static_cast<double>(inputs.size()))};
    std::ranges::move(loadOrReport(inputs[i], reading, context, anyFailed), std::back_inserter(datasets));
  }
  return datasets;
}

Reading impliedReading(const Request& request) {
  Reading reading = request.inputs[0].reading;
  if (!request.inputs[0].host.name.empty() &&
      (std::ranges::count(request.inputs, "-", &InputRequest::path) > 0 || reading.base == "-"))
    throw UsageError("with --on the data never travels, so it cannot come from standard input");
  // Floats are inside the files, unless --type says that the files are floats.
  reading.opening.opensAll |= !reading.base.empty() || !reading.patterns.empty() || reading.isEachAlone ||
                              !reading.cuttings.back().isWhole() ||
                              std::ranges::any_of(reading.regions, &Region::isBox) ||
                              (!request.bounds.empty() && reading.opening.type.empty());
  return reading;
}

static const Clock::time_point commandStart = Clock::now();

Seconds timeLeftOf(Seconds within) {
  constexpr Seconds toStartAndEnd{0.06};
  return std::max(Seconds(within * 0.99 - toStartAndEnd - (Clock::now() - commandStart)), Seconds(0.001));
}

// A limit that is meant for codecs on small data would not let a reader start.
ReaderLimits readerLimitsOf(const EngineSettings& engine, const std::stop_token& stop) {
  return {engine.timeout == EngineSettings().timeout ? ReaderLimits().silence
                                                     : std::max(engine.timeout, Seconds(2)),
          stop};
}

static std::vector<Spec> askedSpecs(const Request& request, const Catalog& catalog, const DataKinds& kinds,
                                    SpecsFor purpose) {
  const Words& specLists = request.codecs;
  const std::string& preset = request.preset;
  std::vector<std::string> lists = specLists;
  if (specLists.empty() || !preset.empty()) {
    const bool goesByData = preset.empty() || lowercase(preset) == lowercase(autoPreset);
    for (const Spec& spec : goesByData ? suitedSpecs(kinds, catalog, purpose, !request.bounds.empty())
                                       : presetSpecs(preset, catalog))
      lists.push_back(spec.text);
  }
  for (const CodecPtr& codec : catalog.codecs()) {
    if (codec->isPlugin && specLists.empty()) lists.push_back(codec->name);
  }
  std::vector<Spec> specs = parseSpecs(fmt::format("{}", fmt::join(lists, ",")), catalog);
  if (specs.empty()) throw UsageError("-c names no codec");
  for (const Spec& spec : specs) {
    if (spec.steps.rounds && request.bounds.empty())
      throw UsageError("{} needs a bound to round within, such as --error 0.1%", spec.text);
    if (spec.codec->needsBound() && request.bounds.empty())
      throw UsageError("{} is lossy only, so it needs a bound such as --error 0.1%", spec.codec->name);
  }
  return specs;
}

void checkCodecs(const Request& request, const Catalog& catalog) {
  askedSpecs(request, catalog, {}, SpecsFor::Chart);
}

std::vector<Spec> specsOf(const Request& request, const Catalog& catalog,
                          const std::vector<DatasetPtr>& datasets, SpecsFor purpose) {
  // Messages are small if they are at every size that is asked for.
  const std::vector<uint64_t>& sizes = request.chunkSizes;
  const uint64_t chunkBytes = sizes.empty() || std::ranges::count(sizes, 0) > 0 ? 0 : std::ranges::max(sizes);
  std::vector<Spec> specs = askedSpecs(request, catalog, {datasets, chunkBytes}, purpose);
  if (!request.inputs[0].reading.base.empty() &&
      std::ranges::none_of(specs, [](const Spec& spec) { return spec.steps.usesEarlier; })) {
    for (const Spec& spec : std::vector(specs)) {
      if (!spec.isPlainCopy() && !spec.steps.dictionaryBytes && !spec.codec->needsBound())
        specs.push_back(parseSpecs("prev+" + spec.text, catalog)[0]);
    }
  }
  specs = withOtherBuilds(specs, catalog);
  for (const Build& build : request.sources.builds) {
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
  if (std::ranges::any_of(request.codecs,
                          [](const std::string& list) { return list.find("..") != std::string::npos; })) {
    printNote("The sweep has " + counted(specs.size(), "configuration", "configurations") +
              " for each input.");
  }
  return specs;
}

void hintOnBounds(const std::vector<ErrorBound>& bounds, const std::vector<DatasetPtr>& datasets,
                  const std::vector<Spec>& specs) {
  if (bounds.empty()) return;
  for (const ErrorBound& bound : bounds) bound.checkRules(datasets);
  if (std::ranges::any_of(datasets, &Dataset::hasFloats) && std::ranges::none_of(specs, &Spec::takesBound)) {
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

bool reportLeftOut(const Contents& contents, const std::vector<std::string>& problems) {
  for (const std::string& note : contents.notes) printError(note);
  for (const std::string& problem : problems) printError(problem + "; it is left out");
  return !problems.empty();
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
