// What bytes hold that do not say so, and the narrowest type of numbers. SPDX-License-Identifier: MIT
#include "codecs/filters/plain_layout.h"

#include <gtest/gtest.h>

#include "codecs/filters/floats.h"
#include "codecs/filters/plain_strides.h"
#include "tests/support/fixtures.h"
#include "tests/support/plain_files.h"

namespace {

using namespace packscope::filters;
using namespace packscope::test;

std::span<const uint8_t> viewOf(const std::string& bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

double fieldAt(size_t i, size_t row) {
  const size_t y = i / row;
  return 280 +
         30 * std::sin(static_cast<double>(i % row) / 23) * std::cos(static_cast<double>(y) / 170 + 0.3) +
         static_cast<double>(i % row) / 7;
}

TEST(PlainLayout, TellsTypeOrderAndRowBehindAHeader) {
  for (const size_t row : {100, 333}) {
    for (const bool isBig : {false, true}) {
      const std::string floats =
          arrayOf(row * 4 * 600, [=](size_t i) { return static_cast<float>(fieldAt(i, row)); });
      const PlainLayout layout = findLayout(viewOf("header" + (isBig ? bigEndian(floats, 4) : floats)));
      EXPECT_EQ(layout.number.element, PACKSCOPE_FLOAT32);
      EXPECT_EQ(layout.isBigEndian, isBig);
      EXPECT_EQ(layout.recordBytes, 0);
      EXPECT_EQ(layout.rowBytes, 4 * row);
    }
  }
}

TEST(PlainLayout, TellsTheChannelsOfASignal) {
  std::mt19937 random(1);
  for (const size_t channels : {3, 8, 15}) {
    const PlainLayout layout = findLayout(viewOf(arrayOf(channels * 2 * 30'000, [&](size_t i) {
      const size_t time = i / channels;
      const auto channel = static_cast<double>(i % channels);
      return static_cast<int16_t>(2000 *
                                      std::sin(static_cast<double>(time) / (300 + 40 * channel) + channel) +
                                  static_cast<double>(random() % 8));
    })));
    EXPECT_EQ(layout.number, NumberType{PACKSCOPE_INT16});
    EXPECT_EQ(layout.recordBytes, 2 * channels);
  }
}

TEST(PlainLayout, AToneHasNoRows) {
  std::mt19937 random(1);
  double phase = 0;
  const PlainLayout layout = findLayout(viewOf(arrayOf(400'000, [&](size_t i) {
    phase += 0.03 + 0.015 * std::sin(static_cast<double>(i) / 900);
    return static_cast<int16_t>(3000 * std::sin(phase) + static_cast<double>(random() % 8));
  })));
  EXPECT_EQ(layout, PlainLayout{{PACKSCOPE_INT16}});
}

TEST(PlainLayout, TellsWhereEachLayoutStartsAndEnds) {
  const std::string floats = arrayOf(100'000, [](size_t i) { return static_cast<float>(fieldAt(i, 100)); });
  const std::string points = surveyPoints(3000);
  const std::vector<PlainStretch> found =
      findStretches(viewOf(prose(20'001) + bigEndian(floats, 4) + points + noise(30'000)));
  ASSERT_EQ(found.size(), 2);
  EXPECT_TRUE(found[0].numbers.isFloat && found[0].numbers.isBigEndian);
  EXPECT_EQ(found[0].begin % 4, 1);
  EXPECT_NEAR(found[0].begin, 20'001, 600);
  EXPECT_NEAR(found[0].end, 120'001, 600);
  EXPECT_EQ(found[1].unitBytes(), 29);
  EXPECT_NEAR(found[1].begin, 120'001, 600);
  EXPECT_NEAR(found[1].end, 120'001 + points.size(), 600);
}

TEST(PlainLayout, TellsRowsAndPlanes) {
  const std::string volume = arrayOf(12 * 3500 * 4, [](size_t i) {
    const size_t row = i % 3500 / 70, plane = i / 3500;
    return static_cast<float>(fieldAt(i % 3500, 70) + static_cast<double>(row * 20 + plane) / 50);
  });
  EXPECT_EQ(findStrides({.width = 4, .isFloat = true}, viewOf(volume), volume.size()).all,
            (std::vector<size_t>{1, 70, 3500}));
}

TEST(PlainLayout, FindsNothingInNoiseOrText) {
  for (unsigned seed = 1; seed <= 200; ++seed)
    EXPECT_EQ(findLayout(viewOf(noise(2000 + 997 * seed, seed))), PlainLayout()) << seed;
  EXPECT_EQ(findLayout(viewOf(prose(300'000))), PlainLayout());
  EXPECT_EQ(findLayout(viewOf(records(3000))), PlainLayout());
}

// Whatever a finder gives must bring every bit back.
template <class Format>
void expectLosslessNarrowing(uint32_t element) {
  std::mt19937_64 random(1);
  int narrowed = 0;
  for (int round = 0; round < 3000; ++round) {
    const uint64_t range = uint64_t{1} << random() % 34;
    const double lowest = random() % 2 ? 0 : -std::floor(static_cast<double>(range) / 2);
    const double divisor = std::array{1.0, 1.0, 10.0, 1e3, 1e6, 64.0, 0x1p30, 0x1p-20}[random() % 8];
    const std::array oddOnes{Format::sign, Format::infinity, Format::nearestTo(NAN), Format::nearestTo(-9999),
                             static_cast<typename Format::Bits>(random())};
    const size_t oddKinds = random() % 6;
    const std::string values = arrayOf((1 + random() % 1500) * Format::bytes, [&](size_t) {
      if (oddKinds && random() % 300 == 0) return oddOnes[random() % oddKinds];
      return Format::nearestTo((lowest + static_cast<double>(random() % range)) / divisor);
    });
    NarrowingFinder finder({element}, round % 2 ? reinterpret_cast<const uint8_t*>(&oddOnes[3]) : nullptr);
    NarrowingFinder other = finder;
    const size_t count = values.size() / Format::bytes;
    finder.take(viewOf(values).first(count / 2 * Format::bytes));
    other.take(viewOf(values).subspan(count / 2 * Format::bytes));
    finder.add(other);
    const std::optional<Narrowing> to = finder.best();
    if (!to) continue;
    ++narrowed;
    std::vector<uint8_t> small(count * to->type.bytes());
    std::vector<uint8_t> back(values.size());
    narrow({element}, *to, viewOf(values).data(), count, small.data());
    widen({element}, *to, small.data(), count, back.data());
    ASSERT_TRUE(std::ranges::equal(back, viewOf(values))) << "round " << round;
  }
  EXPECT_GT(narrowed, 100);
}

TEST(Narrowing, BringsEveryBitBack) {
  expectLosslessNarrowing<Float16>(PACKSCOPE_FLOAT16);
  expectLosslessNarrowing<Bfloat16>(PACKSCOPE_BFLOAT16);
  expectLosslessNarrowing<Float32>(PACKSCOPE_FLOAT32);
  expectLosslessNarrowing<Float64>(PACKSCOPE_FLOAT64);
}

}  // namespace
