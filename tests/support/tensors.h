// Seeded arrays with the statistics of what machine learning moves.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <string>
#include <vector>

namespace packscope::test {

struct Tensor {
  std::string name;
  std::string bytes;
};

inline uint16_t toBfloat16(float value) { return std::bit_cast<uint32_t>(value) >> 16; }

// For values within the type's range.
inline uint16_t toFloat16(float value) {
  return std::signbit(value) << 15 | std::bit_cast<uint32_t>(std::abs(value) * 0x1p-112f) >> 13;
}

// `element` is given each index in turn.
template <class Element>
std::string arrayOf(size_t bytes, Element element) {
  constexpr size_t width = sizeof(element(0));
  std::string array(bytes + width, '\0');
  for (size_t i = 0; i * width < bytes; ++i) {
    const auto value = element(i);
    std::memcpy(&array[i * width], &value, width);
  }
  array.resize(bytes);
  return array;
}

inline std::vector<Tensor> generatedTensors(size_t bytes, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::normal_distribution<float> distribution;
  const auto normal = [&] { return distribution(random); };
  const auto quantised = [&] {
    return static_cast<int8_t>(std::clamp(std::lround(normal() * 24), -127L, 127L));
  };
  const auto rowScale = [](size_t i) { return std::exp2(static_cast<float>(i / 768 * 7 % 11) / 3); };
  const std::string table = arrayOf(256 * 512, [&](size_t) { return toBfloat16(normal()); });
  size_t row = 0;
  const auto lookUp = [&](size_t i) {
    if (i % 512 == 0) row = random() % 256;
    return table[row * 512 + i % 512];
  };
  const auto pixel = [&](size_t i) -> uint8_t {
    const size_t place = i / 3;
    return std::lround(128 + 90 * std::sin(place * 0.01 * (1 + i % 3)) + 2 * normal());
  };
  return {
      {"fp32 weights", arrayOf(bytes, [&](size_t) { return normal() * 0.02f; })},
      {"bf16 weights", arrayOf(bytes, [&](size_t) { return toBfloat16(normal() * 0.02f); })},
      {"fp16 weights", arrayOf(bytes, [&](size_t) { return toFloat16(normal() * 0.02f); })},
      {"fp64 values", arrayOf(bytes, [&](size_t) { return std::normal_distribution<double>()(random); })},
      {"Adam first moment", arrayOf(bytes, [&](size_t i) { return normal() * 1e-4f * rowScale(i); })},
      {"Adam second moment",
       arrayOf(bytes, [&](size_t i) { return std::exp(normal()) * 1e-8f * rowScale(i); })},
      {"fp32 ReLU", arrayOf(bytes, [&](size_t) { return std::max(0.0f, normal()); })},
      {"fp16 ReLU", arrayOf(bytes, [&](size_t) { return toFloat16(std::max(0.0f, normal() - 0.5f)); })},
      {"int8 weights", arrayOf(bytes, [&](size_t) { return quantised(); })},
      {"dequantised fp32", arrayOf(bytes, [&](size_t) { return quantised() * 0.0123f; })},
      {"int64 tokens", arrayOf(bytes, [&](size_t) -> int64_t { return std::exp2(random() % 1500 / 100.0); })},
      {"dropout mask", arrayOf(bytes, [&](size_t) -> uint8_t { return random() % 10 != 0; })},
      {"looked-up rows", arrayOf(bytes, lookUp)},
      {"RGB pixels", arrayOf(bytes, pixel)},
      {"noise", arrayOf(bytes, [&](size_t) -> uint32_t { return random(); })},
  };
}

}  // namespace packscope::test
