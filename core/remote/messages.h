#pragma once

#include "core/datasets/loader.h"
#include "core/request/request_options.h"
#include "core/runs/dataset_json.h"

// What the two ends say to each other: a JSON object a line. Both are of one version, so none of this is a
// stored format. A request has an `id`, what to `ask` and what that is `about`. It gets any `news`, and then
// an `answer` or an `error`. What is read may be anything, and throws.
namespace packscope {

// These travel as saved runs keep them.
template <class Value>
concept StoredInRuns = std::same_as<Value, Machine> || std::same_as<Value, Dataset>;
void to_json(Json& json, const StoredInRuns auto& value) { json = writeFields(value); }
template <StoredInRuns Value>
void from_json(const Json& json, Value& value) {
  value = readFields<Value>(json);
}

// Without the way to their bytes.
void to_json(Json& json, const Contents& contents);
void from_json(const Json& json, Contents& contents);

// Without the modules' paths, so that nothing that the other end names is ever loaded here.
void to_json(Json& json, const Catalog& catalog);
void from_json(const Json& json, Catalog& catalog);

PACKSCOPE_JSON_MEMBERS(Progress, phase, done, total, elapsed, left)

}  // namespace packscope

namespace packscope::remote {

constexpr int protocol = 2;
constexpr size_t longestLine = 256 * MiB;

Json parse(std::string_view line);

// An input to list or to load. The far end keeps its datasets under the serial number.
struct Loading {
  InputRequest input;
  std::string name;
  Seconds silence;
  uint64_t serial;
};
PACKSCOPE_JSON_MEMBERS(Loading, input, name, silence, serial)

struct FoundDataset {
  size_t loading;
  size_t index;
  uint64_t hash;
  Machine machine;
};
PACKSCOPE_JSON_MEMBERS(FoundDataset, loading, index, hash, machine)

// All that the far end needs to find some datasets, or to read them again after a new connection.
struct Datasets {
  std::vector<Loading> loadings;
  std::vector<FoundDataset> found;
};
PACKSCOPE_JSON_MEMBERS(Datasets, loadings, found)

// The far end's answer to loading.
struct LoadedThere {
  std::filesystem::path source;
  std::vector<Dataset> datasets;
  Json contents;  // Null for a trace.
  std::vector<std::string> problems;
};
PACKSCOPE_JSON_MEMBERS(LoadedThere, source, datasets, contents, problems)

// What a request tells the far end's engine: its codecs' sources, its baseline and its limits.
const Options<Request>& measuringOptions();

// Throws a UsageError unless `text` names one configuration that the catalog has.
Spec specIn(const Catalog& catalog, std::string_view text);

}  // namespace packscope::remote
