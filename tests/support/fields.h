// Seeded arrays of the kinds that level 2 of the tensor codec models.
#pragma once

#include <packscope/tensor.h>

#include "tests/support/tensors.h"

namespace packscope::test {

struct Field {
  std::string name;
  packscope_tensor_type type;
  std::vector<uint64_t> dimensions;
  std::string bytes;
  std::string fill{};

  packscope_tensor_options options(double bound = 0) const {
    return {2,
            0,
            type,
            static_cast<uint32_t>(dimensions.size()),
            dimensions.data(),
            fill.empty() ? nullptr : fill.data(),
            bound};
  }
  size_t width() const {
    return type >= PACKSCOPE_TENSOR_FLOAT32 ? 4 << (type - PACKSCOPE_TENSOR_FLOAT32) : 2;
  }

  // Of floats: element `i` of these or other bytes.
  double valueIn(std::string_view array, size_t i) const {
    uint64_t bits = 0;
    std::memcpy(&bits, &array[i * width()], width());
    if (type == PACKSCOPE_TENSOR_FLOAT64) return std::bit_cast<double>(bits);
    if (type != PACKSCOPE_TENSOR_FLOAT16)
      return std::bit_cast<float>(static_cast<uint32_t>(bits << (32 - 8 * width())));
    const int exponent = bits >> 10 & 31;
    if (exponent == 31) return NAN;
    return std::ldexp((bits & 1023) + (exponent ? 1024 : 0), std::max(exponent, 1) - 25) *
           (bits >> 15 ? -1 : 1);
  }

  // Whether each float is within the bound, and those that are no values are as they were.
  bool isWithin(double bound, std::string_view restored) const {
    if (restored.size() != bytes.size()) return false;
    const size_t count = bytes.size() / width();
    for (size_t i = 0; i < count; ++i) {
      const std::string_view before = std::string_view(bytes).substr(i * width(), width()),
                             after = restored.substr(i * width(), width());
      if (before == after) continue;
      if (before == fill || after == fill) return false;
      if (!(std::abs(static_cast<long double>(valueIn(bytes, i)) - valueIn(restored, i)) <= bound))
        return false;
    }
    return restored.substr(count * width()) == bytes.substr(count * width());
  }
};

// They are made by integer arithmetic and exact conversions, so every machine makes the same.
inline std::vector<Field> generatedFields(size_t planes = 12, size_t rows = 64, size_t columns = 96) {
  std::mt19937 random(1);
  const size_t count = planes * rows * columns;
  const auto wave = [](int64_t x, int64_t half) {
    const int64_t t = x % half,
                  height = t * (half - t) * 4096 / half * t * (half - t) / half * 16 / half / half;
    return x / half % 2 ? -height : height;
  };
  // Within about 25 million of zero.
  const auto smooth = [&](size_t i) {
    const size_t x = i % columns, y = i / columns % rows, z = i / columns / rows;
    return wave(x + 9, 70) * wave(y + 2 * z + 5, 45) + wave(y + 20, 90) * wave(z + 7, 30) / 2;
  };
  const auto noisy = [&](size_t i) { return smooth(i) / 16384 + static_cast<int64_t>(random() % 16); };
  const auto isLand = [&](size_t i) { return smooth(i % (rows * columns)) > 3'000'000; };
  const auto make = [&](const char* name, packscope_tensor_type type, auto element) {
    return Field{name, type, {planes, rows, columns}, arrayOf(count * sizeof(element(0)), element)};
  };
  int64_t time = 1'700'000'000;
  std::vector<Field> fields{
      make("temperature", PACKSCOPE_TENSOR_FLOAT32,
           [&](size_t i) { return (smooth(i) + (1 << 29)) * 0x1p-21f; }),
      make("wave", PACKSCOPE_TENSOR_FLOAT64, [&](size_t i) { return smooth(i) / 3e7; }),
      make("decimals", PACKSCOPE_TENSOR_FLOAT64, [&](size_t i) { return noisy(i) / 100.0; }),
      make("squared counts", PACKSCOPE_TENSOR_FLOAT32,
           [&](size_t i) {
             const int64_t n = noisy(i) + 2000;
             return n * n / 7.0f;
           }),
      make("packed by level", PACKSCOPE_TENSOR_FLOAT32,
           [&](size_t i) {
             const size_t level = i / rows / columns;
             return static_cast<float>(static_cast<double>(noisy(i) * 4096 * (2 + level % 3) + 1237 * level) *
                                       0x1p-20);
           }),
      make("sea with NaN", PACKSCOPE_TENSOR_FLOAT32,
           [&](size_t i) { return isLand(i) ? NAN : smooth(i) * 0x1p-20f; }),
      make("sea with fill", PACKSCOPE_TENSOR_FLOAT64,
           [&](size_t i) { return isLand(i) ? -999 : smooth(i) * 0x1p-20; }),
      make("half", PACKSCOPE_TENSOR_FLOAT16, [&](size_t i) { return toFloat16(smooth(i) * 0x1p-20f); }),
      make("brain", PACKSCOPE_TENSOR_BFLOAT16, [&](size_t i) { return toBfloat16(smooth(i) * 0x1p-20f); }),
      make("camera", PACKSCOPE_TENSOR_UINT16, [&](size_t i) -> uint16_t { return (noisy(i) + 2048) << 4; }),
      make("scan", PACKSCOPE_TENSOR_INT8, [&](size_t i) -> int8_t { return smooth(i) / 250'000; }),
      make("times", PACKSCOPE_TENSOR_INT64,
           [&](size_t) -> int64_t { return (time += random() % 60) * 1'000'000'000; }),
      make("points", PACKSCOPE_TENSOR_INT32,
           [&](size_t i) -> int32_t { return noisy(i / 3) + i % 3 * 1'000'003; }),
  };
  fields[6].fill = arrayOf(8, [](size_t) { return -999.0; });
  fields.back().dimensions = {count / 3, 3};
  return fields;
}

}  // namespace packscope::test
