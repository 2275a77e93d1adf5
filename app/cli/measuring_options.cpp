#include "app/cli/measuring_options.h"

#include <fmt/ranges.h>

#include "app/choices.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/codecs/presets.h"
#include "core/worker/worker.h"

namespace packscope {

Option MeasuringOptions::inputOption(Option::Kind kind) {
  return reading({"INPUT", "", "A file, a folder, a trace, or the name of a bundled or fetched dataset",
                  appendTo(inputs), kind, choices::inputs});
}

std::vector<Option> MeasuringOptions::codecOptions(std::string_view presetByDefault) {
  presetByDefault_ = presetByDefault;
  return {
      {"-c,--codecs", "SPEC,...", "Such as lz4, zstd:3, zstd:-5..19 or zstd:19:window=27",
       appendTo(specLists), Option::Repeated, choices::codecs},
      {"--preset", "NAME",
       fmt::format("Quick, Standard, Thorough, All, Fast, Strong or Numeric (without -c: {})",
                   presetByDefault),
       storeIn(preset), Option::Value, choices::presets},
      pluginOption(plugins),
  };
}

Option MeasuringOptions::chunkOption() {
  return {"--chunk", "SIZE",
          fmt::format("Compress in independent chunks of this size ({})", chunkText(chunkBytes)),
          [this](const std::string& text) { chunkBytes = parseChunkSize(text); }};
}

std::vector<Option> MeasuringOptions::engineOptions(std::string_view budgetIsFor) {
  return {
      {"--type", "NAME", "Read files as plain int8..int64, float16, bfloat16, float32, float64 or bytes",
       [this](const std::string& text) { load.element = parseElement(text); }, Option::Value,
       oneOf({"bytes", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"})},
      {"--sample", "SIZE|all", "Measure a larger input on a sample of this size (128MiB)",
       [this](const std::string& text) { load.sampleBytes = parseSampleSize(text); }},
      {"--time", "TIME", fmt::format("Budget for {} ({:g}s)", budgetIsFor, engine.refineBudget.count()),
       [this](const std::string& text) { engine.refineBudget = parseDuration(text); }},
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
  for (const CodecPtr& codec : catalog.codecs()) {
    if (codec->isPlugin && specLists.empty()) lists.push_back(codec->name);
  }
  std::vector<Spec> specs = parseSpecs(fmt::format("{}", fmt::join(lists, ",")), catalog);
  if (specs.empty()) throw UsageError("-c names no codec");
  if (std::ranges::any_of(specLists,
                          [](const std::string& list) { return list.find("..") != std::string::npos; })) {
    printNote("The sweep has " + counted(specs.size(), "configuration", "configurations") +
              " for each input.");
  }
  return specs;
}

std::vector<DatasetPtr> MeasuringOptions::loadInputs(bool& anyFailed) const {
  std::vector<DatasetPtr> datasets;
  std::set<std::filesystem::path> sources;
  std::set<std::string> names;
  for (const std::string& input : inputs) {
    if (!sources.insert(locateInput(input)).second) continue;
    try {
      Dataset dataset = loadDataset(input, load);
      dataset.name = nameInput(input, names);
      names.insert(dataset.name);
      datasets.push_back(std::make_shared<const Dataset>(std::move(dataset)));
    } catch (const Error& failure) {
      printError(failure.what());
      anyFailed = true;
    }
  }
  return datasets;
}

Option pluginOption(std::vector<std::string>& plugins) {
  return reading({"--plugin", "FILE", "Load a codec of your own", appendTo(plugins), Option::Repeated});
}

void reportUnsupported(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    if (row.status == Status::Unsupported)
      printError(fmt::format("{} is left out: {}", row.spec.text, row.problem));
  }
}

bool reportFailures(const std::vector<Row>& rows) {
  size_t failed = 0;
  size_t cancelled = 0;
  for (const Row& row : rows) {
    if (row.status == Status::Cancelled) ++cancelled;
    if (row.status != Status::Failed && row.status != Status::Timeout) continue;
    printError(fmt::format("{} on {}: {}", row.spec.text, row.dataset->name, row.problem));
    ++failed;
  }
  for (const DatasetPtr& dataset : datasetsOf(rows)) {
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
