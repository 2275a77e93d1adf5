#pragma once

#include "core/items/item.h"
#include "readers/zarr/codecs.h"

namespace packscope::zarr {

// An array of either version.
struct Array {
  Dimensions shape{};
  std::string type = untyped;
  uint64_t elementBytes = 0;  // 0 for texts of varying length.
  bool isBigEndian = false;
  std::string fill{};

  Dimensions chunk{};
  Dimensions order{};           // Of a stored chunk's dimensions, if they are transposed.
  std::vector<Codec> codecs{};  // In the order in which they were applied.
  std::string problem{};

  // A file holds one chunk, or one shard of them.
  std::string keyStart{};
  std::string separator{};
  Dimensions shard{};
  std::vector<Codec> indexCodecs{};
  bool indexComesFirst = false;

  std::string keyOf(const Dimensions& position) const;
};

// From `.zarray` or `zarr.json`. Nothing for a group.
std::optional<Array> parseArray(const JsonHeader& metadata);

}  // namespace packscope::zarr
