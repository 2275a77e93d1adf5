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
  bool isFillKnown = true;  // If not, what was never written is read as zeros.
  int format = 2;

  Dimensions chunk{};
  Dimensions order{};           // Of a stored chunk's dimensions, if they are transposed.
  std::vector<Codec> codecs{};  // In the order in which they were applied.
  std::string textCodec{};      // What turns texts into the bytes that those get.
  std::string problem{};

  // A file holds one chunk, or one shard of them.
  std::string keyStart{};
  std::string separator{};
  Dimensions shard{};
  std::vector<Codec> indexCodecs{};  // Checksums.
  bool isIndexBigEndian = false;
  bool indexComesFirst = false;

  std::string keyOf(const Dimensions& position) const;
  // It may lie beyond the array's end. Nothing for any other file.
  std::optional<Dimensions> positionOf(const std::string& key) const;

  uint64_t swappedWordBytes() const;  // Above 1 if it is stored big-endian.
  uint64_t indexBytes() const;        // Of a shard.
};

constexpr uint64_t largestMetadata = 64 * MiB;
constexpr uint64_t indexEntryBytes = 16;  // Of a shard: an offset and a length.
constexpr std::string_view base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Returns the position of the shard that holds a chunk, and leaves the chunk's position within it.
Dimensions takeShardPosition(Dimensions& position, const Dimensions& chunksAcrossShard);

// From `.zarray` or `zarr.json`. Nothing if it has no elements.
std::optional<Array> parseArray(const JsonHeader& metadata);

// As any of Zarr 3, xarray and NetCDF's library name them.
std::vector<std::string> dimensionNamesIn(const JsonHeader& metadata, const JsonHeader& attributes);

// With xarray's _FillValue as a number, which it writes in base64 for floats.
JsonHeader withPlainFill(JsonHeader attributes);

}  // namespace packscope::zarr
