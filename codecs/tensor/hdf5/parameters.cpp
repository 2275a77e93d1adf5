// SPDX-License-Identifier: MIT
#include "codecs/tensor/hdf5/parameters.h"

#include <bit>
#include <cfloat>
#include <stdexcept>
#include <utility>

namespace packscope::tensor {
namespace {

enum TypeFlags : unsigned { TypeMask = 0xFF, BigEndian = 0x100, Shuffled = 0x200, EndsWithSum = 0x400 };

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

constexpr const char* notUnderstood = "tensor's parameters are wrong, or need a newer Packscope";

struct Words {
  unsigned one() {
    require(!left.empty(), notUnderstood);
    return std::exchange(left, left.subspan(1)).front();
  }
  uint64_t two() {
    const uint64_t low = one();
    return low | uint64_t{one()} << 32;
  }
  double number() { return std::bit_cast<double>(two()); }

  std::span<const unsigned> left;
};

packscope_tensor_limits limitsIn(Words& words, unsigned count) {
  packscope_tensor_limits limits{words.number(), words.number(), count - 2, {}};
  require(limits.missing_count <= std::size(limits.missing), notUnderstood);
  for (double& marker : std::span(limits.missing, limits.missing_count)) marker = words.number();
  require(!std::isnan(limits.low) && !std::isnan(limits.high), notUnderstood);
  return limits;
}

ChunkLayout chunkIn(Words& words) {
  const unsigned type = words.one();
  require(type < 2 * EndsWithSum && (type & TypeMask) <= PACKSCOPE_TENSOR_FLOAT64, notUnderstood);
  ChunkLayout chunk{packscope_tensor_type(type & TypeMask), bool(type & BigEndian), bool(type & Shuffled),
                    bool(type & EndsWithSum)};
  uint64_t bytes = chunk.elementBytes();
  for (unsigned rank = words.one(); rank > 0; --rank) {
    const uint64_t side = chunk.sides.emplace_back(words.one());
    require(side > 0 && !__builtin_mul_overflow(bytes, side, &bytes) && bytes < uint64_t{1} << 48,
            notUnderstood);
  }
  if (!words.left.empty()) chunk.fill = chunk.elementBytes() == 8 ? words.two() : words.one();
  return chunk;
}

}  // namespace

size_t ChunkLayout::elementBytes() const {
  constexpr size_t widths[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
  return widths[type];
}

std::optional<uint64_t> ChunkLayout::bytes() const {
  if (sides.empty()) return std::nullopt;
  uint64_t product = elementBytes();
  for (const uint64_t side : sides) product *= side;
  return product + (endsWithSum ? sizeof(uint32_t) : 0);
}

FilterParameters FilterParameters::from(std::span<const unsigned> values) {
  Words words{values};
  FilterParameters read;
  if (!words.left.empty()) read.level = words.one();
  require(read.level == 1 || read.level == 2, "tensor has levels 1 and 2");
  require(words.left.size() != 1, "tensor's error bound is a double, in two parameters");
  if (!words.left.empty()) read.errorBound = words.number();
  require(read.errorBound >= 0 && std::isfinite(read.errorBound),
          "tensor's error bound is no number above 0");
  require(read.errorBound == 0 || read.level == 2, "tensor needs level 2 for an error bound");
  if (const unsigned count = words.left.empty() ? 0 : words.one()) read.limits = limitsIn(words, count);
  if (!words.left.empty()) read.chunk = chunkIn(words);
  require(words.left.empty(), notUnderstood);
  return read;
}

// h5py shows up to 16 and h5repack keeps up to 20, so what says nothing is left out.
std::vector<unsigned> FilterParameters::values() const {
  std::vector<unsigned> words{level};
  const auto addTwo = [&](auto value) {
    const auto bits = std::bit_cast<uint64_t>(value);
    words.insert(words.end(), {static_cast<unsigned>(bits), static_cast<unsigned>(bits >> 32)});
  };
  addTwo(errorBound);
  const bool hasLimits =
      errorBound > 0 && (limits.missing_count || limits.low > -DBL_MAX || limits.high < DBL_MAX);
  words.push_back(hasLimits ? 2 + limits.missing_count : 0);
  if (hasLimits) {
    addTwo(limits.low);
    addTwo(limits.high);
    for (const double marker : std::span(limits.missing, limits.missing_count)) addTwo(marker);
  }
  words.push_back(chunk.type | (chunk.isBigEndian ? BigEndian : 0U) | (chunk.isShuffled ? Shuffled : 0U) |
                  (chunk.endsWithSum ? EndsWithSum : 0U));
  std::vector<uint64_t> sides = chunk.sides;
  std::erase(sides, 1);
  if (sides.empty() && !chunk.sides.empty()) sides = {1};
  words.push_back(sides.size());
  words.insert(words.end(), sides.begin(), sides.end());
  if (chunk.fill) chunk.elementBytes() == 8 ? addTwo(*chunk.fill) : words.push_back(*chunk.fill);
  return words;
}

}  // namespace packscope::tensor
