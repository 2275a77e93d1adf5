// What the HDF5 filter does to a chunk, without HDF5. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/hdf5/parameters.h"

// Any thread may call these. They throw a std::runtime_error with the cause.
namespace packscope::tensor {

// `room` has packscope_tensor_bound(chunk.size()) bytes. Returns how many it filled.
size_t encodeHdf5Chunk(const FilterParameters& parameters, std::span<const uint8_t> chunk,
                       std::span<uint8_t> room);

// The room that decoding needs, if that is what such a chunk can have.
size_t bytesOfHdf5Chunk(const ChunkLayout& layout, std::span<const uint8_t> packed);
size_t decodeHdf5Chunk(const ChunkLayout& layout, std::span<const uint8_t> packed, std::span<uint8_t> room);

}  // namespace packscope::tensor
