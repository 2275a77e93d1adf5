#pragma once

#include "core/datasets/dataset.h"
#include "core/reading/contents.h"

// What `apply`, or the recipe for a cutting's format, makes of whole files.
namespace packscope {

// Without the items that it copies as they are. Throws an Error if none is left.
std::vector<size_t> withoutCopiedItems(const Contents& contents, std::vector<size_t> chosen,
                                       const Cutting& cutting);

// For a dataset that was cut from all of `contents`. Nothing if the recipe does not take such files.
std::optional<Dataset::Rewriting> rewritingOf(const Contents& contents, const Dataset& dataset);

}  // namespace packscope
