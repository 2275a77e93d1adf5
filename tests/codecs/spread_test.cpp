// What a bound may touch, and what the tensor library then keeps. SPDX-License-Identifier: MIT
#include "codecs/filters/spread.h"

#include <gtest/gtest.h>
#include <packscope/tensor.h>

#include <algorithm>
#include <cfloat>
#include <functional>
#include <memory>
#include <random>

namespace {

using packscope::filters::Spread;
using packscope::filters::SpreadFinder;
using Floats = std::vector<float>;

std::span<const uint8_t> bytesIn(std::span<const float> values) {
  return {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()};
}

Spread spreadOf(const Floats& values, SpreadFinder finder = SpreadFinder(PACKSCOPE_FLOAT32)) {
  finder.take(bytesIn(values));
  return finder.spread();
}

Floats drawn(size_t count, auto distribution) {
  std::mt19937 random(1);
  Floats values(count);
  for (float& value : values) value = static_cast<float>(distribution(random));
  return values;
}

Floats smooth(const std::function<double(double)>& of) {
  Floats values(96 * 128);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(
        of(std::sin(static_cast<double>(i % 128) / 19) * std::cos(std::floor(i / 128.0) / 13)));
  return values;
}

Floats temperatures() { return drawn(20'000, std::normal_distribution(285.0, 4.0)); }

Floats with(Floats values, size_t count, float marker) {
  values.insert(values.begin() + 777, count, marker);
  return values;
}

// `packedBytes` is what it took.
Floats throughTensor(const Floats& values, double bound, bool isRewritable = false,
                     size_t* packedBytes = nullptr) {
  const std::unique_ptr<packscope_tensor_context, void (*)(packscope_tensor_context*)> context(
      packscope_tensor_create(), packscope_tensor_destroy);
  const uint64_t shape[] = {values.size() / 128, 128};
  const packscope_tensor_options options{2, 0, PACKSCOPE_TENSOR_FLOAT32, 2, shape, nullptr, bound};
  const size_t size = bytesIn(values).size();
  packscope_tensor_limits limits;
  double range = 0;
  std::vector<uint8_t> packed(packscope_tensor_bound(size));
  Floats restored(values.size());
  size_t written = 0, other = 0;
  EXPECT_FALSE(
      packscope_tensor_find_limits(&options, nullptr, values.data(), size, &limits, &range) ||
      packscope_tensor_compress_within(context.get(), &options, &limits, isRewritable, values.data(), size,
                                       packed.data(), packed.size(), &written) ||
      packscope_tensor_decompress(context.get(), packed.data(), written, restored.data(), size, &other) ||
      packscope_tensor_check(&options, &limits, values.data(), restored.data(), size, &other));
  if (packedBytes) *packedBytes = written;
  return restored;
}

TEST(Spread, LeavesOutMarkersAndOutliersThatNothingDeclares) {
  const Spread clean = spreadOf(temperatures());
  for (const auto& [count, marker] :
       {std::pair{1, 1e9F}, {1, 999.F}, {3, -99.9F}, {5000, 0.F}, {900'000, -9999.F}, {40, 1e20F}}) {
    const Spread found = spreadOf(with(temperatures(), count, marker));
    EXPECT_EQ(std::tuple(found.least, found.most, found.outliers, found.outlier),
              std::tuple(clean.least, clean.most, count, marker));
    EXPECT_TRUE(marker < found.limits.low || marker > found.limits.high);
  }
  EXPECT_EQ(spreadOf(with(with(temperatures(), 9000, -9999), 9000, 9999)).range(), clean.range());

  Floats smeared = temperatures();
  for (const float share : drawn(900, std::uniform_real_distribution(0.0, 1.0)))
    smeared.push_back(share * 1e20F);
  EXPECT_EQ(spreadOf(smeared).range(), clean.range());
  EXPECT_EQ(spreadOf(with(drawn(20'000, std::uniform_real_distribution(0.0, 8000.0)), 50, -999)).outliers,
            50);
}

TEST(Spread, LeavesOutManyHugeValuesBesideCoarseOrFewOnes) {
  for (const float step : {1.F, 0.1F, 8.F}) {
    Floats coarse = temperatures();
    for (float& value : coarse) value = std::round(value / step) * step;
    const Spread clean = spreadOf(coarse);
    for (const auto& [count, scale] : {std::pair{20, 1e12F}, {300, 1e12F}, {9000, 1e20F}}) {
      Floats values = coarse;
      for (const float share : drawn(count, std::uniform_real_distribution(0.01, 1.0)))
        values.push_back(share * scale);
      const Spread found = spreadOf(values);
      EXPECT_EQ(std::tuple(found.least, found.most, found.outliers),
                std::tuple(clean.least, clean.most, count));
    }
  }
  Floats unwritten = temperatures();
  for (std::mt19937 random(1); unwritten.size() < 21'500;)
    unwritten.push_back(std::bit_cast<float>(static_cast<uint32_t>(random())));
  EXPECT_LT(spreadOf(unwritten).range(), 4 * spreadOf(temperatures()).range());

  Floats overNoise = drawn(9000, std::uniform_real_distribution(1e-20, 2e-20));
  for (const float value : drawn(9000, std::uniform_real_distribution(1e-6, 1e-3)))
    overNoise.push_back(value);
  EXPECT_EQ(spreadOf(overNoise).outliers, 0);
}

TEST(Spread, FindsMarkersBesideALongTailAndWithinTheRange) {
  for (const double middle : {0.0, 8.0}) {
    const Floats tail = drawn(50'000, std::lognormal_distribution(middle, 2.5));
    for (const auto& [count, marker] : {std::pair{1, -9999.F}, {3000, -1.F}}) {
      const Spread found = spreadOf(with(tail, count, marker));
      EXPECT_EQ(std::tuple(found.least, found.outliers), std::tuple(std::ranges::min(tail), count)) << middle;
    }
  }
  const Floats depths = with(drawn(12'000, std::uniform_real_distribution(-11'000.0, 8000.0)), 800, -9999);
  EXPECT_EQ(spreadOf(depths).outliers, 800);
  const Floats restored = throughTensor(depths, 19);
  for (size_t i = 0; i < depths.size(); ++i) ASSERT_EQ(restored[i] == -9999, depths[i] == -9999) << i;
}

TEST(Spread, KeepsTheRangeOfLongTailsCountsAndTwoKindsOfValue) {
  Floats twoKinds = temperatures();
  std::for_each_n(twoKinds.begin(), 6000, [](float& value) { value += 5000; });
  for (const Floats& values : {drawn(50'000, std::lognormal_distribution(0.0, 2.5)),
                               drawn(50'000, std::cauchy_distribution(0.0, 1.0)),
                               with(drawn(9000, std::gamma_distribution(0.3, 1e-3)), 40'000, 0),
                               drawn(5000, std::poisson_distribution(2)), twoKinds}) {
    const Spread found = spreadOf(values);
    EXPECT_EQ(std::pair(found.least, found.most),
              (std::pair<double, double>(std::ranges::min(values), std::ranges::max(values))));
  }
}

TEST(Spread, IsTheSameInPiecesEvenIfTheFirstHasOnlyMarkers) {
  const Floats markers(5000, -9999), values = temperatures();
  SpreadFinder finder(PACKSCOPE_FLOAT32);
  finder.take(bytesIn(markers));
  EXPECT_EQ(finder.spread().range(), 0);
  for (size_t i = 0; i < values.size(); i += 1000) finder.take(bytesIn(std::span(values).subspan(i, 1000)));
  EXPECT_EQ(finder.spread().range(), spreadOf(values).range());
}

TEST(Spread, GoesByWhatIsDeclared) {
  const Floats values = with(with(temperatures(), 9, 285.1F), 9, 303);
  const Spread found = spreadOf(values, SpreadFinder(PACKSCOPE_FLOAT32, {285.1, 303, NAN}, 280));
  EXPECT_EQ(std::tuple(found.limits.low, found.limits.missing_count, found.limits.missing[0], found.outliers),
            std::tuple(280, 1, 285.1F, 0));
  EXPECT_GE(found.least, 280);
  EXPECT_LT(found.limits.high, 303);
  // With more of them among the values than the limits hold, nothing may move.
  EXPECT_EQ(spreadOf(values, SpreadFinder(PACKSCOPE_FLOAT32, {281, 282, 283, 284, 285})).range(), 0);
}

TEST(TensorWithinABound, KeepsZerosSignsAndMarkersAtLittleCost) {
  size_t cleanBytes = 0, bytes = 0;
  throughTensor(smooth([](double wave) { return 5 + wave * wave; }), 0.01, false, &cleanBytes);
  Floats marked = smooth([](double wave) { return wave; });
  std::fill_n(&marked[3000], 500, -999.9F);
  marked[77] = 12345.678F;
  for (const Floats& values : {smooth([](double wave) { return wave * wave; }),
                               smooth([](double wave) { return std::max(wave, 0.0); }), marked}) {
    const Floats restored = throughTensor(values, 0.01, false, &bytes);
    EXPECT_LT(bytes, 2 * cleanBytes);
    const bool hasNegatives = std::ranges::min(values) < 0;
    for (size_t i = 0; i < values.size(); ++i) {
      ASSERT_NEAR(restored[i], values[i], values[i] == 0 || std::abs(values[i]) > 1 ? 0 : 0.01) << i;
      ASSERT_TRUE(hasNegatives || restored[i] >= 0) << i;
    }
  }
}

TEST(Spread, ManyHalvesAtOnceAreLikeTheSameInSmallParts) {
  std::vector<uint16_t> halves;
  for (const float value : drawn(200'000, std::normal_distribution<float>()))
    halves.push_back(std::bit_cast<uint32_t>(halves.size() % 1000 == 999 ? 1e30F : value) >> 16);
  const std::span bytes(reinterpret_cast<const uint8_t*>(halves.data()), 2 * halves.size());
  SpreadFinder atOnce(PACKSCOPE_BFLOAT16);
  SpreadFinder inParts(PACKSCOPE_BFLOAT16);
  atOnce.take(bytes);
  for (size_t i = 0; i < bytes.size(); i += 40'000) inParts.take(bytes.subspan(i, 40'000));
  EXPECT_EQ(atOnce.spread().least, inParts.spread().least);
  EXPECT_EQ(atOnce.spread().most, inParts.spread().most);
  EXPECT_EQ(atOnce.spread().outliers, 200);
}

TEST(TensorWithinABound, RewritableValuesStayNearTheFirstThroughAppends) {
  for (const double height : {0.0, 285.0, 2e5}) {
    const Floats values = smooth([&](double wave) { return height + 20 * wave; });
    Floats chunk(values.size(), static_cast<float>(height - 35));
    for (size_t end = 128; end <= values.size(); end += 128) {
      std::copy_n(&values[end - 128], 128, &chunk[end - 128]);
      chunk = throughTensor(chunk, 0.05, true);
    }
    for (size_t i = 0; i < values.size(); ++i) ASSERT_NEAR(chunk[i], values[i], 0.05) << height;
  }
}

}  // namespace
