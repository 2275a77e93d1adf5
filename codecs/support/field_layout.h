#pragma once

#include <cmath>
#include <random>

#include "codecs/support/number_view.h"

// A block of floats as the smooth fields that a lossy codec expects. The channels of a pixel, such as a
// vector's components, come apart, and a last row or plane is filled up from the one before.
struct FieldLayout {
  FieldLayout(size_t values, packscope_shape shape, bool usesPlanes) : count(values) {
    if (shape.channels > 1 && shape.channels <= NumberGrid::mostChannels &&
        count >= 2 * size_t{shape.channels})
      channels = shape.channels;
    const size_t pixels = partsOf(count, channels);
    width = shape.width > 1 && pixels / 2 >= shape.width ? shape.width : pixels;
    rows = partsOf(pixels, width);
    // Among few planes, filling one up costs more than they gain.
    const size_t rowsInPlane = usesPlanes && rows > 1 ? sideBefore(shape, channels * width) : 0;
    if (rowsInPlane < 2 || rows / rowsInPlane < (rows % rowsInPlane ? 8 : 2)) return;
    planes = partsOf(rows, rowsInPlane);
    rows = rowsInPlane;
  }

  size_t filledCount() const { return channels * planes * rows * width; }

  // The slowest first, and none of length 1. Without `usesPlanes`, there are at most two.
  std::vector<uint64_t> sides(bool usesPlanes) const {
    std::vector<uint64_t> all{usesPlanes ? channels * planes : 1, usesPlanes ? rows : channels * rows, width};
    std::erase(all, 1);
    return all;
  }

  template <class Float>
  void gather(const uint8_t* block, Float* fields) const {
    if (channels == 1) std::memcpy(fields, block, count * sizeof(Float));
    const size_t pixels = filledCount() / channels;
    const size_t back = planes > 1 ? rows * width : rows > 1 ? width : 1;
    for (size_t channel = 0; channel < channels; ++channel, fields += pixels) {
      const size_t known = partsOf(count - channel, channels);
      for (size_t i = 0; channels > 1 && i < known; ++i)
        std::memcpy(fields + i, block + (i * channels + channel) * sizeof(Float), sizeof(Float));
      for (size_t i = known; i < pixels; ++i) fields[i] = fields[i - back];
    }
  }

  template <class Float>
  void scatter(const Float* fields, uint8_t* block) const {
    if (channels == 1) std::memcpy(block, fields, count * sizeof(Float));
    for (size_t channel = 0; channels > 1 && channel < channels; ++channel) {
      const Float* field = fields + channel * (filledCount() / channels);
      for (size_t i = channel; i < count; i += channels)
        std::memcpy(block + i * sizeof(Float), field++, sizeof(Float));
    }
  }

  // How many bits more a value takes, on a sample, if it is interpolated between planes and not within one.
  template <class Float>
  double bitsLostAcrossPlanes(const uint8_t* block, double tolerance) const {
    const size_t down = channels * width;
    const size_t deep = down * rows;
    if (planes < 4) return HUGE_VAL;
    const auto at = [&](size_t index) {
      Float value;
      std::memcpy(&value, block + index * sizeof value, sizeof value);
      return static_cast<double>(value);
    };
    const size_t samples = std::clamp<size_t>(count / 64, 16, 1024);
    std::minstd_rand random;
    double bits[3]{};
    for (size_t i = 0; i < samples; ++i) {
      const size_t middle = deep + random() % (count - 2 * deep);
      for (double* sum = bits; const size_t step : {deep, down, channels})
        *sum++ +=
            std::log2(1 + std::abs(at(middle - step) / 2 + at(middle + step) / 2 - at(middle)) / tolerance);
    }
    return (bits[0] - std::max(bits[1], bits[2])) / static_cast<double>(samples);
  }

  size_t count;
  size_t channels = 1;
  size_t planes = 1;
  size_t rows;
  size_t width;

 private:
  static size_t partsOf(size_t whole, size_t part) { return (whole + part - 1) / part; }

  // The array's side that comes before those of a row, or 0.
  static size_t sideBefore(packscope_shape shape, size_t valuesInRow) {
    uint64_t inner = 1;
    for (size_t left = std::min<size_t>(shape.array->dimension_count, PACKSCOPE_MAX_DIMENSIONS);
         left-- > 0;) {
      const uint64_t side = shape.array->dimensions[left];
      if (inner == valuesInRow && side != 1) return side;
      inner *= side;
    }
    return 0;
  }
};
