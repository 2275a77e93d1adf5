#pragma once

#include "readers/support/json_header.h"

namespace packscope::zarr {

// Packscope's own: in numcodecs, and as format 3's step from an array to bytes.
constexpr const char* tensorCodec = "packscope_tensor";
constexpr const char* tensorSerializer = "packscope.tensor";

// A step from bytes to bytes, by its name in numcodecs and in Zarr 3.
struct Codec {
  std::string name;
  JsonHeader settings;

  bool isKnown() const;
  bool isChecksum() const;
  // Whether Zarr's libraries of that format read it as it is meant, with no plug-in.
  bool isStock(int format) const;
  std::string text() const;  // "shuffle+blosc:lz4:5"

  // Throws an Error if they are damaged, or would be more than `mostBytes`. `elementBytes` is the array's.
  std::string decode(std::string bytes, uint64_t mostBytes, uint64_t elementBytes) const;
  // Only for a checksum.
  void addChecksum(std::string& bytes) const;
};

}  // namespace packscope::zarr
