#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "codecs/tensor/huffman.h"
#include "tests/support/fixtures.h"
#include "tests/support/tensor_streams.h"
#include "tests/support/tensors.h"

using namespace packscope::test;
using packscope::tensor::blockBytes;
using packscope::tensor::Reader;
using packscope::tensor::Tag;
using packscope::tensor::Treatment;

namespace {

bool comesBack(std::string_view input) { return decompress(compress(input), input.size()) == input; }

Treatment firstTreatment(std::string_view stream) {
  Reader reader(reinterpret_cast<const uint8_t*>(stream.data()) + 1, stream.size() - 1);
  reader.varint(SIZE_MAX);
  return Tag::of(reader.get<uint8_t>()).treatment;
}

const std::vector<Tensor>& tensors() {
  static const std::vector<Tensor> all = [] {
    std::vector<Tensor> generated = generatedTensors(2 * blockBytes + 5000);
    generated.push_back({"prose", prose(blockBytes + 5000)});
    std::string records;
    for (int i = 0; i < 4000; ++i)
      records += R"({"layer": "attention", "step": )" + std::to_string(i * 7) + "}\n";
    generated.push_back({"records", records});
    generated.push_back({"zeros", std::string(blockBytes + 5000, '\0')});
    return generated;
  }();
  return all;
}

const std::string& tensor(std::string_view name) {
  return std::find_if(tensors().begin(), tensors().end(), [&](auto& one) { return one.name == name; })->bytes;
}

// Its stream is made of integers alone, and has every treatment and every coding of a plane.
std::string sampleOriginal() {
  std::mt19937 random(1);
  const auto skewed = [&] {
    return static_cast<uint32_t>(std::countr_zero(static_cast<uint32_t>(random()) | 256u));
  };
  const std::string divider = arrayOf(2400, [&](size_t) -> uint32_t { return random(); });
  std::string original = divider;
  const auto add = [&](auto element) { original += arrayOf(4096, element) + divider; };
  add([&](size_t) -> uint32_t { return random(); });
  add([&](size_t) -> uint32_t {
    const uint32_t low = random() & 255;
    return low | skewed() << 24;
  });
  add([&](size_t i) -> uint8_t { return i * (1 + i % 3) / 3 + skewed(); });
  add([&](size_t) -> uint32_t { return random() % 2 ? 0 : random(); });
  add([&](size_t) -> uint32_t { return (1 + random() % 16) * 0x9E3779B1; });
  add([&](size_t) -> uint8_t { return random() % 10 != 0; });
  add([&](size_t i) { return "a phrase that comes again; "[i % 27]; });
  return original;
}

}  // namespace

TEST(Tensor, EachKindOfDataGetsItsTreatment) {
  const std::tuple<const char*, Treatment, double> cases[] = {
      {"noise", Treatment::Stored, 0.999},
      {"bf16 weights", Treatment::Planes, 1.48},
      {"fp64 values", Treatment::Planes, 1.13},
      {"dropout mask", Treatment::Planes, 15},
      {"RGB pixels", Treatment::Differences, 2},
      {"fp32 ReLU", Treatment::Sparse, 2.25},
      {"fp16 ReLU", Treatment::Sparse, 3.2},
      {"dequantised fp32", Treatment::Dictionary, 4.5},
      {"records", Treatment::Lz, 4},
      {"zeros", Treatment::Sparse, 1000}};
  for (const auto& [name, treatment, leastRatio] : cases) {
    // A piece of a message may start inside an element.
    for (const size_t offset : {0, 1, 2, 3}) {
      const std::string input = tensor(name).substr(offset), stream = compress(input);
      EXPECT_EQ(firstTreatment(stream), treatment) << name << " from " << offset;
      EXPECT_GT(input.size(), stream.size() * leastRatio) << name << " from " << offset;
      EXPECT_TRUE(decompress(stream, input.size()) == input) << name << " from " << offset;
    }
  }
}

TEST(Tensor, ARepeatedTensorIsSentOnce) {
  for (const char* name : {"fp32 weights", "noise"}) {
    const std::string once = tensor(name), thrice = once + once + once;
    EXPECT_LT(compress(thrice).size(), compress(once).size() * 1.05) << name;
    EXPECT_TRUE(comesBack(thrice)) << name;
  }
}

