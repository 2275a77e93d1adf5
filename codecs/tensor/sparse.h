// Takes one common value out of an array, and leaves a bitmap of the rest. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/format.h"

namespace packscope::tensor {

inline size_t bitmapBytes(size_t count) { return (count + 7) / 8; }

// The bits that lie `distance` before those of the word at `byte`. Zeros have to lie before the bitmap.
inline uint64_t wordBefore(const uint8_t* bitmap, size_t byte, size_t distance) {
  if (!distance || byte * 8 + 64 <= distance) return 0;
  const uint8_t* const from = bitmap + byte - distance / 8;
  return load<uint64_t>(from) << distance % 8 | from[-1] >> (8 - distance % 8);
}

// Keeps the elements other than `filler`, and returns how many. It may write 16 bytes
// past them.
size_t squeeze(size_t width, uint64_t filler, const uint8_t* input, size_t count, uint8_t* bitmap,
               uint8_t* kept);

// The same for the elements that a bitmap has. This and the next take widths of 4 and 8.
void pick(size_t width, const uint8_t* bitmap, const uint8_t* input, size_t count, uint8_t* kept);

// Makes an element of each bit, with all bits set or none. It writes whole groups of 8.
void widenBitmap(size_t width, const uint8_t* bitmap, size_t count, uint8_t* output);

size_t countZeros(size_t width, const uint8_t* input, size_t count);

size_t countKept(const uint8_t* bitmap, size_t count);

// May read 16 bytes past the kept elements.
void spread(size_t width, uint64_t filler, const uint8_t* bitmap, const uint8_t* kept, size_t count,
            uint8_t* output);

}  // namespace packscope::tensor
