#pragma once

#include "core/base/json.h"
#include "core/worker/job.h"

// What crosses the channel to a worker: a request with an "op", then one answer. Before that, the worker
// may tell the size of its "buffers". Both ends come from one build, so arrays travel as they lie in memory.
namespace packscope::protocol {

std::vector<uint8_t> encode(const Json& message);
Json decode(const std::vector<uint8_t>& frame);

Json toJson(const CoderSetup& setup);
CoderSetup coderFromJson(const Json& json);

Json toJson(const Dictionaries& dictionaries);
std::shared_ptr<const Dictionaries> dictionariesFromJson(const Json& json);

Json toJson(const Job& job);
Job jobFromJson(const Json& json);

Json toJson(const Outcome& outcome);
Outcome outcomeFromJson(const Json& json);

}  // namespace packscope::protocol
