#pragma once

#include "core/analysis/batch_sweep.h"
#include "core/measuring/engine.h"
#include "core/recommend/question.h"
#include "core/worker/other_builds.h"

namespace packscope {

// Where codecs come from, beside the installation. The paths are on the machine that measures.
struct CodecSources {
  std::vector<std::string> plugins{};
  std::vector<Build> builds{};

  static CodecSources of(const std::vector<CodecPtr>& codecs);
  void add(const CodecSources& others);  // Those that it lacks.
  bool operator==(const CodecSources&) const = default;
};

// All that was asked. Each member has an entry in request_options.cpp, through which it is typed, printed
// and stored.
struct Request {
  std::vector<InputRequest> inputs{};
  std::vector<std::string> codecs{};  // Each is a list of specs.
  std::string preset{};
  CodecSources sources{};
  std::vector<ErrorBound> bounds{};
  std::vector<uint64_t> chunkSizes{};  // 0 is for whole messages.
  std::vector<unsigned> threadCounts{};
  std::string baseline{};
  EngineSettings engine{};
  Question question{};  // With the route, which is all that transfer and send take of it.
  Shortlist shortlist{};
  std::string farEnd{};  // A host, or "here".
  std::string farInput{};
  double linesPerSecond = usualLinesPerSecond;

  // For the commands that take only one.
  std::optional<uint64_t> chunkBytes() const {
    return chunkSizes.empty() ? std::nullopt : std::optional(chunkSizes.back());
  }
  bool operator==(const Request&) const = default;
};

// `request` with the inputs, codecs, bounds, chunk sizes and threads of these rows.
Request requestFor(const std::vector<RowKey>& keys, Request request = {});

}  // namespace packscope
