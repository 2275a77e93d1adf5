// What the encoder and decoder share; docs/reference/tensor-format.md describes the stream.
// SPDX-License-Identifier: MIT
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace packscope::tensor {

static_assert(std::endian::native == std::endian::little);

constexpr size_t blockBytes = 128 * 1024;
constexpr size_t widestElement = 8;
constexpr size_t longestStride = 8;

enum class Treatment : uint8_t { Stored, Planes, Differences, Sparse, Dictionary, Lz, Copy, Numbers };
enum class PlaneCoding : uint8_t { Stored, Constant, Huffman, MostlyConstant, Pairs };

// How often a plane may lie within another.
constexpr int deepestNesting = 2;

// A block's first byte.
struct Tag {
  Treatment treatment = Treatment::Stored;
  size_t width = 1;  // Of an element: 1, 2, 4 or 8.
  size_t lead = 0;   // Bytes before the first whole element.

  bool operator==(const Tag&) const = default;
  uint8_t byte() const { return static_cast<uint8_t>(treatment) | std::countr_zero(width) << 3 | lead << 5; }
  static Tag of(size_t byte) { return {Treatment(byte & 7), size_t{1} << (byte >> 3 & 3), byte >> 5}; }
};

// Format 3 has more treatments. Their tags are those that a stored block would have with a width or a lead.
constexpr uint8_t tilesTag = 8;
constexpr uint8_t changesTag = 16;
constexpr uint8_t recordsTag = 24;

// Room for a block, and for vectors that reach past its end.
struct alignas(64) Buffer {
  uint8_t bytes[blockBytes + 64];
};

struct Damaged {};

inline void check(bool intact) {
  if (!intact) throw Damaged{};
}

template <class T>
T load(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
uint8_t* put(uint8_t* output, T value) {
  std::memcpy(output, &value, sizeof value);
  return output + sizeof value;
}

inline uint8_t* putBytes(uint8_t* output, const uint8_t* bytes, size_t size) {
  std::memcpy(output, bytes, size);
  return output + size;
}

// A header puts stored bytes just after their source's place in a page. There the string instruction
// that memcpy uses for large sizes runs at a third of its speed on AMD's processors.
inline uint8_t* putStored(uint8_t* output, const uint8_t* bytes, size_t size) {
  constexpr size_t piece = 128;
  for (; size >= piece; size -= piece, bytes += piece) output = putBytes(output, bytes, piece);
  return putBytes(output, bytes, size);
}

inline uint8_t* putVarint(uint8_t* output, uint64_t value) {
  for (; value >= 128; value >>= 7) *output++ = value | 128;
  *output++ = value;
  return output;
}

inline uint8_t* putHeader(uint8_t* output, Tag tag, size_t size) {
  return putVarint(put(output, tag.byte()), size);
}

// Calls `work` with a zero of the unsigned type that has `width` bytes.
template <class Work>
auto withElement(size_t width, Work work) {
  switch (width) {
    case 1: return work(uint8_t{});
    case 2: return work(uint16_t{});
    case 4: return work(uint32_t{});
    default: return work(uint64_t{});
  }
}

// The decoder's only way to the stream. Throws Damaged at its end.
class Reader {
 public:
  Reader(const uint8_t* bytes, size_t size) : next_(bytes), left_(size) {}
  size_t left() const { return left_; }

  const uint8_t* take(size_t size) {
    check(size <= left_);
    left_ -= size;
    next_ += size;
    return next_ - size;
  }
  template <class T>
  T get() {
    return load<T>(take(sizeof(T)));
  }
  uint64_t varint(uint64_t most) {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      check(shift < 64);
      const uint64_t byte = get<uint8_t>();
      value |= (byte & 127) << shift;
      if (byte < 128) break;
    }
    check(value <= most);
    return value;
  }

 private:
  const uint8_t* next_;
  size_t left_;
};

}  // namespace packscope::tensor
