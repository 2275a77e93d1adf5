#pragma once

#include "app/cli/input_options.h"
#include "core/measuring/engine.h"
#include "core/worker/installed_codecs.h"

namespace packscope {

// Where codecs come from, beside the installation.
struct CodecSources {
  std::vector<std::string> plugins;
  std::vector<Build> builds;

  std::vector<Option> options();
  // This machine's, unless there is another.
  Catalog catalog(const std::shared_ptr<RemoteMachine>& on = nullptr,
                  const std::stop_token& stop = {}) const {
    return on ? on->describe({plugins, builds}, stop).catalog : installedCodecs(plugins, builds);
  }
};

// What the commands that measure have in common.
struct MeasuringOptions {
  InputOptions inputs;
  std::vector<std::string> specLists;
  std::string preset;
  CodecSources sources;
  std::vector<ErrorBound> bounds;
  uint64_t chunkBytes = 0;
  EngineSettings engine;
  bool isTimeGiven = false;

  // For one input, with one chunk size or shape.
  std::vector<Option> inputOptions();
  std::vector<Option> codecOptions(std::string_view presetByDefault);
  std::vector<Option> engineOptions(std::string_view budgetIsFor = "refining the speeds of all rows");

  Catalog catalog(const std::stop_token& stop) const { return sources.catalog(inputs.on, stop); }
  // The codecs of -c and --preset together. Without -c, the plug-ins' are among them, and with --error those
  // that take it. A base or a build that none of them uses adds a variant of each.
  std::vector<Spec> specs(const Catalog& catalog) const;

  std::vector<DatasetPtr> loadInputs(const std::stop_token& stop, bool& anyFailed) const;
  // With a progress bar. It is a failure if another machine is lost.
  std::vector<Row> measure(const std::vector<RowKey>& plan, const std::stop_token& stop,
                           bool& anyFailed) const;
  // Says where --error adds no lossy row.
  void hintOnBounds(const std::vector<DatasetPtr>& datasets, const std::vector<Spec>& specs) const;

 private:
  std::string presetByDefault_;
};

// For tables that have no row for them.
void reportUnsupported(const std::vector<Row>& rows);

// Reports the rows that failed and the inputs that changed, and returns whether a row failed or was cut
// short.
bool reportFailures(const std::vector<Row>& rows);

}  // namespace packscope
