// Rearrangements that help a codec with numbers. SPDX-License-Identifier: MIT
//
// Each takes any length, and buffers of any alignment that do not overlap. Bytes after the last
// whole element are copied. Every instruction set gives the same bytes.
#pragma once

#include <packscope/codec.h>

#include <cstddef>
#include <cstdint>

namespace packscope::filters {

// Byte planes: all first bytes of the elements, then all second bytes, and so on. `width` is 1, 2, 4 or 8.
void shuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output);
void unshuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output);

// The same for records of any width.
void shuffleRecords(size_t width, const uint8_t* input, size_t size, uint8_t* output);
void unshuffleRecords(size_t width, const uint8_t* input, size_t size, uint8_t* output);

// Those planes, of each byte less the one a record before it.
void bytedelta(size_t width, const uint8_t* input, size_t size, uint8_t* output);
void unbytedelta(size_t width, const uint8_t* input, size_t size, uint8_t* output);

// Bit planes, lowest bit first. Bytes after the last whole group of 8 elements are copied.
void bitshuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output);
void unbitshuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output);

// Each byte less the one `stride` before it, for a stride of 1 to 8.
void delta(size_t stride, const uint8_t* input, size_t size, uint8_t* output);
void undelta(size_t stride, const uint8_t* input, size_t size, uint8_t* output);

// The only one that cannot be undone. The shape is of floats, and has an error bound. Each that its limits
// allow becomes the nearest multiple of the largest power of two that keeps it within that, so its low bits
// are zero.
void roundFloats(const packscope_shape& shape, const uint8_t* input, size_t size, uint8_t* output);

}  // namespace packscope::filters
