#pragma once

#include "core/items/writer_protocol.h"
#include "readers/zarr/metadata.h"

namespace packscope::zarr {

// The text of a `.zarray` or an array's `zarr.json` with new chunks and codecs. `old` gives the checksums,
// the byte order and the size of a shard. Throws an Error if Zarr has no such codec.
std::string recoded(const std::string& metadata, const Array& old, const ArrayLayout& layout);

// The text of an object of attributes, with that bound on top of the one that it records.
std::string withErrorBound(const std::string& attributes, double bound);

// An element as WritableArray::padding has it.
std::string paddingText(std::string_view element);

}  // namespace packscope::zarr
