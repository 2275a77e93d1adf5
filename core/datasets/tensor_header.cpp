#include "core/datasets/tensor_header.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/error.h"

namespace packscope {

// Rows run along the dimension that changes fastest. From three dimensions on, a short one is a pixel.
packscope_shape Tensor::shape() const {
  constexpr uint64_t mostChannels = 4;
  if (element == PACKSCOPE_UNTYPED || dimensions.size() < 2) return {element, 0, 0};
  const auto fastest = [&](size_t i) { return dimensions[isFortranOrder ? i : dimensions.size() - 1 - i]; };
  const bool hasPixels = dimensions.size() > 2 && fastest(0) <= mostChannels;
  const uint64_t width = fastest(hasPixels ? 1 : 0);
  if (width > UINT32_MAX) return {element, 0, 0};
  return {element, hasPixels ? static_cast<uint32_t>(fastest(0)) : 1, static_cast<uint32_t>(width)};
}

std::string Tensor::shapeText() const {
  return dimensions.empty() ? "scalar" : fmt::format("{}", fmt::join(dimensions, " × "));
}

uint64_t littleEndian(std::span<const uint8_t> bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) value |= uint64_t{bytes[i]} << (8 * i);
  return value;
}

uint64_t endOfHeader(uint64_t offset, uint64_t claimedBytes, uint64_t mostBytes, uint64_t fileBytes) {
  if (offset > fileBytes || claimedBytes > fileBytes - offset) {
    throw Error("its header claims to be {} bytes long, but the file has only {}", formatCount(claimedBytes),
                formatCount(fileBytes));
  }
  if (claimedBytes > mostBytes)
    throw Error("its header is longer than the limit of {}", formatExactSize(mostBytes));
  return offset + claimedBytes;
}

uint64_t arrayBytes(const std::vector<uint64_t>& dimensions, uint64_t elementBytes) {
  if (dimensions.size() > mostDimensions)
    throw Error("its shape has more than the limit of {} dimensions", mostDimensions);
  if (std::ranges::count(dimensions, 0) > 0) return 0;
  uint64_t bytes = elementBytes;
  for (const uint64_t dimension : dimensions) {
    if (__builtin_mul_overflow(bytes, dimension, &bytes)) throw Error("its size overflows 64 bits");
  }
  return bytes;
}

// A header's words end up in terminals and tables.
std::string headerWords(std::string_view text) {
  constexpr size_t longest = 100;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > longest ? shown + "..." : shown;
}

}  // namespace packscope
