#include "app/cli/input_options.h"

#include "app/choices.h"
#include "core/base/text.h"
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
      {"--contents", "", "Open the files: their arrays, tensors, columns and members", setFlag(opensAll),
       Option::Flag},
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
       "Read files as plain int8..int64, uint8..uint64, float16, bfloat16, float32, float64 or bytes",
       [this](Text text) { given_.opening.type = parsePlainType(text); }, Option::Value, oneOf(plainTypes())},
      {"--sample", "SIZE|all", "Measure a larger input on a sample of this size (128MiB)",
       [this](Text text) { sampleBytes_ = parseSampleSize(text); }},
  };
}

LoadOptions InputOptions::loadOptions(const ReaderLimits& limits) const {
  if ((unshaped_.linesPerMessage > 0) + unshaped_.rewritesPages + !shapes_.empty() > 1)
    throw UsageError("lines, a chunk's shape and default pages are for different data; choose one");
  LoadOptions options = given_;
  options.limits = limits;
  options.sampleBytes = sampleBytes_.value_or(usualSampleBytes);
  options.base = base;
  options.opening.opensAll = opensAll || !base.empty() || !given_.patterns.empty() || given_.isEachAlone ||
                             !unshaped_.isWhole() || !shapes_.empty() ||
                             (wantsFloats && given_.opening.type.empty());
  options.cuttings = shapes_;
  if (shapes_.empty() || sweepsSizes_) options.cuttings.insert(options.cuttings.begin(), unshaped_);
  return options;
}

std::vector<std::pair<std::string, std::string>> InputOptions::namedInputs() const {
  std::vector<std::pair<std::string, std::string>> named;
  std::set<std::filesystem::path> sources;
  std::set<std::string> names;
  for (const std::string& input : inputs_) {
    if (sources.insert(locateInput(input)).second)
      named.emplace_back(input, *names.insert(nameInput(input, names)).first);
  }
  return named;
}

std::vector<DatasetPtr> InputOptions::load(const ReaderLimits& limits, bool& anyFailed) const {
  const LoadOptions options = loadOptions(limits);
  std::vector<DatasetPtr> datasets;
  for (const auto& [input, name] : namedInputs()) {
    try {
      Loaded loaded = loadInput(input, options, name);
      if (loaded.contents) {
        anyFailed |= reportLeftOut(*loaded.contents, loaded.problems);
        if (const std::string hint = hintOn(*loaded.contents, options); !hint.empty()) printError(hint);
      }
      for (Dataset& dataset : loaded.datasets) {
        dataset.contents.reset();  // With it goes whatever was unpacked.
        datasets.push_back(std::make_shared<const Dataset>(std::move(dataset)));
      }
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
