#include "core/explain/bit_information.h"

#include <random>

#include "core/datasets/loader.h"
#include "core/runs/repetition.h"
#include "tests/support/cli_test.h"

namespace {

// A slow wave between 1 and 2, with noise of 2^-12.
std::vector<float> noisyWave(size_t count) {
  std::mt19937 random(1);
  std::vector<float> values;
  for (size_t i = 0; i < count; ++i)
    values.push_back(1.5F + 0.4F * std::sin(static_cast<float>(i) / 4000) +
                     std::uniform_real_distribution<float>(0, 1.0F / 4096)(random));
  return values;
}

BitInformation informationIn(const std::vector<float>& values, uint64_t row = 0,
                             const Meaning& meaning = {}) {
  BitInformation found(Item{.type = "float32", .meaning = meaning});
  found.take({reinterpret_cast<const uint8_t*>(values.data()), values.size() * 4}, row);
  return found;
}

}  // namespace

TEST(BitInformation, EndsWhereTheNoiseBegins) {
  const BitInformation found = informationIn(noisyWave(100'000));
  EXPECT_NEAR(found.keptMantissaBits(), 11, 1);
  const std::vector<BitInformation::Bit> bits = found.bits();
  EXPECT_EQ(bits[0].entropy + bits[8].entropy, 0);
  EXPECT_GT(bits[9].information, 0.9);
  EXPECT_NEAR(bits[31].entropy, 1, 0.001);
  EXPECT_EQ(bits[31].information, 0);
}

TEST(BitInformation, LooksAcrossRowsAndPastMissingValues) {
  const std::vector<float> wave = noisyWave(90'000);
  std::vector<float> columns;
  for (size_t i = 0; i < wave.size(); ++i) columns.push_back(wave[i / 3 + i % 3 * 30'000]);
  EXPECT_NEAR(informationIn(columns, 3).keptMantissaBits(), 11, 1);

  std::vector<float> masked = wave;
  for (size_t i = 0; i < masked.size(); ++i)
    masked[i] = i / 500 % 3 == 1 ? NAN : i / 500 % 3 ? -999.9F : wave[i];
  EXPECT_NEAR(informationIn(masked, 0, {.missing = {-999.9}}).keptMantissaBits(), 11, 1);
}

TEST(BitInformation, ADatasetOfASavedRunIsReadAgainUnlessItHasChanged) {
  const Scratch scratch;
  const std::vector<float> wave = noisyWave(100'000);
  const std::string path =
      scratch.write("wave", {reinterpret_cast<const char*>(wave.data()), wave.size() * 4});
  Dataset saved = loadDataset(path, {.opening = {false, "float32"}});
  saved.copy.reset();
  const DatasetPtr without = std::make_shared<const Dataset>(saved);
  EXPECT_NEAR(BitInformation(*withBytesAgain(without), 0, 200'000).keptMantissaBits(), 11, 1);
  scratch.write("wave", noise(400'000));
  EXPECT_EQ(withBytesAgain(without), without);
}
