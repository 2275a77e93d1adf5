#pragma once

#include "readers/support/json_header.h"

namespace packscope::zarr {

// A step from bytes to bytes, by its name in numcodecs and in Zarr 3.
struct Codec {
  std::string name;
  JsonHeader settings;

  bool isKnown() const;
  std::string text() const;  // "shuffle+blosc:lz4:5"

  // Throws an Error if they are damaged, or would be more than `mostBytes`. `elementBytes` is the array's.
  std::string decode(std::string bytes, uint64_t mostBytes, uint64_t elementBytes) const;
};

}  // namespace packscope::zarr
