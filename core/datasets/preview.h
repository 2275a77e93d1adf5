#pragma once

#include "core/datasets/dataset.h"
#include "core/datasets/sample.h"
#include "core/reading/contents.h"

// Where an input cannot be read in time, less of it is.
namespace packscope {

// `read` makes a dataset of the chosen items, and throws TooSlow where it would overrun its time. It is then
// asked for less, and the result is marked as a preview. So is any of contents that are partial.
Dataset readInTime(const Contents& contents, std::span<const size_t> chosen, uint64_t sampleBytes,
                   const TimeSlot& time, const std::function<Dataset(const SampleSize&)>& read);

// The error of a preview that has seen only that share of its input, and not from all over it.
double errorOfPart(double share);

}  // namespace packscope
