// Records of any length, column by column. SPDX-License-Identifier: MIT
#include <algorithm>

#include "codecs/filters/filters.h"

namespace packscope::filters {
namespace {

// Visits each byte of the whole records with its place among the columns, in tiles that stay in the cache.
void forEachByte(size_t width, const uint8_t* input, size_t size, uint8_t* output, auto visit) {
  const size_t count = size / width;
  const size_t tile = std::max<size_t>(16384 / width, 64);
  for (size_t first = 0; first < count; first += tile) {
    const size_t end = std::min(count, first + tile);
    for (size_t column = 0; column < width; ++column) {
      for (size_t record = first; record < end; ++record)
        visit(record * width + column, column * count + record);
    }
  }
  std::copy(input + count * width, input + size, output + count * width);
}

bool isVectorised(size_t width) { return width == 1 || width == 2 || width == 4 || width == 8; }

}  // namespace

void shuffleRecords(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  if (isVectorised(width)) return shuffle(width, input, size, output);
  forEachByte(width, input, size, output, [=](size_t at, size_t place) { output[place] = input[at]; });
}

void unshuffleRecords(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  if (isVectorised(width)) return unshuffle(width, input, size, output);
  forEachByte(width, input, size, output, [=](size_t at, size_t place) { output[at] = input[place]; });
}

void bytedelta(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  forEachByte(width, input, size, output, [=](size_t at, size_t place) {
    output[place] = static_cast<uint8_t>(input[at] - (at < width ? 0 : input[at - width]));
  });
}

void unbytedelta(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  forEachByte(width, input, size, output, [=](size_t at, size_t place) {
    output[at] = static_cast<uint8_t>(input[place] + (at < width ? 0 : output[at - width]));
  });
}

}  // namespace packscope::filters
