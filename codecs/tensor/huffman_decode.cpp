// Reads Huffman streams, up to four symbols a look-up. SPDX-License-Identifier: MIT
#include "codecs/tensor/huffman.h"

#include <algorithm>
#include <bit>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/huffman_decode.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A table's entry has the symbols in its first four bytes, then the bits that they take, then their count.
constexpr size_t entrySymbols = 4, lengthByte = 4, countByte = 5;
constexpr size_t lookupsInRound = 5;  // Of the 57 bits that one load gives.

// Puts each symbol before the entries that `shorter` has for the bits after it.
HWY_INLINE void fillTable(const HuffmanCode& code, unsigned bits, const uint64_t* shorter, uint64_t* level) {
  const hn::CappedTag<uint64_t, 4> d;
  uint64_t* next = level + (size_t{1} << bits);
  const uint8_t* const end = code.symbols.data() + code.symbolCount;
  const uint8_t* symbol =
      std::partition_point(code.symbols.data(), end, [&](uint8_t s) { return code.lengths[s] > bits; });
  const size_t undecided =
      symbol == end ? size_t{1} << bits : size_t{code.values[*symbol]} << (bits - code.lengths[*symbol]);
  next = std::fill_n(next, undecided, 0);
  for (; symbol != end; ++symbol) {
    const uint64_t length = code.lengths[*symbol];
    const size_t span = size_t{1} << (bits - length);
    const auto own = hn::Set(d, *symbol | length << 8 * lengthByte | uint64_t{1} << 8 * countByte);
    for (size_t i = 0; i < span; i += hn::Lanes(d)) {
      const auto rest = shorter ? hn::LoadU(d, shorter + span + i) : hn::Zero(d);
      const auto symbols = rest & hn::Set(d, UINT32_MAX);
      hn::StoreU(rest - symbols + hn::ShiftLeft<8>(symbols) + own, d, next + i);
    }
    next += span;
  }
}

const uint64_t* buildTable(const HuffmanCode& code, unsigned bits, unsigned depth, HuffmanTables& tables) {
  const unsigned shortest = code.lengths[code.symbols[code.symbolCount - 1]];
  const uint64_t* shorter = nullptr;
  for (unsigned toCome = std::min(depth, bits / shortest); toCome-- > 0;) {
    uint64_t* const level = tables.levels[toCome % 2];
    for (unsigned b = toCome ? 0 : bits; b <= bits - toCome * shortest; ++b)
      fillTable(code, b, shorter, level);
    shorter = level;
  }
  return shorter + (size_t{1} << bits);
}

struct Cursor {
  size_t position;  // In bits.
  size_t inputEnd;  // In bytes.
  uint8_t* next;
  uint8_t* end;
};

struct Source {
  const uint8_t* bytes;
  size_t size;
  const uint64_t* table;
  unsigned shift;
};

// Keeps the compiler from computing an entry's address once, which would delay every look-up by a cycle.
HWY_INLINE size_t hide(size_t& index) {
  asm("" : "+r"(index));
  return index;
}

// Goes on until one of the streams nears the end of its output or of the input.
template <size_t Streams>
HWY_NOINLINE void decodeRounds(const Source& source, Cursor* cursors) {
  const auto* const table = reinterpret_cast<const uint8_t*>(source.table);
  const uint64_t shift = source.shift;
  for (;;) {
    size_t rounds = SIZE_MAX;
    uint8_t* next[Streams];
    for (size_t s = 0; s < Streams; ++s) {
      next[s] = cursors[s].next;
      const size_t readable = source.size - std::min(source.size, cursors[s].position / 8);
      rounds = std::min({rounds, readable / 8, (cursors[s].end - next[s]) / (lookupsInRound * entrySymbols)});
    }
    if (!rounds) return;
    for (; rounds; --rounds) {
      uint64_t bits[Streams];
#pragma GCC unroll 8
      for (size_t s = 0; s < Streams; ++s) {
        // The lowest bit is a marker, which moves up by as many bits as are used.
        const size_t position = cursors[s].position;
        bits[s] = __builtin_bswap64(load<uint64_t>(source.bytes + position / 8)) << position % 8 | 1;
      }
#pragma GCC unroll 40
      for (size_t i = 0; i < lookupsInRound * Streams; ++i) {
        const size_t s = i % Streams;
        size_t index = bits[s] >> shift;
        bits[s] <<= table[hide(index) * sizeof(uint64_t) + lengthByte];
        const size_t count = table[hide(index) * sizeof(uint64_t) + countByte];
        std::memcpy(next[s], table + hide(index) * sizeof(uint64_t), entrySymbols);
        next[s] += count;
      }
#pragma GCC unroll 8
      for (size_t s = 0; s < Streams; ++s) cursors[s].position += __builtin_ctzll(bits[s]);
    }
    for (size_t s = 0; s < Streams; ++s) cursors[s].next = next[s];
  }
}

HWY_INLINE uint64_t peek(const Source& source, size_t position) {
  const size_t start = position / 8;
  uint64_t word = 0;
  if (start + sizeof word <= source.size) {
    word = load<uint64_t>(source.bytes + start);
  } else {
    for (size_t i = start; i < source.size; ++i) word |= uint64_t{source.bytes[i]} << 8 * (i - start);
  }
  return __builtin_bswap64(word) << position % 8;
}

void decodeStreams(const HuffmanCode& code, Reader& reader, uint8_t* output, size_t size,
                   HuffmanTables& tables) {
  Cursor cursors[huffmanStreams];
  size_t total = 0;
  for (size_t s = 0; s < huffmanStreams; ++s) {
    const size_t start = total;
    total += reader.get<uint16_t>();
    cursors[s] = {start * 8, total, output + streamStart(s, size), output + streamStart(s + 1, size)};
  }
  const bool repaysALargeTable = size >= 4096;
  const unsigned bits = repaysALargeTable ? longestCode : code.lengths[code.symbols[0]];
  const uint64_t* const table = buildTable(code, bits, repaysALargeTable ? entrySymbols : 1, tables);
  const Source source{reader.take(total), total, table, 64 - bits};

  decodeRounds<huffmanStreams>(source, cursors);
  if (repaysALargeTable) {
    // Streams advance unevenly. Those that lag go on together.
    std::sort(cursors, cursors + huffmanStreams,
              [](auto& a, auto& b) { return a.end - a.next > b.end - b.next; });
    decodeRounds<4>(source, cursors);
    decodeRounds<2>(source, cursors);
  }
  for (size_t s = 0; s < huffmanStreams; ++s) {
    decodeRounds<1>(source, &cursors[s]);
    Cursor cursor = cursors[s];
    for (; cursor.next != cursor.end; ++cursor.next) {
      const uint8_t symbol = table[peek(source, cursor.position) >> source.shift];
      *cursor.next = symbol;
      cursor.position += code.lengths[symbol];
    }
    check((cursor.position + 7) / 8 == cursor.inputEnd);
  }
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(decodeStreams);

void decodeHuffman(Reader& reader, uint8_t* output, size_t size, HuffmanTables& tables) {
  HWY_DYNAMIC_DISPATCH(decodeStreams)(HuffmanCode::read(reader), reader, output, size, tables);
}

}  // namespace packscope::tensor
#endif
