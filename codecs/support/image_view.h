// How the image codecs see bytes as a picture.
#pragma once

#include <algorithm>
#include <bit>

#include "codecs/support/with_remainder.h"

// Rows of interleaved, unsigned, little-endian samples, without padding.
struct Image {
  uint32_t width;
  uint32_t height;
  uint32_t channels;
  uint32_t sampleBytes;

  uint32_t sampleBits() const { return 8 * sampleBytes; }
  size_t pixels() const { return size_t{width} * height; }
  size_t rowBytes() const { return size_t{width} * channels * sampleBytes; }
  size_t bytes() const { return rowBytes() * height; }
  bool operator==(const Image&) const = default;

  // For libraries that take each channel as a plane of 32-bit numbers.
  void splitRow(const uint8_t* data, uint32_t y, uint32_t channel, int32_t* plane) const {
    const uint8_t* sample = data + y * rowBytes() + channel * sampleBytes;
    for (uint32_t x = 0; x < width; ++x, sample += channels * sampleBytes)
      plane[x] = sampleBytes == 2 ? sample[0] | sample[1] << 8 : sample[0];
  }
  void mergeRow(uint8_t* data, uint32_t y, uint32_t channel, const int32_t* plane) const {
    uint8_t* sample = data + y * rowBytes() + channel * sampleBytes;
    for (uint32_t x = 0; x < width; ++x, sample += channels * sampleBytes) {
      sample[0] = static_cast<uint8_t>(plane[x]);
      if (sampleBytes == 2) sample[1] = static_cast<uint8_t>(plane[x] >> 8);
    }
  }

  // JPEG 2000's usual five, or as many as leave a sample on each side of the smallest band.
  uint32_t waveletLevels() const {
    return std::min(5U, static_cast<uint32_t>(std::bit_width(std::min(width, height))) - 1);
  }
};

// The pictures that a library takes.
struct ImageModel {
  static constexpr uint32_t defaultWidth = 512;
  static constexpr uint32_t grey = 1 << 1, greyAlpha = 1 << 2, rgb = 1 << 3, rgba = 1 << 4;
  static constexpr uint32_t anyLayout = grey | greyAlpha | rgb | rgba;

  uint32_t layouts;  // Bit n is set if it takes n channels.
  bool takes16Bits = false;
  uint32_t maxSide = 65535;

  constexpr uint32_t elementTypes() const {
    return 1 << PACKSCOPE_INT8 | (takes16Bits ? 1 << PACKSCOPE_INT16 : 0);
  }

  // What fits at any width, and in the libraries' 32-bit counts.
  constexpr uint64_t maxInput() const {
    return std::min<uint64_t>(uint64_t{maxSide / 2} * maxSide * std::countr_zero(layouts), 1 << 30);
  }

  // The whole rows in `size` bytes. A block shorter than a row is one row of whole pixels.
  Image view(size_t size, packscope_shape shape) const {
    constexpr uint32_t bytesOfElement[] = {1, 1, 2, 4, 8, 2, 2, 4, 8};
    const uint32_t channels = std::max(shape.channels, 1U);
    const bool wide = takes16Bits && shape.element == PACKSCOPE_INT16;
    const bool modelled =
        (wide || shape.element <= PACKSCOPE_INT8) && channels <= 4 && layouts >> channels & 1;
    Image image{0, 0, modelled ? channels : layouts & grey ? 1U : 4U, wide ? 2U : 1U};
    const uint32_t pixelBytes = image.channels * image.sampleBytes;

    // Even with other pixels than the shape's, rows of the same length keep neighbours above each other.
    const uint64_t row = uint64_t{shape.width} * channels *
                         (shape.element < std::size(bytesOfElement) ? bytesOfElement[shape.element] : 0);
    uint64_t width =
        row && row % pixelBytes == 0 && row / pixelBytes <= maxSide ? row / pixelBytes : defaultWidth;
    const size_t pixels = size / pixelBytes;
    if (pixels == 0) return image;
    width = std::min<uint64_t>(width, pixels);
    while (pixels / width > maxSide) width *= 2;
    if (width > maxSide) throw Unsupported("the block is larger than the format's largest picture");
    image.width = static_cast<uint32_t>(width);
    image.height = static_cast<uint32_t>(pixels / width);
    return image;
  }
};

// The base of an image coder inside WithRemainder.
template <const ImageModel& Model>
struct ImageCoder {
  ImageCoder() = default;
  explicit ImageCoder(const Settings&) {}

  // Most of these formats cannot store, and a picture one pixel wide pays for every row.
  static size_t bound(size_t size) { return 2 * size + 4096; }
  static size_t usable(size_t size, packscope_shape shape) { return Model.view(size, shape).bytes(); }

  static Image inputImage(const Block& block) { return Model.view(block.input_size, block.shape); }
  static Image outputImage(const Block& block) { return Model.view(block.output_capacity, block.shape); }
};
