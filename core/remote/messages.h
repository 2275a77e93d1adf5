#pragma once

#include "core/base/json.h"
#include "core/datasets/loader.h"
#include "core/measuring/engine.h"
#include "core/worker/other_builds.h"

// What the two ends say to each other: a JSON object a line. Both are of one version, so none of this is a
// stored format. A request has an `id` and what to `ask`. It gets any `news`, and then an `answer` or an
// `error`. What is read may be anything, and throws.
namespace packscope::remote {

constexpr int protocol = 1;
constexpr size_t longestLine = 256 * MiB;

Json parse(std::string_view line);

// An input there, and how to read it.
struct Reading {
  std::string input;
  std::string name;
  LoadOptions options;
};
Json toJson(const Reading& reading);
Reading readingFromJson(const Json& json);

// Without the way to their bytes.
Json toJson(const Contents& contents);
ContentsPtr contentsFromJson(const Json& json);

// What is loaded beside the installation's codecs.
struct Extras {
  std::vector<std::string> plugins{};
  std::vector<Build> builds{};
};
Json toJson(const Extras& extras);
Extras extrasFromJson(const Json& json);

Json toJson(const Catalog& catalog);
Catalog catalogFromJson(const Json& json);

Json toJson(const EngineSettings& settings);
EngineSettings settingsFromJson(const Json& json, const Catalog& catalog);

Json toJson(const Progress& progress);
Progress progressFromJson(const Json& json);

// Throws a UsageError unless `text` names one configuration that the catalog has.
Spec specIn(const Catalog& catalog, std::string_view text);

}  // namespace packscope::remote
