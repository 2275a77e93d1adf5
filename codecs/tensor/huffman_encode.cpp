// Writes Huffman streams. SPDX-License-Identifier: MIT
#include "codecs/tensor/huffman.h"

#include <algorithm>
#include <bit>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/huffman_encode.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

class BitWriter {
 public:
  explicit BitWriter(uint8_t* output) : next_(output) {}

  // From 1 to 56 bits.
  HWY_INLINE void append(uint64_t value, uint64_t length) {
    bits_ = bits_ << length | value;
    pending_ += length;
    put(next_, __builtin_bswap64(bits_ << (-pending_ & 63)));
    next_ += pending_ / 8;
    pending_ %= 8;
  }
  uint8_t* end() const { return next_ + (pending_ != 0); }

 private:
  uint8_t* next_;
  uint64_t bits_ = 0;
  uint64_t pending_ = 0;
};

// Each code lies in the top bits of a word, and its length in the bottom byte.
using WideCode = std::array<uint64_t, 256>;

template <size_t Count>
HWY_INLINE void appendSymbols(BitWriter& writer, const WideCode& code, const uint8_t* symbols) {
  uint64_t joined = code[symbols[Count - 1]], total = joined;
#pragma GCC unroll 8
  for (size_t i = 2; i <= Count; ++i) {
    const uint64_t entry = code[symbols[Count - i]];
    joined = joined >> (entry & 63) | entry;
    total += entry;
  }
  total &= 255;
  if constexpr (Count * longestCode > 56) {
    if (HWY_UNLIKELY(total > 56)) {
      appendSymbols<Count / 2>(writer, code, symbols);
      return appendSymbols<Count / 2>(writer, code, symbols + Count / 2);
    }
  }
  writer.append(joined >> (-total & 63), total);
}

template <size_t Count>
HWY_NOINLINE uint8_t* finishStream(BitWriter start, const WideCode& code, const uint8_t* bytes, size_t size) {
  BitWriter writer = start;
  const uint8_t* const end = bytes + size;
  for (const uint8_t* last = end - size % Count; bytes != last; bytes += Count) {
    appendSymbols<Count>(writer, code, bytes);
  }
  for (; bytes != end; ++bytes) appendSymbols<1>(writer, code, bytes);
  return writer.end();
}

// Only these shift each lane by a count of its own in one instruction.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

// Sixteen symbols in a row, whose codes a byte shuffle can look up. Exponents fill one for each sign.
struct Window {
  static constexpr uint8_t outside = 32;  // Stands in for the length of other symbols.
  alignas(16) uint8_t values[16];
  alignas(16) uint8_t shortfalls[16];  // `outside` less the length.
  uint8_t first;
};

// Places the window on the symbols that are likeliest, and takes their shares of the code space.
Window claimWindow(const HuffmanCode& code, std::array<uint16_t, 256 + 16>& shares, uint32_t& claimed) {
  uint32_t best = 0;
  for (uint32_t first = 0; first < 256; ++first) {
    uint16_t sum = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; ++i) sum += shares[first + i];
    best = std::max(best, uint32_t{sum} << 8 | first);
  }
  claimed += best >> 8;
  Window window{{}, {}, static_cast<uint8_t>(best)};
  for (size_t i = 0; i < 16; ++i) {
    const size_t symbol = window.first + i;
    if (!shares[symbol]) continue;
    window.values[i] = code.values[symbol % 256];
    window.shortfalls[i] = Window::outside - code.lengths[symbol % 256];
    shares[symbol % 256] = shares[symbol % 256 < 16 ? symbol % 256 + 256 : symbol] = 0;
  }
  return window;
}

// False if too many symbols would lie outside.
bool placeWindows(const HuffmanCode& code, const Histogram& counts, Window* windows) {
  std::array<uint16_t, 256 + 16> shares{};
  for (size_t i = 0; i < code.symbolCount; ++i) {
    shares[code.symbols[i]] = 1 << (longestCode - code.lengths[code.symbols[i]]);
  }
  std::copy_n(shares.begin(), 16, shares.begin() + 256);
  uint32_t claimed = 0, total = 0, missed = 0;
  for (size_t i = 0; i < 2; ++i) windows[i] = claimWindow(code, shares, claimed);
  for (size_t symbol = 0; symbol < 256; ++symbol) {
    total += counts[symbol];
    missed += shares[symbol] && counts[symbol] > 1 ? counts[symbol] : 0;
  }
  return claimed > (7 << longestCode) / 8 && missed * 128 < total;
}

