// Chooses and applies the coding of each plane. SPDX-License-Identifier: MIT
#include "codecs/tensor/planes.h"

#include <algorithm>
#include <numeric>

#include "codecs/filters/filters.h"
#include "codecs/tensor/pairs.h"
#include "codecs/tensor/sparse.h"

namespace packscope::tensor {
namespace {

constexpr size_t shortestCodedPlane = 32;
constexpr size_t firstSample = 1024;

uint8_t* storePlane(const uint8_t* plane, size_t size, uint8_t* output) {
  return putBytes(put(output, PlaneCoding::Stored), plane, size);
}

bool isConstant(const uint8_t* plane, size_t size) {
  return size && !std::memcmp(plane, plane + 1, size - 1);
}

// A code of pairs wastes half as much and sees what neighbours share, but is longer to write down.
bool pairsPay(const Histogram& counts, size_t sampled, uint32_t cost, size_t size) {
  const size_t small = std::accumulate(counts.begin(), counts.begin() + escape, size_t{0});
  return (sampled - small) * 64 <= sampled && size >= size_t{256} << cost * 3 / 2 / bit;
}

}  // namespace

uint8_t* PlaneCoder::encode(size_t width, const uint8_t* input, size_t count, unsigned flatPlanes,
                            uint8_t* output) {
  mayPair_ = false;
  if (width > 1) {
    filters::shuffle(width, input, count * width, planes_.bytes);
    input = planes_.bytes;
  }
  for (size_t i = 0; i < width; ++i, input += count) {
    output = flatPlanes >> i & 1 ? storePlane(input, count, output)
                                 : encodePlane(input, count, 0, output, &earlier_[i]);
  }
  return output;
}

void PlaneCoder::forget() {
  for (EarlierCounts& earlier : earlier_) earlier.total = earlier.areAlike = false;
}

uint8_t* PlaneCoder::encodeTokens(const uint8_t* plane, size_t size, uint8_t* output) {
  mayPair_ = true;
  return encodePlane(plane, size, 0, output);
}

uint8_t* PlaneCoder::encodePlane(const uint8_t* plane, size_t size, int depth, uint8_t* output,
                                 EarlierCounts* earlier) {
  if (isConstant(plane, size)) return put(put(output, PlaneCoding::Constant), plane[0]);
  if (size < shortestCodedPlane) return storePlane(plane, size, output);

  Histogram counts{};
  size_t sampled = countSample(plane, size, firstSample, counts);
  uint32_t commonest = 0, distinct = 0;
  for (uint32_t value = 0; value < 256; ++value) {
    commonest = std::max(commonest, counts[value] << 8 | value);
    distinct += counts[value] != 0;
  }
  const size_t codeBytes = 12 + distinct / 2;
  const uint32_t cost = costOf(counts) / sampled;
  if (cost + codeBytes * 8 * bit / size >= flatCost) return storePlane(plane, size, output);

  uint8_t* end = nullptr;
  // A Huffman code spends a whole bit on a value, however common it is.
  if ((commonest >> 8) * 10 > sampled * 7 && depth < deepestNesting && size >= 256) {
    end = encodeMostlyConstant(plane, size, commonest & 255, depth, output);
  } else if (mayPair_ && depth < deepestNesting && pairsPay(counts, sampled, cost, size)) {
    end = encodePairs(plane, size, depth, output);
  }
  if (!end) {
    if (sampled < size) {
      // What a code loses by sampling grows with the number of its symbols.
      const size_t wanted = std::min<size_t>(size / 8, distinct * distinct + 1024);
      const bool pools = earlier && size >= blockBytes / 4 && distinct >= 48;
      if (wanted >= firstSample)
        countSample(plane, size, pools && earlier->areAlike ? wanted / 3 : wanted, counts);
      if (pools) earlier->pool(counts);
      countMissing(plane, size, counts);
    }
    end = encodeHuffman(plane, size, counts, put(output, PlaneCoding::Huffman));
  }
  return end <= output + size ? end : storePlane(plane, size, output);
}

uint8_t* PlaneCoder::encodeMostlyConstant(const uint8_t* plane, size_t size, uint8_t filler, int depth,
                                          uint8_t* output) {
  Squeezed& squeezed = squeezed_[depth];
  const size_t kept = squeeze(1, filler, plane, size, squeezed.bitmap, squeezed.kept.bytes);
  output = put(put(output, PlaneCoding::MostlyConstant), filler);
  output = encodePlane(squeezed.bitmap, bitmapBytes(size), depth + 1, output);
  return encodePlane(squeezed.kept.bytes, kept, depth + 1, output);
}

// Null if too many bytes are large after all.
uint8_t* PlaneCoder::encodePairs(const uint8_t* plane, size_t size, int depth, uint8_t* output) {
  uint8_t* const pairs = squeezed_[depth].kept.bytes;
  uint8_t* const large = squeezed_[depth].bitmap;
  const size_t largeCount = pairUp(plane, size, pairs, large, size / 8);
  if (largeCount > size / 8) return nullptr;
  output = putVarint(put(output, PlaneCoding::Pairs), largeCount);
  mayPair_ = false;
  output = encodePlane(large, largeCount, depth + 1, encodePlane(pairs, (size + 1) / 2, depth + 1, output));
  mayPair_ = true;
  return output;
}

void PlaneCoder::decodePairs(Reader& reader, size_t size, int depth, uint8_t* output) {
  check(depth < deepestNesting);
  uint8_t* const pairs = squeezed_[depth].kept.bytes;
  uint8_t* const large = squeezed_[depth].bitmap;
  const size_t largeCount = reader.varint(size / 8);
  decodePlane(reader, (size + 1) / 2, depth + 1, pairs);
  decodePlane(reader, largeCount, depth + 1, large);
  unpair(pairs, Reader(large, largeCount), size, output);
}

void PlaneCoder::decode(size_t width, Reader& reader, size_t count, uint8_t* output) {
  if (width == 1) return decodePlane(reader, count, 0, output);
  for (size_t i = 0; i < width; ++i) decodePlane(reader, count, 0, planes_.bytes + i * count);
  filters::unshuffle(width, planes_.bytes, count * width, output);
}

void PlaneCoder::decodePlane(Reader& reader, size_t size, int depth, uint8_t* output) {
  switch (reader.get<PlaneCoding>()) {
    case PlaneCoding::Stored: std::memcpy(output, reader.take(size), size); return;
    case PlaneCoding::Constant: std::fill_n(output, size, reader.get<uint8_t>()); return;
    case PlaneCoding::Huffman: return decodeHuffman(reader, output, size, tables_);
    case PlaneCoding::Pairs: return decodePairs(reader, size, depth, output);
    case PlaneCoding::MostlyConstant: {
      check(depth < deepestNesting);
      Squeezed& squeezed = squeezed_[depth];
      const auto filler = reader.get<uint8_t>();
      decodePlane(reader, bitmapBytes(size), depth + 1, squeezed.bitmap);
      decodePlane(reader, countKept(squeezed.bitmap, size), depth + 1, squeezed.kept.bytes);
      return spread(1, filler, squeezed.bitmap, squeezed.kept.bytes, size, output);
    }
  }
  throw Damaged{};
}

}  // namespace packscope::tensor
