// Walks from each non-zero residual to its neighbours, and jumps to the next cluster.
// SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/clusters.h"

#include "codecs/tensor/numbers/range_coder.h"
#include "codecs/tensor/sparse.h"

namespace packscope::tensor {
namespace {

// What a residual is to its neighbours: zero, -1, 1, less, or more.
constexpr unsigned kinds = 5;

// The bytes of a bitmap with one more bit.
size_t inWords(size_t count) { return (count / 64 + 1) * 8; }

struct NumberOdds {
  Odds first, second[4], further;
};

struct Model {
  Odds value[kinds * kinds * kinds], large[kinds * kinds * kinds];
  NumberOdds size[4], gap[6];
  unsigned lastGap = 0;
};

// A number from 1: the place of its highest bit, in two symbols and more from 15 on, and then its other bits.
template <class Coder>
[[gnu::always_inline]] inline uint32_t codeNumber(Coder& coder, NumberOdds& odds, uint32_t number) {
  const unsigned wanted = std::bit_width(number | 1) - 1, first = std::min(wanted, 15U);
  const unsigned high = coder.code(odds.first, first / 4);
  unsigned place = 4 * high + coder.code(odds.second[high], first % 4);
  for (unsigned step = place < 15 ? 0 : 3; step == 3;) {
    place += step = coder.code(odds.further, std::min(wanted - place, 3U));
    check(place < 32);
  }
  const unsigned lower = std::min(place, 16U);
  const uint32_t upper = place > 16 ? coder.raw(place - 16, number >> 16) << 16 : 0;
  return uint32_t{1} << place | upper | coder.raw(lower, number);
}

// Of a residual that is at least 2 or at most -2.
template <class Coder>
[[gnu::always_inline]] inline int32_t codeLarge(Coder& coder, Odds& odds, NumberOdds& sizes, int32_t value) {
  const uint32_t size = value < 0 ? -static_cast<uint32_t>(value) : value;
  const unsigned symbol = coder.code(odds, (value < 0) | (size > 2) << 1);
  const uint32_t found = symbol & 2 ? codeNumber(coder, sizes, size - 2) + 2 : 2;
  return static_cast<int32_t>(symbol & 1 ? -found : found);
}

// The places of a word that have a neighbour in the bitmap.
[[gnu::always_inline]] inline uint64_t neighboursAt(const uint8_t* bitmap, size_t byte, const Band& band) {
  return wordBefore(bitmap, byte, 1) | wordBefore(bitmap, byte, band.row) |
         wordBefore(bitmap, byte, band.plane);
}

// One band at either end. `nextStart` gives the encoder's next residual that is not zero and has no such
// neighbour.
template <class Coder, class Value>
void walk(Coder& shared, Model& model, const Band band, Scratch& scratch, Value* values,
          const auto& nextStart) {
  Coder coder = shared;
  const size_t reach = std::max(band.row, band.plane), bitmapSize = inWords(band.count),
               size = bitmapSize + reach + band.count;
  uint8_t* const nonZero = scratch.reserve(size);
  uint8_t* const kindAt = std::fill_n(nonZero, size, 0) - band.count;
  uint64_t nearby = 0;
  for (const size_t stride : {size_t{1}, band.row, band.plane})
    nearby |= stride < 64 ? uint64_t{1} << stride : 0;

  const auto jumpFrom = [&](size_t from) __attribute__((always_inline)) {
    const uint32_t gap = codeNumber(coder, model.gap[model.lastGap], nextStart(from) - from + 1);
    model.lastGap = std::min<unsigned>(std::bit_width(gap) / 2, std::size(model.gap) - 1);
    return from + gap - 1;
  };
  size_t start = jumpFrom(0);
  for (size_t first = 0; first < band.count; first += 64) {
    const uint64_t inside = band.count - first < 64 ? (uint64_t{1} << (band.count - first)) - 1 : UINT64_MAX;
    const auto bitOfStart = [&] { return uint64_t{start - first < 64} << (start - first) % 64; };
    uint64_t found = 0;
    for (uint64_t due = neighboursAt(nonZero, first / 8, band) | bitOfStart(); due &= inside;) {
      const unsigned place = std::countr_zero(due);
      const size_t i = first + place;
      due &= due - 1;
      const uint8_t* const here = kindAt + i;
      const unsigned left = here[-1], above = *(here - band.row), behind = *(here - band.plane);
      const unsigned context = left + kinds * (above + kinds * behind);
      const int32_t given = std::is_const_v<Value> ? values[i] : 0;
      unsigned kind = coder.code(model.value[context],
                                 std::min<uint32_t>(static_cast<uint32_t>(given) << 1 ^ given >> 31, 3));
      int32_t value = static_cast<int32_t>(kind >> 1) ^ -static_cast<int32_t>(kind & 1);
      if (kind == 3) {
        value = codeLarge(coder, model.large[context], model.size[(left > 2) + (above > 2) + (behind > 2)],
                          given);
        kind += value > 0;
      }
      if constexpr (!std::is_const_v<Value>) values[i] = value;
      kindAt[i] = kind;
      found |= uint64_t{kind != 0} << place;
      due |= (nearby & -uint64_t{kind != 0}) << place;
      if (i != start) continue;
      start = jumpFrom(i + 1);
      due |= bitOfStart();
    }
    put(nonZero + first / 8, found);
  }
  check(start == band.count);
  shared = coder;
}

}  // namespace

uint8_t* ClusterCoder::encode(Integers residuals, std::span<const Band> bands, uint8_t* output) {
  const auto* values = reinterpret_cast<const int32_t*>(residuals.bytes);
  const size_t nonZero = residuals.count - countZeros(4, residuals.bytes, residuals.count);
  if (nonZero > residuals.count / 6) return nullptr;

  Model model;
  uint8_t* const start = output + sizeof(uint32_t);
  RangeEncoder coder(start);
  for (const Band& band : bands) {
    // A bit for each start of a cluster, and one for the end.
    const size_t size = inWords(band.count);
    uint8_t* const bitmap = starts_.reserve(size);
    put<uint64_t>(bitmap + size - 8, 0);
    squeeze(4, 0, reinterpret_cast<const uint8_t*>(values), band.count, bitmap,
            kinds_.reserve(band.count * 4));
    for (size_t byte = size; byte > 0;) {
      byte -= 8;
      put(bitmap + byte, load<uint64_t>(bitmap + byte) & ~neighboursAt(bitmap, byte, band));
    }
    bitmap[band.count / 8] |= 1 << band.count % 8;
    walk(coder, model, band, kinds_, values, [bitmap](size_t from) {
      size_t word = from / 64;
      uint64_t bits = load<uint64_t>(bitmap + word * 8) >> from % 64 << from % 64;
      while (!bits) bits = load<uint64_t>(bitmap + ++word * 8);
      return word * 64 + std::countr_zero(bits);
    });
    values += band.count;
  }
  uint8_t* const end = coder.finish();
  put<uint32_t>(output, end - start);
  return end;
}

void ClusterCoder::decode(Reader& reader, std::span<const Band> bands, Integers residuals) {
  const size_t bytes = reader.get<uint32_t>();
  RangeDecoder coder(Reader(reader.take(bytes), bytes));
  Model model;
  auto* values = reinterpret_cast<int32_t*>(residuals.bytes);
  for (const Band& band : bands) {
    std::fill_n(values, band.count, 0);
    walk(coder, model, band, kinds_, values, [](size_t from) { return from; });
    values += band.count;
  }
}

}  // namespace packscope::tensor
