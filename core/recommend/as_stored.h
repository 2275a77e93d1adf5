#pragma once

#include <stop_token>

#include "core/transfer/study.h"

// The user's files as they are today, as one more way to send or keep the data.
namespace packscope {

// How most of the compressed bytes are stored, such as "shuffle+deflate:4". Empty if all are stored raw.
std::string storedMethodOf(const Dataset& dataset);

// A configuration that decodes about as fast as that, if the catalog has one.
std::optional<Spec> likeStoredMethod(const Dataset& dataset, const Catalog& catalog);

// The same among rows that are measured already, or null.
const Row* rowLikeStoredMethod(const Dataset& dataset, const std::vector<Row>& rows);

// Otherwise, what Packscope's reader takes for a byte. Nothing if the files are not at hand.
std::optional<double> readersSecondsPerByte(const Dataset& dataset, const std::stop_token& stop);

// Their bytes, which are compressed already, and the time to decode them.
Lane laneAsStored(Workloads& workloads, uint64_t chunkBytes, double secondsPerByte);

}  // namespace packscope
