#pragma once

#include "core/rewriting/archive.h"

namespace packscope {

// The item that sentences speak of. Null if there is none.
const ItemPlan* largestOf(const FilePlan& plan);

// "1.98 MB", or "1.98 MB ±3%" from a sample.
std::string promiseText(uint64_t bytes, uint64_t intervalBytes);
std::string boundText(const ItemPlan& item);        // "0.1% = 0.105 K", or "exact".
std::string titleOfRead(const std::string& shape);  // "a map", "a series" or "1x181x360".

// Whether it surely saves 1% or makes a read quicker.
bool isWorthWriting(const FilePlan& plan);

// What the plan comes to, against the input as it is stored.
std::string verdictOn(const FilePlan& plan);
// What keeping so many bytes of such files costs before and after. 0 stands for the input itself.
std::string costsOf(const FilePlan& plan, uint64_t volumeBytes);
// Empty if every value stays as it is.
std::string lossOf(const FilePlan& plan);
// Who can read the result, and what plug-ins would gain.
std::string readersOf(const FilePlan& plan);

std::string summaryOf(const std::vector<WrittenFile>& files);

}  // namespace packscope
