#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace packscope {

constexpr uint64_t mostImagePixels = 100'000'000;

struct ImageLayout {
  std::string_view format{};
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 0;
  uint32_t channelBytes = 0;

  size_t rowBytes() const { return size_t{width} * channels * channelBytes; }
  size_t bytes() const { return rowBytes() * height; }
  bool operator==(const ImageLayout&) const = default;
};

// Reads a PNG or a JPEG, whichever the file starts like; without `pixels`, only its header. Rows have no
// padding, and 16-bit channels are little-endian. Throws an Error that names the file and the cause.
ImageLayout readImage(const std::filesystem::path& path, std::vector<uint8_t>* pixels = nullptr);

}  // namespace packscope
