// Seeded bytes with the layouts of files that do not say what they hold.
#pragma once

#include "tests/support/fields.h"

namespace packscope::test {

inline std::string bigEndian(std::string bytes, size_t width) {
  for (size_t i = 0; i < bytes.size(); i += width) std::reverse(&bytes[i], &bytes[i] + width);
  return bytes;
}

template <class Number>
std::string bytesOfNumber(Number number) {
  return arrayOf(sizeof number, [=](size_t) { return number; });
}

// Wanders by less than `step` at a time.
struct Walk {
  int32_t next(std::mt19937& random) { return value += static_cast<int32_t>(random() % step) - step / 2; }

  int32_t value, step;
};

// Records of 29 bytes, as a laser scanner's: three coordinates, a strength, a class, a source and a time.
inline std::string surveyPoints(size_t count) {
  std::mt19937 random(1);
  Walk north{84'900'000, 41}, height{42'000, 15};
  std::string bytes;
  for (size_t i = 0; i < count; ++i) {
    bytes += bytesOfNumber<int32_t>(63'700'000 + 713 * i + random() % 8);
    bytes += bytesOfNumber(north.next(random));
    bytes += bytesOfNumber(height.next(random));
    bytes += bytesOfNumber<uint16_t>(250 + random() % 16);
    bytes += bytesOfNumber<uint8_t>(i / 50 % 3) + "source";
    bytes += bytesOfNumber(245'000 + static_cast<double>(i) / 1e5);
  }
  return bytes;
}

// Stereo sound.
inline std::string samplesOf24Bits(size_t count) {
  std::mt19937 random(1);
  Walk slopes[] = {{0, 63}, {0, 31}};
  int32_t values[2] = {};
  std::string bytes;
  for (size_t i = 0; i < 2 * count; ++i) {
    Walk& slope = slopes[i % 2];
    slope.value -= values[i % 2] / 512 + slope.value / 256;
    bytes += bytesOfNumber(values[i % 2] += slope.next(random)).substr(0, 3);
  }
  return bytes;
}

// Each has a header of 60 bytes and 150 samples, all big-endian.
inline std::string seismicTraces(size_t count) {
  std::mt19937 random(1);
  std::string bytes;
  for (size_t trace = 0; trace < count; ++trace) {
    bytes += bigEndian(bytesOfNumber<int32_t>(trace) + bytesOfNumber<int32_t>(6'000'000 + 250 * trace), 4);
    bytes += "line 7" + std::string(46, '\0');
    std::mt19937 layers(2);
    const auto sample = [&](size_t) -> int16_t { return layers() % 8000 + 3 * trace + random() % 8; };
    bytes += bigEndian(arrayOf(300, sample), 2);
  }
  return bytes;
}

}  // namespace packscope::test
