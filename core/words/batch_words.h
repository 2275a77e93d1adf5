#pragma once

#include "core/analysis/batch_sweep.h"

namespace packscope {

std::string batchText(uint64_t lines);              // "1 line", "1,024 lines"
std::string lineRatePhrase(double linesPerSecond);  // "1,000 lines a second"
std::string describe(const BatchDelay& delay);      // "63.1 ms", or that it is too slow.
// Empty with fewer than two sizes of batch.
std::string verdictOn(const BatchSweep& sweep);

constexpr const char* meaningOfDelay =
    "The delay is that of a batch's first line, which waits for the batch to fill and to be compressed. "
    "Sending is not part of it.";

}  // namespace packscope
