#pragma once

#include <bit>
#include <optional>
#include <random>

#include "codecs/support/number_view.h"

// A block that is exactly two or more planes of an array. All slower dimensions count as planes.
struct NumberVolume {
  static constexpr size_t shortestSide = 4;

  static std::optional<NumberVolume> of(size_t size, packscope_shape shape, size_t elementBytes) {
    const size_t channels = std::max<size_t>(shape.channels, 1);
    if (!shape.array || shape.array->dimension_count > PACKSCOPE_MAX_DIMENSIONS ||
        shape.width < shortestSide || channels > NumberGrid::mostChannels ||
        bytesPerElement(shape, 0) != elementBytes)
      return {};

    size_t left = shape.array->dimension_count;
    const auto nextSide = [&]() -> uint64_t {
      while (left > 0) {
        if (const uint64_t side = shape.array->dimensions[--left]; side != 1) return side;
      }
      return 0;
    };
    if ((channels > 1 && nextSide() != channels) || nextSide() != shape.width) return {};
    const uint64_t rows = nextSide();
    const size_t rowBytes = elementBytes * channels * shape.width;
    const size_t allRows = size / rowBytes;
    if (size % rowBytes != 0 || rows < shortestSide || allRows <= rows || allRows % rows != 0) return {};
    return NumberVolume{elementBytes, channels, shape.width, rows, allRows / rows};
  }

  size_t planeBytes() const { return elementBytes * channels * width * rows; }

  // How many bits a number saves, on a sample, if the plane before helps to predict it. Often it costs some.
  // Floats are taken as integers, which they follow between two powers of two.
  double bitsSaved(const uint8_t* numbers) const {
    return elementBytes == 8 ? bitsSavedAs<uint64_t>(numbers) : bitsSavedAs<uint32_t>(numbers);
  }

  template <class Word>
  double bitsSavedAs(const uint8_t* numbers) const {
    const size_t right = elementBytes * channels;
    const size_t down = right * width;
    const auto read = [](const uint8_t* at) {
      Word word;
      std::memcpy(&word, at, sizeof word);
      return word;
    };
    const auto missAt = [&](const uint8_t* at) {
      return read(at + down + right) - read(at + down) - read(at + right) + read(at);
    };
    const auto bits = [](Word miss) { return static_cast<int>(std::bit_width(std::min<Word>(miss, -miss))); };

    const size_t samples = std::clamp<size_t>(width * rows * planes / 64, 16, 1024);
    std::minstd_rand random;
    int saved = 0;
    for (size_t i = 0; i < samples; ++i) {
      const uint8_t* at = numbers + i * (planes - 1) / samples * planeBytes() + random() % (rows - 1) * down;
      at += random() % (width - 1) * right;
      const Word flat = missAt(at + planeBytes());
      saved += bits(flat) - bits(flat - missAt(at));
    }
    return static_cast<double>(saved) / static_cast<double>(samples);
  }

  size_t elementBytes;
  size_t channels;
  size_t width;
  size_t rows;
  size_t planes;
};

// The `planes` parameter.
enum class Planes { Auto, Off, On };
constexpr packscope_parameter planesParameter{
    "planes",     "Use an array's third dimension; auto does where a sample says that it pays", 0, 2, 0,
    "auto|off|on"};
