#include "app/cli/input_options.h"

#include "core/base/text.h"
#include "core/request/choices.h"
#include "core/words/contents_words.h"

namespace packscope {

std::vector<Option> InputOptions::options(Option::Kind inputKind, const std::string& chunkHelp,
                                          std::function<void(uint64_t)> takeChunkSize, bool isSweep) {
  using Text = const std::string&;
  const auto takeChunk = [this, isSweep, takeChunkSize = std::move(takeChunkSize)](Text text) {
    if (!looksLikeShape(text)) {
      sweepsSizes_ = isSweep;
      takeChunkSize(parseChunkSize(text));
    } else if (const Cutting shape = parseCutting(text); std::ranges::count(shapes_, shape) == 0) {
      shapes_.push_back(shape);
    }
  };
  const auto takeRecords = [this](Text text) {
    if (lowercase(trimmed(text)) != "lines")
      throw UsageError("'{}' is not a kind of record; use lines", text);
    unshaped_.linesPerMessage = std::max<uint64_t>(unshaped_.linesPerMessage, 1);
  };
  return {
      reading({"INPUT", "", "A file, a folder, a trace, a pipe, - for standard input, or a dataset's name",
               appendTo(inputs_), inputKind, choices::inputs}),
      onOption(on),
      {"--contents", "", "Open a plain tar and the public corpora too, which otherwise lie as they are",
       setFlag(opensAll), Option::Flag},
      {"--select", "GLOB", "Only these items; it may be repeated", appendTo(given_.patterns),
       Option::Repeated},
      {"--each", "", "A dataset for each item", setFlag(given_.isEachAlone), Option::Flag},
      {"--records", "lines", "A message for each line", takeRecords, Option::Value, oneOf({"lines"})},
      {"--batch", "N", "A message for each N lines",
       [this](Text text) { unshaped_.linesPerMessage = parseCount(text, 1'000'000'000); }},
      {"--default-pages", "", "Parquet as Apache's library would write it again, not in its own pages",
       setFlag(unshaped_.rewritesPages), Option::Flag},
      {"--chunk", "SIZE|SHAPE", chunkHelp, takeChunk, Option::Repeated},
      {"--type", "NAME",
       "Read files unopened, as plain bytes, int8..int64, uint8..uint64, float16, bfloat16, float32 or "
       "float64",
       [this](Text text) { given_.opening.type = parsePlainType(text); }, Option::Value, oneOf(plainTypes())},
      {"--sample", "SIZE|all", "Measure a larger input on a sample of this size (128MiB)",
       [this](Text text) { sampleBytes_ = parseSampleSize(text); }},
  };
}

LoadOptions InputOptions::loadOptions(const ReaderLimits& limits) const {
  if ((unshaped_.linesPerMessage > 0) + unshaped_.rewritesPages + !shapes_.empty() > 1)
    throw UsageError("lines, a chunk's shape and default pages are for different data; choose one");
  if (on && (std::ranges::count(inputs_, "-") > 0 || base == "-"))
    throw UsageError("with --on the data never travels, so it cannot come from standard input");
  LoadOptions options = given_;
  options.limits = limits;
  options.sampleBytes = sampleBytes_.value_or(usualSampleBytes);
  options.base = base;
  options.opening.opensAll = opensAll || !base.empty() || !given_.patterns.empty() || given_.isEachAlone ||
                             !unshaped_.isWhole() || !shapes_.empty() ||
                             (wantsFloats && given_.opening.type.empty());
  options.cuttings = shapes_;
  if (shapes_.empty() || sweepsSizes_) options.cuttings.insert(options.cuttings.begin(), unshaped_);
  for (Cutting& cutting : options.cuttings) cutting = cutting.in(writtenAs, writtenChunkBytes);
  return options;
}

InputOptions InputOptions::elsewhere(std::shared_ptr<RemoteMachine> machine,
                                     const std::string& otherInput) const {
  InputOptions other = *this;
  other.on = std::move(machine);
  if (!otherInput.empty()) other.inputs_ = {otherInput};
  return other;
}

std::vector<NamedInput> InputOptions::namedInputs(const std::stop_token& stop) const {
  return on ? on->nameInputs(inputs_, stop) : nameInputs(inputs_);
}

ContentsPtr InputOptions::list(const std::string& input, const LoadOptions& options) const {
  return on ? on->listInput(input, options) : listInput(input, options);
}

Loaded InputOptions::load(const NamedInput& named, const LoadOptions& options) const {
  return on ? on->loadInput(named.input, options, named.name) : loadInput(named.input, options, named.name);
}

std::vector<DatasetPtr> InputOptions::load(const ReaderLimits& limits, bool& anyFailed) const {
  const LoadOptions options = loadOptions(limits);
  std::vector<DatasetPtr> datasets;
  for (const NamedInput& named : namedInputs(limits.stop)) {
    try {
      Loaded loaded = load(named, options);
      if (loaded.contents) {
        anyFailed |= reportLeftOut(*loaded.contents, loaded.problems);
        if (const std::string hint = hintOn(*loaded.contents, options); !hint.empty()) printError(hint);
      }
      for (Dataset& dataset : loaded.datasets) {
        dataset.contents.reset();  // With it goes whatever was unpacked.
        datasets.push_back(std::make_shared<const Dataset>(std::move(dataset)));
      }
    } catch (const CannotOpen& failure) {
      printError(fmt::format("{}; --type bytes measures it as it lies", failure.what()));
      anyFailed = true;
    } catch (const Error& failure) {
      printError(failure.what());
      anyFailed = true;
    }
  }
  return datasets;
}

bool reportLeftOut(const Contents& contents, const std::vector<std::string>& problems) {
  for (const std::string& note : contents.notes) printError(note);
  for (const std::string& problem : problems) printError(problem + "; it is left out");
  return !problems.empty();
}

}  // namespace packscope
