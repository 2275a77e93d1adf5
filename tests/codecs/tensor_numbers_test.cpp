#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cfenv>
#include <map>

#include "codecs/tensor/numbers/clusters.h"
#include "core/base/hash.h"
#include "tests/support/fields.h"
#include "tests/support/fixtures.h"
#include "tests/support/tensor_streams.h"

using namespace packscope::test;
namespace tensor = packscope::tensor;

namespace {

const std::vector<Field>& fields() {
  static const std::vector<Field> all = generatedFields();
  return all;
}

const Field& field(std::string_view name) { return *std::ranges::find(fields(), name, &Field::name); }

bool isFloat(const Field& one) { return one.type >= PACKSCOPE_TENSOR_FLOAT16; }

std::string compressField(const Field& one, double bound = 0) {
  return compress(one.bytes, one.options(bound));
}

bool comesBackWithin(const Field& one, double bound) {
  const std::string restored = decompress(compressField(one, bound), one.bytes.size());
  return bound > 0 && isFloat(one) ? one.isWithin(bound, restored) : restored == one.bytes;
}

double ratioOf(const Field& one, double bound = 0) {
  return static_cast<double>(one.bytes.size()) / static_cast<double>(compressField(one, bound).size());
}

}  // namespace

TEST(TensorNumbers, EachKindOfArrayIsModelled) {
  const std::map<std::string, double> leastRatios{
      {"temperature", 5.6},     {"wave", 2.9},        {"decimals", 11},      {"squared counts", 5.5},
      {"packed by level", 6.4}, {"sea with NaN", 10}, {"sea with fill", 21}, {"half", 2.9},
      {"brain", 4.1},           {"camera", 2.8},      {"scan", 5.6},         {"times", 9.5},
      {"points", 5.6}};
  for (const Field& one : fields()) {
    EXPECT_GT(ratioOf(one), leastRatios.at(one.name)) << one.name;
    EXPECT_TRUE(comesBackWithin(one, 0)) << one.name;
  }
}

