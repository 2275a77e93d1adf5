// Inputs on which the numeric and audio libraries, called in the obvious way, lose data or ratio.
#include <cstdlib>
#include <numeric>
#include <random>

#include "core/worker/coder.h"
#include "tests/support/core_test.h"

namespace {

constexpr size_t largestBlock = MiB;

Coder coderFor(const std::string& text) {
  const Spec spec = specs(text).at(0);
  return Coder({spec.codec->module, spec.level, spec.values}, largestBlock);
}

packscope_array arrayOf(uint32_t sign, const std::vector<uint64_t>& dimensions = {}) {
  packscope_array array{};
  array.sign = sign;
  array.dimension_count = dimensions.size();
  std::ranges::copy(dimensions, array.dimensions);
  return array;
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
  void SetUp() override { skippedWithout(GetParam()); }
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

template <class Signed>
void roundTripExtremes(Coder& coder, uint32_t element) {
  using Limits = std::numeric_limits<Signed>;
  constexpr Signed extremes[] = {0, 1, -1, Limits::max(), Limits::min()};
  std::mt19937 random(1);
  std::vector<Signed> numbers(17 * 17 * 8);
  for (size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = i / 100 % 2 && random() % 16 ? numbers[i - 1] : extremes[random() % std::size(extremes)];
  for (const uint32_t sign : {PACKSCOPE_SIGNED, PACKSCOPE_UNSIGNED}) {
    for (const uint32_t channels : {1U, 2U})
      roundTrip(coder, numbers, Shape(element, channels, 17).in(arrayOf(sign)));
  }
}

TEST_P(NumericTraps, KeepsTheExtremesOfEitherSign) {
  Coder coder = coderFor(GetParam());
  roundTripExtremes<int8_t>(coder, PACKSCOPE_INT8);
  roundTripExtremes<int16_t>(coder, PACKSCOPE_INT16);
  roundTripExtremes<int32_t>(coder, PACKSCOPE_INT32);
  roundTripExtremes<int64_t>(coder, PACKSCOPE_INT64);
}

// Five bits of noise around the middle of the range. With the wrong sign it jumps between the two ends.
template <class Integer>
void expectMiddleIsCheap(const std::string& name, uint32_t element) {
  constexpr bool isSigned = std::is_signed_v<Integer>;
  constexpr Integer middle = isSigned ? 0 : std::numeric_limits<Integer>::max() / 2;
  std::mt19937 random(1);
  std::vector<Integer> numbers(128 * 128);
  for (Integer& number : numbers) number = static_cast<Integer>(middle + random() % 32 - 16);
  Coder coder = coderFor(name);
  const Shape shape = Shape(element, 1, 128).in(arrayOf(isSigned ? PACKSCOPE_SIGNED : PACKSCOPE_UNSIGNED));
  EXPECT_LT(roundTrip(coder, numbers, shape), numbers.size() * 6.5 / 8) << name << ", signed: " << isSigned;
}

TEST(Signs, TheMiddleOfTheRangeIsNoEdge) {
  for (const char* name : {"aec", "flac", "htj2k", "jpeg2000", "jpegls", "jxl", "lerc", "rice", "wavpack"}) {
    if (skippedWithout(name)) continue;
    expectMiddleIsCheap<int8_t>(name, PACKSCOPE_INT8);
    expectMiddleIsCheap<uint8_t>(name, PACKSCOPE_INT8);
    expectMiddleIsCheap<int16_t>(name, PACKSCOPE_INT16);
    expectMiddleIsCheap<uint16_t>(name, PACKSCOPE_INT16);
  }
}

TEST(Signs, SmallUnsignedSamplesGetNoOffset) {
  std::mt19937 random(1);
  std::vector<uint16_t> numbers(20'000);
  for (uint16_t& number : numbers) number = static_cast<uint16_t>(random() % 32);
  constexpr Shape shape{PACKSCOPE_INT16};
  for (const char* name : {"flac", "wavpack"}) {
    if (skippedWithout(name)) continue;
    Coder coder = coderFor(name);
    EXPECT_LE(roundTrip(coder, numbers, shape.in(arrayOf(PACKSCOPE_UNSIGNED))),
              roundTrip(coder, numbers, shape) + 1);
  }
}

TEST(Planes, AreUsedWhereTheyAreWholeAndAlike) {
  constexpr size_t plane = 20 * 32;
  std::mt19937 random(1);
  std::vector<float> unlike(9 * plane);
  for (float& number : unlike) number = static_cast<float>(random() % 4'000'000 + 9'000'000);
  std::vector<float> alike = unlike;
  for (size_t i = plane; i < alike.size(); ++i) alike[i] = alike[i - plane];
  const std::vector<float> cut(alike.begin(), alike.end() - 32);
  constexpr Shape rows{PACKSCOPE_FLOAT32, 1, 32};
  for (const std::string name : {"fpzip", "zfp"}) {
    if (skippedWithout(name)) continue;
    SCOPED_TRACE(name);
    Coder coder = coderFor(name);
    Coder never = coderFor(name + ":planes=off");
    Coder always = coderFor(name + ":planes=on");
    for (const auto& sides : {std::vector<uint64_t>{9, 20, 32}, {3, 3, 20, 32}, {9, 20, 1, 32, 1}}) {
      const Shape shape = rows.in(arrayOf(0, sides));
      EXPECT_LT(roundTrip(coder, alike, shape), roundTrip(coder, alike, rows) * 0.9);
      EXPECT_EQ(roundTrip(coder, cut, shape), roundTrip(coder, cut, rows));
      EXPECT_EQ(roundTrip(never, alike, shape), roundTrip(coder, alike, rows));
      EXPECT_EQ(roundTrip(coder, alike, shape), roundTrip(always, alike, shape) + 1);
      EXPECT_EQ(roundTrip(coder, unlike, shape), roundTrip(coder, unlike, rows) + 1);
    }
  }
}

// zfp pads each side to a multiple of four.
TEST(Planes, OfNoiseStayWithinZfpsBound) {
  if (skippedWithout("zfp")) return;
  Coder coder = coderFor("zfp:planes=on");
  for (const uint32_t side : {4, 5, 7, 13, 17, 32}) {
    for (const uint32_t planes : {2, 4, 7, 9}) {
      const std::string bytes = noise(4 * 3 * side * side * planes);
      roundTrip(coder, std::vector(bytes.begin(), bytes.end()),
                Shape(PACKSCOPE_FLOAT32, 3, side).in(arrayOf(0, {planes, side, side, 3})));
    }
  }
}

TEST(Rans, StripesByTheElementUnlessToldOtherwise) {
  if (skippedWithout("rans")) return;
  std::mt19937 random(1);
  std::vector<uint32_t> numbers(10'000);
  for (uint32_t& number : numbers) number = 0x01020300 + random() % 256;
  const auto sizeOf = [&](const std::string& spec, Shape shape) {
    Coder coder = coderFor(spec);
    return roundTrip(coder, numbers, shape);
  };
  const size_t striped = sizeOf("rans", PACKSCOPE_INT32);
  EXPECT_LT(striped, sizeOf("rans", {}) * 0.7);
  EXPECT_EQ(sizeOf("rans:stripe=4", {}), striped);
  EXPECT_EQ(sizeOf("rans:stripe=1", PACKSCOPE_INT32), sizeOf("rans", {}));
}

TEST(StreamVByte, ZigzagKeepsSmallNegativesShort) {
  if (skippedWithout("streamvbyte")) return;
  std::vector<int32_t> numbers(1001);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = -static_cast<int32_t>(i % 50);
  for (const std::string mode : {"plain", "sparse", "delta"}) {
    Coder coder = coderFor("streamvbyte:zigzag=on:mode=" + mode);
    EXPECT_LT(roundTrip(coder, numbers, {}), numbers.size() * 1.3) << mode;
  }
}

TEST(Blosc, RemarksOnThreadsThatHadNoBlock) {
  for (const std::string name : {"blosc", "blosc2"}) {
    if (skippedWithout(name)) continue;
    Coder coder = coderFor(name + ":1:threads=2");
    roundTrip(coder, std::vector<uint32_t>(500, 7), {});
    EXPECT_THAT(coder.remark(), HasSubstr("no work"));
    roundTrip(coder, std::vector<uint32_t>(largestBlock / 4, 7), {});
    EXPECT_EQ(coder.remark(), "");
  }
}

TEST(Blosc2, KeepsAPartialElementInABlockLargerThanTheInput) {
  if (skippedWithout("blosc2")) return;
  const CodecInfo& codec = *catalog().require("blosc2");
  CoderSetup setup{codec.module, codec.defaultLevel, specs(codec.name)[0].values};
  const auto block = std::ranges::find(codec.parameters, "block", &Parameter::name);
  setup.values.at(block - codec.parameters.begin()) = 19;
  Coder coder(setup, largestBlock);
  const std::string text = prose(20'003);
  for (int pass = 0; pass < 2; ++pass) roundTrip(coder, std::vector(text.begin(), text.end()), {});
}

TEST(Blosc2, IgnoresSettingsInTheEnvironment) {
  if (skippedWithout("blosc2")) return;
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
  if (skippedWithout("blosc2")) return;
  const auto create = [](const std::string& text, size_t size) {
    const Spec spec = specs(text).at(0);
    const Coder coder({spec.codec->module, spec.level, spec.values}, size);
  };
  EXPECT_THROW(create("blosc2", INT32_MAX - 32), UnsupportedInput);
  EXPECT_THROW(create("blosc2:block=28", 2'000'000'000), UnsupportedInput);
  EXPECT_NO_THROW(create("blosc2", 2'000'000'000));
}

INSTANTIATE_TEST_SUITE_P(Codecs, NumericTraps,
                         testing::Values("aec", "blosc2", "flac", "fpzip", "lerc", "meshopt", "rans", "rice",
                                         "streamvbyte", "wavpack", "zfp"),
                         [](const auto& info) { return info.param; });

}  // namespace
