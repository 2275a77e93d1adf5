#pragma once

#include "core/transfer/study.h"

// The user's files as they are today, as one more way to send or keep the data.
namespace packscope {

// How most of the compressed bytes are stored, such as "shuffle+deflate:4". Empty if all are stored raw.
std::string storedMethodOf(const Dataset& dataset);

// A configuration that decodes about as fast as that, if the catalog has one.
std::optional<Spec> likeStoredMethod(const Dataset& dataset, const Catalog& catalog);

// Their bytes, which are compressed already, and the time to decode them at the speed of `decoding`.
Lane laneAsStored(Workloads& workloads, uint64_t chunkBytes, const std::optional<Row>& decoding);

}  // namespace packscope
