#pragma once

#include "readers/hdf5/filters.h"

// What new objects are made with. All of it is built afresh, since what the library gives for an old object
// can hold addresses in the old file.
namespace packscope::hdf5 {

// For a file or a group: it tracks the order of links and attributes if `group` does.
Handle groupCreationLike(hid_t group, hid_t kind);

// With a `newChunk` it has the index of chunks that every version reads.
Handle datasetCreationLike(hid_t dataset, const std::vector<Filter>& pipeline,
                           const Dimensions& newChunk = {});

Handle spaceLike(hid_t space);

}  // namespace packscope::hdf5
