// Seeded weights, before and after some steps of training.
#pragma once

#include "codecs/tensor/include/packscope/tensor.h"
#include "tests/support/tensors.h"

namespace packscope::test {

// Of sigma 0.02, moved by a sigma of `step` before they are rounded. Every machine makes the same.
inline std::string weights(packscope_tensor_type type, size_t count, double step = 0, unsigned seed = 1) {
  std::mt19937_64 random(seed);
  const auto normal = [&] {
    double sum = 0;
    for (int i = 0; i < 3; ++i) {
      const uint64_t bits = random();
      for (int shift = 0; shift < 64; shift += 16) sum += static_cast<double>(bits >> shift & 0xFFFF);
    }
    return sum / 0x10000 - 6;
  };
  const auto of = [&](auto round) {
    return arrayOf(count * sizeof(round(0.0F)), [&](size_t) {
      const double weight = normal() / 50.001;
      return round(weight + static_cast<double>(static_cast<float>(normal() * step)));
    });
  };
  switch (type) {
    case PACKSCOPE_TENSOR_BFLOAT16:
      return of([](auto value) { return toBfloat16(static_cast<float>(value)); });
    case PACKSCOPE_TENSOR_FLOAT16: return of([](auto value) { return toFloat16(static_cast<float>(value)); });
    case PACKSCOPE_TENSOR_FLOAT32: return of([](auto value) { return static_cast<float>(value); });
    case PACKSCOPE_TENSOR_FLOAT64: return of([](double value) { return value; });
    default: return of([](double value) { return static_cast<int8_t>(std::floor(value * 1000)); });
  }
}

}  // namespace packscope::test