TEST(TensorNumbers, NothingComesOutLargerThanAtLevelOne) {
  std::vector<Tensor> inputs = generatedTensors(1200 * 1024);
  inputs.push_back({"prose", prose(600'000)});
  inputs.push_back({"a field again and again", ""});
  for (int i = 0; i < 8; ++i) inputs.back().bytes += field("wave").bytes;
  for (const Tensor& one : inputs) {
    const size_t plain = compress(one.bytes).size();
    for (const uint32_t type : {PACKSCOPE_TENSOR_BYTES, PACKSCOPE_TENSOR_INT16, PACKSCOPE_TENSOR_FLOAT32,
                                PACKSCOPE_TENSOR_FLOAT64}) {
      packscope_tensor_options options{};
      options.level = 2;
      options.type = type;
      const std::string stream = compress(one.bytes, options);
      EXPECT_LE(stream.size(), plain + plain / 200 + 1) << one.name << " as " << type;
      EXPECT_TRUE(decompress(stream, one.bytes.size()) == one.bytes) << one.name << " as " << type;
    }
  }
}

TEST(TensorNumbers, ABoundIsKeptAndPays) {
  for (const Field& one : fields()) {
    for (const double bound : {1e-320, 1e-9, 1e-5, 0.003, 0.25, 1e3, 1e308}) {
      EXPECT_TRUE(comesBackWithin(one, bound)) << one.name << " within " << bound;
      EXPECT_GT(ratioOf(one, bound), ratioOf(one) * 0.85) << one.name << " within " << bound;
    }
  }
  EXPECT_GT(ratioOf(field("temperature"), 0.1), 95);
  EXPECT_GT(ratioOf(field("sea with NaN"), 0.1), 50);
  EXPECT_GT(ratioOf(field("sea with fill"), 0.1), 100);
}

TEST(TensorNumbers, NoValueTurnsIntoTheFillValue) {
  for (const float fill : {0.0f, -0.0f, 1.0f}) {
    Field one = field("sea with NaN");
    one.fill = arrayOf(4, [&](size_t) { return fill; });
    for (const size_t i : {5, 7000, 7001}) one.bytes.replace(4 * i, 4, one.fill);
    EXPECT_TRUE(comesBackWithin(one, 0.5)) << fill;
  }
}

RC_GTEST_PROP(TensorNumbers, AnyPieceComesBackUnderAnyDescription, (uint32_t seed)) {
  std::mt19937 random(seed);
  Field one = fields()[random() % fields().size()];
  one.bytes = one.bytes.substr(random() % 4 ? 0 : random() % 999, one.bytes.size() >> random() % 12);
  if (random() % 4 == 0) one.type = packscope_tensor_type(random() % 13);
  if (random() % 4 == 0) one.dimensions = {random() % 9, random() % 40, random() % 40};
  if (random() % 8 == 0) one.dimensions = {UINT64_MAX, UINT64_MAX};
  one.fill = isFloat(one) && random() % 2 ? one.bytes.substr(0, one.width()) : "";
  // Outliers, infinities and NaNs of several kinds, which a sample misses.
  for (size_t left = random() % 20; left > 0; --left)
    one.bytes[random() % one.bytes.size()] = random() % 2 ? 0x7F : random();
  RC_ASSERT(comesBackWithin(one, random() % 2 ? 0 : std::ldexp(1.1, 4 - static_cast<int>(random() % 30))));
}

TEST(TensorNumbers, AnArrayOfManyBlocksComesBack) {
  for (const Field& one : generatedFields(9, 300, 301)) {
    if (one.name != "sea with NaN" && one.name != "decimals") continue;
    // What is copied must not be what came back changed.
    Field repeated = one;
    repeated.bytes += one.bytes + noise(3) + one.bytes;
    for (const double bound : {0.0, 0.02}) EXPECT_TRUE(comesBackWithin(repeated, bound)) << one.name << bound;
  }
}

TEST(TensorNumbers, ASmoothVolumeOfLargePlanesGoesInTiles) {
  for (const Field& one : generatedFields(41, 260, 250)) {
    if (one.name != "wave" && one.name != "sea with NaN") continue;
    const double bound = one.name == "wave" ? 0.03 : 0.3;
    const std::string stream = compressField(one, bound);
    EXPECT_EQ(stream[6], tensor::tilesTag) << one.name;
    EXPECT_LT(stream.size() * 8, one.bytes.size() / one.width() / 6) << one.name;
    EXPECT_TRUE(one.isWithin(bound, decompress(stream, one.bytes.size()))) << one.name;
    // A part of the array may end anywhere.
    Field cut = one;
    cut.bytes.resize(one.bytes.size() - 1001);
    EXPECT_TRUE(comesBackWithin(cut, bound)) << one.name;
  }
}

TEST(TensorNumbers, ClustersOfAnySizeComeBack) {
  std::mt19937 random(1);
  tensor::ClusterCoder coder;
  tensor::Scratch given, found;
  for (int round = 0; round < 300; ++round) {
    const std::vector<tensor::Band> bands{{1, 2, 3},
                                          {random() % 5000 + 64, random() % 130 + 2, random() % 9000 + 3}};
    const tensor::Integers values = tensor::Integers::in(given, bands[1].count + 1, 4);
    const tensor::Integers restored = tensor::Integers::in(found, values.count, 4);
    for (size_t i = 0; i < values.count; ++i)
      tensor::put(values.bytes + 4 * i,
                  random() % (round + 20) ? 0 : static_cast<int32_t>(random()) >> random() % 32);
    tensor::put(values.bytes + 4 * (random() % values.count), INT32_MIN);
    std::vector<uint8_t> packed(8 * values.count + 1024);
    const uint8_t* const end = coder.encode(values, bands, packed.data());
    ASSERT_TRUE(end);
    tensor::Reader reader(packed.data(), end - packed.data());
    coder.decode(reader, bands, restored);
    ASSERT_EQ(std::memcmp(values.bytes, restored.bytes, 4 * values.count), 0) << round;
  }
}

TEST(TensorNumbers, EveryInstructionSetWritesAndRestoresTheSameBytes) {
  for (const Field& one : fields()) {
    for (const double bound : {0.0, 1e-4, 0.1}) {
      const std::string stream = compressField(one, bound), restored = decompress(stream, one.bytes.size());
      onEveryInstructionSet([&] {
        EXPECT_TRUE(compressField(one, bound) == stream) << one.name << " within " << bound;
        EXPECT_TRUE(decompress(stream, one.bytes.size()) == restored) << one.name << " within " << bound;
      });
    }
  }
}

TEST(TensorNumbers, TheCallersRoundingChangesNothing) {
  const Field& one = field("decimals");
  const std::string stream = compressField(one);
  std::fesetround(FE_UPWARD);
  const std::string again = compressField(one), restored = decompress(stream, one.bytes.size());
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(again == stream && restored == one.bytes);
}

TEST(TensorNumbers, AChecksumCatchesEveryFlippedBit) {
  const Field one = generatedFields(2, 16, 20)[0];
  packscope_tensor_options options = one.options();
  options.checksum = 1;
  const std::string stream = compress(one.bytes, options);
  EXPECT_TRUE(decompress(stream, one.bytes.size()) == one.bytes);
  for (size_t bit = 0; bit < stream.size() * 8; ++bit) {
    std::string damaged = stream;
    damaged[bit / 8] ^= 1 << bit % 8;
    ASSERT_THAT(decompress(damaged, 1 << 14), testing::HasSubstr("tensor stream")) << bit;
  }
}

TEST(TensorNumbers, DamageWithoutAChecksumStaysWithinTheOutput) {
  std::mt19937 random(1);
  for (const Field& one : generatedFields(4, 48, 48)) {
    const std::string stream = compressField(one, random() % 2 * 0.1);
    for (int i = 0; i < 100; ++i) {
      ASSERT_EQ(decompress(stream.substr(0, random() % stream.size()), one.bytes.size()),
                "damaged tensor stream");
      std::string damaged = stream;
      damaged[random() % std::min<size_t>(stream.size(), 64 << i % 10)] ^= 1 << random() % 8;
      decompress(damaged, one.bytes.size());
    }
  }
}

TEST(TensorNumbers, RefusesOptionsThatItDoesNotHave) {
  const auto refusal = testing::HasSubstr("does not have");
  for (const double bound : {-1.0, double(NAN), double(INFINITY)})
    EXPECT_THAT(compressField(fields()[0], bound), refusal);
  for (const uint32_t level : {1, 3}) {
    packscope_tensor_options options = fields()[0].options(0.1);
    options.level = level;
    EXPECT_THAT(compress("1234", options), refusal);
  }
}

// The sample has each small field without a bound, and the floats within 0.001 and 0.1, each after its size.
TEST(TensorNumbers, FormatTwoStillDecodes) {
  const std::string sample = contentOf(sourceFolder() / "tests/samples/tensor-format-2.bin");
  std::string_view rest = sample;
  std::string lossy;
  for (const Field& one : generatedFields(4, 48, 48)) {
    for (const double bound : {0.0, 0.001, 0.1}) {
      if (bound > 0 && !isFloat(one)) continue;
      uint32_t size = 0;
      rest.remove_prefix(rest.copy(reinterpret_cast<char*>(&size), sizeof size));
      const std::string restored = decompress(rest.substr(0, size), one.bytes.size());
      rest.remove_prefix(size);
      EXPECT_TRUE(bound > 0 ? one.isWithin(bound, restored) : restored == one.bytes) << one.name << bound;
      if (bound > 0) lossy += restored;
    }
  }
  EXPECT_EQ(packscope::xxh3({reinterpret_cast<const uint8_t*>(lossy.data()), lossy.size()}),
            0x4694C1C23D0BA106u);
}

// The sample has tiles, clusters, bent edges, confined grids, records with fields of each width and order,
// and changes of each type. Each stream follows its size and the hash of what it holds, and its base is what
// the one before holds.
TEST(TensorNumbers, FormatThreeStillDecodes) {
  const std::string sample = contentOf(sourceFolder() / "tests/samples/tensor-format-3.bin");
  onEveryInstructionSet([&] {
    tensor::Reader rest(reinterpret_cast<const uint8_t*>(sample.data()), sample.size());
    std::vector<uint8_t> base;
    size_t streams = 0;
    for (; rest.left(); ++streams) {
      const size_t size = rest.get<uint32_t>();
      const auto hash = rest.get<uint64_t>();
      const uint8_t* const stream = rest.take(size);
      size_t bytes = 0;
      ASSERT_EQ(packscope_tensor_original_size(stream, size, &bytes), PACKSCOPE_TENSOR_OK);
      std::vector<uint8_t> restored(bytes);
      ASSERT_EQ(packscope_tensor_decompress_against(tensorContext(), base.data(), base.size(), stream, size,
                                                    restored.data(), bytes, &bytes),
                PACKSCOPE_TENSOR_OK)
          << streams;
      EXPECT_EQ(packscope::xxh3(restored), hash) << streams;
      base = std::move(restored);
    }
    EXPECT_EQ(streams, 31);
  });
}