TEST(Tensor, ValuesThatTheSampleMissedComeBack) {
  for (const Tensor& one : tensors()) {
    std::string input = one.bytes;
    input.replace(70'000, 1500, noise(1500));
    EXPECT_TRUE(comesBack(input)) << one.name;
  }
}

TEST(Tensor, EveryShortLengthComesBack) {
  for (const Tensor& one : tensors()) {
    for (size_t size = 0; size < 300; ++size)
      ASSERT_TRUE(comesBack(one.bytes.substr(0, size))) << one.name << size;
  }
}

RC_GTEST_PROP(Tensor, SplicesComeBackAndHardlyGrow, (uint32_t seed)) {
  std::mt19937 random(seed);
  std::string input;
  for (size_t pieces = 1 + random() % 6; pieces > 0; --pieces) {
    const std::string& source = tensors()[random() % tensors().size()].bytes;
    const size_t start = random() % 5000;
    input += source.substr(start, source.size() >> random() % 10);
  }
  RC_ASSERT(comesBack(input));
  RC_ASSERT(compress(input).size() <= input.size() + input.size() / 1000 + 8);
}

RC_GTEST_PROP(Tensor, CodesAreCompleteAndWithinTheirLimit, (uint32_t seed)) {
  std::mt19937 random(seed);
  packscope::tensor::Histogram counts{1, 1};
  for (size_t symbols = random() % 1000; symbols > 0; --symbols) counts[random() % 256] = 1u << random() % 15;
  for (const unsigned limit : {9, 11}) {
    const auto code = packscope::tensor::HuffmanCode::fit(counts, limit);
    unsigned space = 0;
    for (size_t symbol = 0; symbol < 256; ++symbol) {
      RC_ASSERT(code.lengths[symbol] <= limit && !code.lengths[symbol] == !counts[symbol]);
      if (counts[symbol]) space += 1u << (limit - code.lengths[symbol]);
    }
    RC_ASSERT(space == 1u << limit);
  }
}

TEST(Tensor, EveryInstructionSetGivesTheSameBytes) {
  std::vector<Tensor> inputs = tensors();
  inputs.push_back({"sample", sampleOriginal()});
  for (const Tensor& one : inputs) {
    const std::string expected = compress(one.bytes);
    onEveryInstructionSet([&] {
      EXPECT_TRUE(compress(one.bytes) == expected) << one.name;
      EXPECT_TRUE(decompress(expected, one.bytes.size()) == one.bytes) << one.name;
    });
  }
}

TEST(Tensor, RefusesSmallBuffersAndOtherFormats) {
  const std::string input = prose(1000);
  std::string stream = compress(input);
  size_t size = 0;
  EXPECT_EQ(packscope_tensor_original_size(stream.data(), stream.size(), &size), PACKSCOPE_TENSOR_OK);
  EXPECT_EQ(size, input.size());
  EXPECT_EQ(
      packscope_tensor_compress(tensorContext(), input.data(), size, stream.data(), stream.size(), &size),
      PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL);
  EXPECT_EQ(decompress(stream, 999), "the output buffer is too small");
  EXPECT_EQ(decompress(stream + "x", 1000), "damaged tensor stream");
  stream[0] = 4;
  EXPECT_THAT(decompress(stream, 1000), testing::HasSubstr("newer format"));
}

TEST(Tensor, DamageStaysWithinTheOutput) {
  const std::string original = sampleOriginal(), stream = compress(original);
  std::mt19937 random(1);
  int refused = 0;
  for (int i = 0; i < 1000; ++i) {
    ASSERT_EQ(decompress(stream.substr(0, random() % stream.size()), original.size()),
              "damaged tensor stream");
    std::string damaged = stream;
    damaged[random() % stream.size()] ^= 1 << random() % 8;
    refused += decompress(damaged, original.size()) == "damaged tensor stream";
  }
  EXPECT_GT(refused, 0);
  EXPECT_TRUE(decompress(stream, original.size()) == original);
}

TEST(Tensor, FormatOneStillDecodes) {
  const std::string original = sampleOriginal();
  EXPECT_TRUE(decompress(contentOf(sourceFolder() / "tests/samples/tensor-format-1.bin"), original.size()) ==
              original);
}
