// Rounding against plain arithmetic, on every instruction set of this CPU. SPDX-License-Identifier: MIT
#include <gtest/gtest.h>

#include <cfloat>
#include <random>

#include "codecs/filters/filters.h"
#include "codecs/filters/floats.h"
#include "codecs/filters/targets.h"

// After our choice of targets.
#include <hwy/targets.h>

namespace {

using namespace packscope::filters;

template <class Format>
typename Format::Bits plainRound(typename Format::Bits bits, double bound, typename Format::Bits fill) {
  if (!Format::isFinite(bits) || bits == fill) return bits;
  const long double step = std::ldexp(1.0L, std::min(std::ilogb(bound) + 1, Format::bias));
  const long double nearest = std::round(Format::valueOf(bits) / step) * step + 0;
  if (std::abs(nearest) > Format::valueOf(Format::infinity - 1)) return bits;
  const auto rounded = Format::nearestTo(static_cast<double>(nearest));
  return rounded == fill ? bits : rounded;
}

class Rounding : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  template <class Format>
  static void check(uint32_t element) {
    using Bits = typename Format::Bits;
    const Bits fill = Format::nearestTo(-96);
    std::mt19937_64 random(1);
    for (const double bound :
         {DBL_TRUE_MIN, 1e-310, 1e-42, 1e-39, 1e-7, 3e-5, 0.01, 0.5, 3.0, 2e4, 1e38, DBL_MAX}) {
      std::vector<Bits> numbers{fill,          0, 1, Format::sign, Format::infinity, Format::infinity - 1,
                                Bits(~Bits{0})};
      for (int i = 0; i < 3000; ++i) {
        numbers.push_back(static_cast<Bits>(random()));
        numbers.push_back(Format::nearestTo(bound * (i - 1500) / 32));
      }
      packscope_array array{0, 0, {}, bound, 0, {}, {-HUGE_VAL, HUGE_VAL, 1, {-96}}};
      // At an odd address, and with a byte after the last element.
      std::vector<uint8_t> input(numbers.size() * sizeof(Bits) + 2, 0x5B);
      for (size_t i = 0; i < numbers.size(); ++i)
        std::memcpy(&input[1 + i * sizeof(Bits)], &numbers[i], sizeof(Bits));
      std::vector<uint8_t> output(input.size());
      roundFloats({element, 0, 0, &array}, &input[1], input.size() - 1, output.data());
      EXPECT_EQ(std::pair(output.end()[-2], output.back()), (std::pair<uint8_t, uint8_t>(0x5B, 0)));
      for (size_t i = 0; i < numbers.size(); ++i) {
        const Bits rounded = Format::at(output.data(), i);
        ASSERT_EQ(rounded, plainRound<Format>(numbers[i], bound, fill))
            << Format::valueOf(numbers[i]) << " within " << bound;
        ASSERT_FALSE(std::abs(Format::valueOf(rounded) - Format::valueOf(numbers[i])) > bound);
      }
    }
  }
};

TEST_P(Rounding, GivesTheNearestMultipleOfAPowerOfTwoWithinTheBound) {
  for (const uint32_t element : {PACKSCOPE_FLOAT16, PACKSCOPE_BFLOAT16, PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64})
    withFormatOf(element, [&]<class Format>(Format) { check<Format>(element); });
}

TEST_P(Rounding, KeepsToItsLimits) {
  const packscope_array array{0, 0, {}, 0.25, 0, {}, {-7.4, 9.9, 1, {0}}};
  const std::vector<float> values{-999.9, -7.3, -7.1, -0.1, 0, 0.2, 9.8, 1234.56};
  std::vector<float> rounded(values.size());
  roundFloats({PACKSCOPE_FLOAT32, 0, 0, &array}, reinterpret_cast<const uint8_t*>(values.data()),
              4 * values.size(), reinterpret_cast<uint8_t*>(rounded.data()));
  EXPECT_EQ(rounded, (std::vector<float>{-999.9, -7.3, -7, -0.25, 0, 0.25, 9.8, 1234.56}));
}

INSTANTIATE_TEST_SUITE_P(Targets, Rounding, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return std::string(hwy::TargetName(target.param)); });

TEST(NarrowFloats, HaveTheirValuesAndAreTheNearestToThem) {
  EXPECT_EQ(Float16::valueOf(0x7BFF), 65504);
  EXPECT_EQ(Float16::valueOf(0x8001), -0x1p-24);
  EXPECT_EQ(Float16::nearestTo(65520), 0x7C00);
  EXPECT_EQ(Float16::nearestTo(2049), Float16::nearestTo(2048));
  EXPECT_TRUE(std::isnan(Float16::valueOf(0x7C01)));
  for (uint16_t bits = 0; bits <= 0x7C00; ++bits) {
    ASSERT_EQ(Float16::nearestTo(Float16::valueOf(bits)), bits);
    ASSERT_EQ(Bfloat16::valueOf(bits), std::bit_cast<float>(uint32_t{bits} << 16));
  }
}

}  // namespace