HWY_NOINLINE uint8_t* encodeInWindows(const Window* windows, const WideCode& code, const uint8_t* bytes,
                                      size_t size, uint8_t* output) {
  constexpr size_t lanes = 32, batch = 16;
  const hn::FixedTag<uint8_t, lanes> d8;
  const hn::Repartition<uint32_t, decltype(d8)> d32;
  const hn::Repartition<int32_t, decltype(d8)> signed32;
  const hn::Repartition<uint64_t, decltype(d8)> d64;
  const auto lowByte = hn::Set(d32, 255);
  BitWriter writer(output);
  while (size >= lanes) {
    // First join the codes of each 8 symbols, then append them.
    alignas(32) uint64_t joined[batch * 4], totals[batch * 4];
    const size_t vectors = std::min(batch, size / lanes);
    for (size_t i = 0; i < vectors; ++i) {
      const auto symbols = hn::LoadU(d8, bytes + i * lanes);
      auto values = hn::Zero(d8), lengths = hn::Set(d8, Window::outside);
      for (size_t w = 0; w < 2; ++w) {
        const auto index = hn::SaturatedAdd(symbols - hn::Set(d8, windows[w].first), hn::Set(d8, 0x70));
        values |= hn::TableLookupBytesOr0(hn::LoadDup128(d8, windows[w].values), index);
        lengths -= hn::TableLookupBytesOr0(hn::LoadDup128(d8, windows[w].shortfalls), index);
      }
      const auto v = hn::BitCast(d32, values), l = hn::BitCast(d32, lengths);
      auto four = (v & lowByte) << (hn::ShiftRight<8>(l) & lowByte) | (hn::ShiftRight<8>(v) & lowByte);
      four = four << (hn::ShiftRight<16>(l) & lowByte) | (hn::ShiftRight<16>(v) & lowByte);
      four = four << hn::ShiftRight<24>(l) | hn::ShiftRight<24>(v);
      const auto fourLengths = hn::ShiftRight<24>(l * hn::Set(d32, 0x01010101));
      const auto pairs = hn::BitCast(d64, four);
      const auto first = pairs & hn::Set(d64, UINT32_MAX);
      const auto eight =
          first << hn::ShiftRight<32>(hn::BitCast(d64, fourLengths)) | hn::ShiftRight<32>(pairs);
      const auto tooLong =
          hn::VecFromMask(signed32, hn::BitCast(signed32, fourLengths) > hn::Set(signed32, 28));
      hn::Store(eight, d64, joined + i * 4);
      hn::Store(hn::SumsOf8(lengths) | hn::BitCast(d64, tooLong), d64, totals + i * 4);
    }
    for (size_t i = 0; i < vectors * 4; i += 4) {
#pragma GCC unroll 4
      for (size_t j = 0; j < 4; ++j) {
        if (HWY_LIKELY(totals[i + j] <= 56)) {
          writer.append(joined[i + j], totals[i + j]);
        } else {
          appendSymbols<8>(writer, code, bytes + (i + j) * 8);
        }
      }
    }
    bytes += vectors * lanes;
    size -= vectors * lanes;
  }
  return finishStream<8>(writer, code, bytes, size);
}

#endif

uint8_t* encodeStreams(const HuffmanCode& code, const Histogram& counts, const uint8_t* bytes, size_t size,
                       uint8_t* output) {
  WideCode wide;
  uint32_t symbols = 0, bits = 0;
  for (size_t symbol = 0; symbol < 256; ++symbol) {
    const uint64_t length = code.lengths[symbol];
    wide[symbol] = std::rotr(uint64_t{code.values[symbol]}, length) | length;
    symbols += counts[symbol];
    bits += counts[symbol] * code.lengths[symbol];
  }
  const auto encodeEach = [&](auto encode) {
    uint8_t* next = output + huffmanStreams * sizeof(uint16_t);
    for (size_t stream = 0; stream < huffmanStreams; ++stream) {
      const size_t start = streamStart(stream, size);
      uint8_t* const end = encode(bytes + start, streamStart(stream + 1, size) - start, next);
      put<uint16_t>(output + stream * sizeof(uint16_t), end - next);
      next = end;
    }
    return next;
  };
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  Window windows[2];
  if (size >= 2048 && placeWindows(code, counts, windows)) {
    return encodeEach(
        [&](auto from, size_t count, auto to) { return encodeInWindows(windows, wide, from, count, to); });
  }
#endif
  const auto encode = bits * 2 < symbols * 11 ? finishStream<8> : finishStream<6>;
  return encodeEach(
      [&](auto from, size_t count, auto to) { return encode(BitWriter(to), wide, from, count); });
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(encodeStreams);

uint8_t* encodeHuffman(const uint8_t* bytes, size_t size, const Histogram& counts, uint8_t* output) {
  // The decoder of a short plane should not spend its time on a large table.
  const HuffmanCode code = HuffmanCode::fit(counts, size <= 1024 ? 9 : longestCode);
  return HWY_DYNAMIC_DISPATCH(encodeStreams)(code, counts, bytes, size, code.write(output));
}

}  // namespace packscope::tensor
#endif
