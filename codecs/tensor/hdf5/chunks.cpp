// SPDX-License-Identifier: MIT
#include "codecs/tensor/hdf5/chunks.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "codecs/filters/filters.h"

namespace packscope::tensor {
namespace {

void succeed(packscope_tensor_status status) {
  if (status) throw std::runtime_error(packscope_tensor_status_text(status));
}

packscope_tensor_context* contextOfThread() {
  thread_local std::unique_ptr<packscope_tensor_context, void (*)(packscope_tensor_context*)> context(
      nullptr, packscope_tensor_destroy);
  if (!context) context.reset(packscope_tensor_create());
  if (!context) throw std::bad_alloc();
  return context.get();
}

template <class Word>
void swapEach(std::span<uint8_t> bytes, Word (*swapped)(Word)) {
  for (size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
    Word word;
    std::memcpy(&word, &bytes[at], sizeof word);
    word = swapped(word);
    std::memcpy(&bytes[at], &word, sizeof word);
  }
}

// A stream holds little-endian numbers, whatever the dataset has.
void swapIfBigEndian(const ChunkLayout& layout, std::span<uint8_t> bytes) {
  switch (layout.isBigEndian ? layout.elementBytes() : 1) {
    case 2: return swapEach<uint16_t>(bytes, [](uint16_t word) { return __builtin_bswap16(word); });
    case 4: return swapEach<uint32_t>(bytes, [](uint32_t word) { return __builtin_bswap32(word); });
    case 8: return swapEach<uint64_t>(bytes, [](uint64_t word) { return __builtin_bswap64(word); });
    default: return;
  }
}

}  // namespace

size_t encodeHdf5Chunk(const FilterParameters& parameters, std::span<const uint8_t> chunk,
                       std::span<uint8_t> room) {
  const ChunkLayout& layout = parameters.chunk;
  if (layout.bytes().value_or(chunk.size()) != chunk.size())
    throw std::runtime_error("tensor's parameters are for chunks of another size");
  std::vector<uint8_t> numbers;
  if (layout.isShuffled || layout.isBigEndian) {
    numbers.resize(chunk.size());
    filters::unshuffle(layout.isShuffled ? layout.elementBytes() : 1, chunk.data(), chunk.size(),
                       numbers.data());
    swapIfBigEndian(layout, numbers);
    chunk = numbers;
  }
  // A sum of other values would not match those that come back.
  const bool mayMove = layout.type >= PACKSCOPE_TENSOR_FLOAT16 && !layout.endsWithSum;
  const packscope_tensor_options options{.level = parameters.level,
                                         .checksum = 1,
                                         .type = layout.type,
                                         .dimension_count = static_cast<uint32_t>(layout.sides.size()),
                                         .dimensions = layout.sides.data(),
                                         .fill = layout.fill ? &*layout.fill : nullptr,
                                         .error_bound = mayMove ? parameters.errorBound : 0};
  packscope_tensor_limits limits{};
  if (double range = 0; options.error_bound > 0)
    succeed(packscope_tensor_find_limits(&options, &parameters.limits, chunk.data(), chunk.size(), &limits,
                                         &range));
  size_t written = 0;
  succeed(packscope_tensor_compress_within(contextOfThread(), &options, &limits, true, chunk.data(),
                                           chunk.size(), room.data(), room.size(), &written));
  return written;
}

size_t bytesOfHdf5Chunk(const ChunkLayout& layout, std::span<const uint8_t> packed) {
  size_t bytes = 0;
  succeed(packscope_tensor_original_size(packed.data(), packed.size(), &bytes));
  // HDF5 would read past the end of a shorter one.
  if (layout.bytes() ? bytes != layout.bytes() : bytes == 0 || bytes > UINT32_MAX)
    succeed(PACKSCOPE_TENSOR_DAMAGED);
  return bytes;
}

size_t decodeHdf5Chunk(const ChunkLayout& layout, std::span<const uint8_t> packed, std::span<uint8_t> room) {
  size_t bytes = bytesOfHdf5Chunk(layout, packed);
  succeed(packscope_tensor_decompress(contextOfThread(), packed.data(), packed.size(), room.data(),
                                      room.size(), &bytes));
  room = room.first(bytes);
  swapIfBigEndian(layout, room);
  if (layout.isShuffled) {
    const std::vector<uint8_t> numbers(room.begin(), room.end());
    filters::shuffle(layout.elementBytes(), numbers.data(), bytes, room.data());
  }
  return bytes;
}

}  // namespace packscope::tensor
