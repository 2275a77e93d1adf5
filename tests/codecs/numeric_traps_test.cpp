// Inputs on which the numeric and audio libraries, called in the obvious way, lose data or ratio.
#include <cstdlib>
#include <numeric>
#include <random>

#include "core/worker/coder.h"
#include "tests/support/core_test.h"

namespace {

constexpr size_t largestBlock = MiB;

bool isAvailable(const std::string& name) {
  return std::ranges::any_of(
      catalog().codecs(), [&](const CodecPtr& codec) { return codec->name == name && codec->available(); });
}

Coder coderFor(const std::string& name) {
  const CodecInfo& codec = *catalog().require(name);
  return Coder({codec.module, codec.defaultLevel, specs(name)[0].values}, largestBlock);
}

// Returns the compressed size.
template <class Number>
size_t roundTrip(Coder& coder, const std::vector<Number>& numbers, Shape shape) {
  const size_t size = numbers.size() * sizeof(Number);
  SCOPED_TRACE(fmt::format("{} bytes, element {}, {} channels, width {}", size, shape.element, shape.channels,
                           shape.width));
  std::vector<uint8_t> original(size + PACKSCOPE_INPUT_SLACK);
  std::memcpy(original.data(), numbers.data(), size);
  std::vector<uint8_t> packed(coder.bound(size) + PACKSCOPE_INPUT_SLACK);
  const size_t written = coder.compress({original.data(), size}, {packed.data(), coder.bound(size)}, shape);
  std::vector<uint8_t> restored(original.size());
  coder.decompress({packed.data(), written}, {restored.data(), size}, shape);
  EXPECT_TRUE(restored == original);
  return written;
}

template <class Float>
void roundTripOddFloats(Coder& coder, uint32_t element) {
  using Limits = std::numeric_limits<Float>;
  for (const Float odd : {Float{-0.0}, Limits::quiet_NaN(), -Limits::signaling_NaN(), -Limits::infinity(),
                          Limits::denorm_min(), Limits::lowest()}) {
    // Zeros, whole numbers and fractions take different paths.
    for (const Float step : {Float{0}, Float{1}, Float{0.01}}) {
      std::vector<Float> numbers(4096);
      for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = step * static_cast<Float>(i % 100);
      numbers[1234] = odd;
      for (const uint32_t channels : {1U, 3U}) roundTrip(coder, numbers, {element, channels, 32});
    }
  }
}

class NumericTraps : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!isAvailable(GetParam())) GTEST_SKIP();
  }
};

// LERC turns -0 into 0 and masks NaN.
TEST_P(NumericTraps, KeepsOneOddFloatAmongOrdinaryOnes) {
  Coder coder = coderFor(GetParam());
  roundTripOddFloats<float>(coder, PACKSCOPE_FLOAT32);
  roundTripOddFloats<double>(coder, PACKSCOPE_FLOAT64);
}

// libaec drops a partial sample, and meshoptimizer aborts on records that are not whole words.
TEST_P(NumericTraps, KeepsAPartialSample) {
  Coder coder = coderFor(GetParam());
  for (const uint32_t element : {PACKSCOPE_INT8, PACKSCOPE_INT16, PACKSCOPE_INT32, PACKSCOPE_INT64}) {
    for (size_t size = 1; size <= 70; ++size) {
      const std::string bytes = noise(size);
      roundTrip(coder, std::vector(bytes.begin(), bytes.end()), {element, 3, 0});
    }
  }
}

TEST_P(NumericTraps, KeepsJumpsThatOverflowADifference) {
  Coder coder = coderFor(GetParam());
  constexpr uint32_t extremes[] = {0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
  std::mt19937 random(1);
  std::vector<uint32_t> numbers(17 * 17 * 8);
  for (uint32_t& number : numbers) number = extremes[random() % std::size(extremes)];
  for (uint32_t element = PACKSCOPE_INT8; element <= PACKSCOPE_FLOAT64; ++element) {
    for (const uint32_t channels : {1U, 2U, 4U}) roundTrip(coder, numbers, {element, channels, 17});
  }
}

// A Blosc2 context keeps the block size that it chose for its first input.
TEST_P(NumericTraps, ATinyBlockDoesNotSpoilTheNext) {
  std::vector<uint32_t> ramp(50'000);
  std::iota(ramp.begin(), ramp.end(), 0);
  constexpr Shape shape{PACKSCOPE_INT32, 0, 0};
  Coder fresh = coderFor(GetParam());
  Coder used = coderFor(GetParam());
  roundTrip(used, std::vector<uint32_t>{7}, shape);
  EXPECT_EQ(roundTrip(used, ramp, shape), roundTrip(fresh, ramp, shape));
}

TEST(Blosc2, KeepsAPartialElementInABlockLargerThanTheInput) {
  if (!isAvailable("blosc2")) GTEST_SKIP();
  const CodecInfo& codec = *catalog().require("blosc2");
  CoderSetup setup{codec.module, codec.defaultLevel, specs(codec.name)[0].values};
  const auto block = std::ranges::find(codec.parameters, "block", &Parameter::name);
  setup.values.at(block - codec.parameters.begin()) = 19;
  Coder coder(setup, largestBlock);
  const std::string text = prose(20'003);
  for (int pass = 0; pass < 2; ++pass) roundTrip(coder, std::vector(text.begin(), text.end()), {});
}

TEST(Blosc2, IgnoresSettingsInTheEnvironment) {
  if (!isAvailable("blosc2")) GTEST_SKIP();
  const std::vector<uint32_t> sevens(50'000, 7);
  Coder plain = coderFor("blosc2");
  const size_t expected = roundTrip(plain, sevens, {});
  setenv("BLOSC_CLEVEL", "0", 1);
  Coder coder = coderFor("blosc2");
  EXPECT_EQ(roundTrip(coder, sevens, {}), expected);
  unsetenv("BLOSC_CLEVEL");
}

// It crashes on noise of the largest size that its header allows.
TEST(Blosc2, RefusesAnInputThatLeavesNoRoomForABlock) {
  if (!isAvailable("blosc2")) GTEST_SKIP();
  const auto create = [](const std::string& text, size_t size) {
    const Spec spec = specs(text).at(0);
    const Coder coder({spec.codec->module, spec.level, spec.values}, size);
  };
  EXPECT_THROW(create("blosc2", INT32_MAX - 32), UnsupportedInput);
  EXPECT_THROW(create("blosc2:block=28", 2'000'000'000), UnsupportedInput);
  EXPECT_NO_THROW(create("blosc2", 2'000'000'000));
}

INSTANTIATE_TEST_SUITE_P(Codecs, NumericTraps,
                         testing::Values("aec", "blosc2", "flac", "fpzip", "lerc", "meshopt", "rice",
                                         "streamvbyte", "wavpack", "zfp"),
                         [](const auto& info) { return info.param; });

}  // namespace
