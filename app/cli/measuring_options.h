#pragma once

#include "app/arguments.h"
#include "core/datasets/loader.h"
#include "core/measuring/engine.h"

namespace packscope {

// What the commands that measure have in common.
struct MeasuringOptions {
  std::vector<std::string> inputs;
  std::vector<std::string> specLists;
  std::string preset;
  std::vector<std::string> plugins;
  uint64_t chunkBytes = 0;
  LoadOptions load;
  EngineSettings engine;

  Option inputOption(Option::Kind kind);
  std::vector<Option> codecOptions(std::string_view presetByDefault);
  Option chunkOption();
  std::vector<Option> engineOptions(std::string_view budgetIsFor = "refining the speeds of all rows");

  // The codecs of -c and --preset together. Without -c, the plug-ins' are among them.
  std::vector<Spec> specs(const Catalog& catalog) const;

  // Reports each input that cannot be loaded, and goes on with the others.
  std::vector<DatasetPtr> loadInputs(bool& anyFailed) const;

 private:
  std::string presetByDefault_;
};

Option pluginOption(std::vector<std::string>& plugins);

// For tables that have no row for them.
void reportUnsupported(const std::vector<Row>& rows);

// Reports the rows that failed and the inputs that changed, and returns whether a row failed or was cut
// short.
bool reportFailures(const std::vector<Row>& rows);

}  // namespace packscope
