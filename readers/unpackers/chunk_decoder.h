#pragma once

#include <cstdint>
#include <span>
#include <string>

// The compressors of HDF5's and Zarr's chunks. Those whose library was not there at build time are left out.
namespace packscope {

// `method` is that of a StreamDecoder, or "lz4" for a bare block, "lzf", "blosc", "zfp" or "tensor".
bool canDecodeChunks(const std::string& method);

struct PackedChunk {
  std::span<const uint8_t> bytes;
  std::span<const uint8_t> zfpHeader{};  // If it is kept apart from the chunk.
};

// Returns how much of `room` it filled. Throws an Error with the cause.
size_t decodeChunk(const std::string& method, PackedChunk packed, std::span<uint8_t> room);

}  // namespace packscope
