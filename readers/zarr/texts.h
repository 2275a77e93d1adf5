#pragma once

#include "readers/support/json_header.h"

// Arrays of texts, or of other objects of varying length.
namespace packscope::zarr {

bool isTextCodec(const std::string& name);

// Those of a whole chunk, in the order in which they are stored. Throws an Error unless there are `count`.
std::vector<std::string> textsIn(const std::string& codec, std::string_view chunk, uint64_t count);

}  // namespace packscope::zarr
