// What a library gains when it is used as its manual says.
#include <cmath>

#include "core/worker/coder.h"
#include "tests/support/core_test.h"

namespace {

Shape inArray(uint32_t element, uint32_t channels, uint32_t width, uint64_t rows = 0) {
  return Shape(element, channels, width).in({PACKSCOPE_SIGNED, 0, {}, 0, 3, {1000, rows, width}, {}});
}

// Returns the compressed size. The receiver is another context, by default of the same spec.
size_t roundTrip(const std::string& spec, std::string original, Shape shape = {},
                 const std::string& receiverSpec = {}) {
  const size_t size = original.size();
  SCOPED_TRACE(fmt::format("{}, {} bytes, element {}, {} channels, width {}", spec, size, shape.element,
                           shape.channels, shape.width));
  original.resize(size + PACKSCOPE_INPUT_SLACK);
  Coder sender(coderFor(specs(spec).at(0)), size);
  std::vector<uint8_t> packed(sender.bound(size) + PACKSCOPE_INPUT_SLACK);
  const size_t written = sender.compress({reinterpret_cast<const uint8_t*>(original.data()), size},
                                         {packed.data(), sender.bound(size)}, shape);
  std::string restored(original.size(), '\0');
  Coder(coderFor(specs(receiverSpec.empty() ? spec : receiverSpec).at(0)), size)
      .decompress({packed.data(), written}, {reinterpret_cast<uint8_t*>(restored.data()), size}, shape);
  EXPECT_TRUE(restored == original);
  return written;
}

template <class Number>
std::string wave(size_t count) {
  std::vector<Number> numbers(count);
  for (size_t i = 0; i < count; ++i) numbers[i] = static_cast<Number>(9000 * std::sin(i / 3001.0));
  return {reinterpret_cast<const char*>(numbers.data()), count * sizeof(Number)};
}

TEST(Fairness, ZfpTakes16BitIntegersAsIntegers) {
  if (skippedWithout("zfp")) return;
  const std::string numbers = wave<int16_t>(16384);
  EXPECT_LT(roundTrip("zfp", numbers, inArray(PACKSCOPE_INT16, 1, 0)),
            roundTrip("zfp", numbers, {PACKSCOPE_FLOAT32, 1, 0}) * 0.9);
}

TEST(Fairness, ZfpHasRoomFor16BitNoiseWithTheMostPadding) {
  if (skippedWithout("zfp")) return;
  for (const uint32_t width : {0, 4, 6, 7, 17}) {
    for (const size_t planes : {1, 4, 7, 200}) {
      const uint64_t rows = width == 17 ? 17 : 4 + width % 2 * 3;
      const std::string numbers = noise(2 * std::max(width, 1U) * rows * planes);
      roundTrip("zfp:planes=on", numbers, inArray(PACKSCOPE_INT16, 1, width, rows));
      roundTrip("zfp", numbers + '!', inArray(PACKSCOPE_INT16, 3, width, rows));
    }
  }
}

TEST(Fairness, LercFillsItsTilesFromOneRow) {
  if (skippedWithout("lerc")) return;
  const std::string row = wave<int16_t>(2048);
  EXPECT_EQ(roundTrip("lerc", row, inArray(PACKSCOPE_INT16, 1, 2048)),
            roundTrip("lerc", row, inArray(PACKSCOPE_INT16, 1, 8)));
  for (const size_t size : {127, 128, 143, 257, 2047, 2049, 8193, 300'001}) {
    for (const uint32_t element : {PACKSCOPE_INT16, PACKSCOPE_INT32}) {
      for (const uint32_t width : {0, 3, 100}) {
        for (const uint32_t channels : {1, 2})
          roundTrip("lerc", noise(size), inArray(element, channels, width));
      }
    }
  }
}

TEST(Fairness, TiffPredictsWholeNumbers) {
  if (skippedWithout("tiff")) return;
  for (const auto& [element, numbers] :
       {std::pair{PACKSCOPE_FLOAT32, wave<float>(16384)}, {PACKSCOPE_INT32, wave<int32_t>(16384)}}) {
    EXPECT_LT(roundTrip("tiff:mode=differences", numbers, {element, 1, 128}, "tiff"),
              roundTrip("tiff:mode=differences", numbers) * 0.8);
  }
}

TEST(Fairness, TiffsPredictorsKeepEveryBit) {
  if (skippedWithout("tiff")) return;
  for (uint32_t element = PACKSCOPE_UNTYPED; element <= PACKSCOPE_FLOAT64; ++element) {
    for (const uint32_t channels : {0, 2, 3, 4, 9}) {
      for (const uint32_t width : {0U, 1U, 33U, UINT32_MAX}) {
        for (const size_t size : {8, 24, 101, 9001})
          roundTrip("tiff:mode=differences", noise(size), {element, channels, width});
      }
    }
  }
}

TEST(Fairness, Blosc2TakesDifferencesOfBytes) {
  if (skippedWithout("blosc2")) return;
  const std::string numbers = wave<float>(16384);
  EXPECT_LT(roundTrip("blosc2:coder=zstd:bytedelta=on", numbers, {}, "blosc2"),
            roundTrip("blosc2:coder=zstd", numbers) * 0.9);
}

TEST(Fairness, Blosc2KeepsAPartialElementUnderEveryFilter) {
  if (skippedWithout("blosc2")) return;
  for (const char* shuffle : {"none", "byte", "bit"}) {
    for (const int element : {1, 3, 4, 12, 255}) {
      for (const char* rest : {"bytedelta=off", "bytedelta=on", "bytedelta=on:block=10:threads=2"}) {
        const std::string spec = fmt::format("blosc2:shuffle={}:element={}:{}", shuffle, element, rest);
        for (const size_t size : {2, 131, 4099, 140'003}) {
          for (const std::string& bytes : {prose(size), std::string(size, '\0'), std::string(size, 'a')})
            roundTrip(spec, bytes);
        }
      }
    }
  }
}

TEST(Fairness, ThreadsLeaveAPictureAsItIs) {
  if (skippedWithout("jpeg2000") || skippedWithout("jxl")) return;
  const std::string picture = wave<int16_t>(256 * 300);
  for (const std::string spec : {"jpeg2000", "jxl:3"})
    EXPECT_EQ(roundTrip(spec + ":threads=2", picture), roundTrip(spec, picture));
}

}  // namespace
