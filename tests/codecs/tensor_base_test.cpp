#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/checkpoints.h"
#include "tests/support/fields.h"
#include "tests/support/tensor_streams.h"

using namespace packscope::test;
using testing::HasSubstr;

namespace {

constexpr auto brain = PACKSCOPE_TENSOR_BFLOAT16;

packscope_tensor_options optionsOf(uint32_t type, uint32_t level = 1) {
  packscope_tensor_options options{};
  options.level = level;
  options.type = type;
  return options;
}

std::string against(std::string_view base, std::string_view input, const packscope_tensor_options& options) {
  const size_t room = packscope_tensor_bound(input.size());
  return fenced(room, [&](char* output, size_t* written) {
    return packscope_tensor_compress_against(tensorContext(), &options, base.data(), input.data(),
                                             input.size(), output, room, written);
  });
}

std::string restored(std::string_view base, std::string_view stream, std::optional<size_t> capacity = {}) {
  const size_t room = capacity.value_or(base.size());
  return fenced(room, [&](char* output, size_t* written) {
    return packscope_tensor_decompress_against(tensorContext(), base.data(), base.size(), stream.data(),
                                               stream.size(), output, room, written);
  });
}

double ratioAgainst(const std::string& base, const std::string& input, uint32_t type) {
  const std::string stream = against(base, input, optionsOf(type));
  EXPECT_TRUE(restored(base, stream) == input);
  return static_cast<double>(input.size()) / static_cast<double>(stream.size());
}

}  // namespace

TEST(TensorBase, MovedWeightsTakeLittleWithOrWithoutTheirType) {
  for (const auto& [type, step, least] : {std::tuple{brain, 1.5e-5, 12.0},
                                          {brain, 1e-3, 2.4},
                                          {PACKSCOPE_TENSOR_FLOAT16, 1.5e-5, 4.7},
                                          {PACKSCOPE_TENSOR_FLOAT32, 1.5e-5, 1.9},
                                          {PACKSCOPE_TENSOR_FLOAT64, 1.5e-5, 1.25},
                                          {PACKSCOPE_TENSOR_INT8, 1.5e-5, 50}}) {
    const std::string base = weights(type, 400'000), input = weights(type, 400'000, step);
    EXPECT_GT(ratioAgainst(base, input, type), least) << type;
    EXPECT_GT(ratioAgainst("head" + base, "HEAD" + input, PACKSCOPE_TENSOR_BYTES), least * 0.95) << type;
  }
  const std::string base = "a" + weights(brain, 400'000), input = "b" + weights(brain, 400'000, 1.5e-5);
  EXPECT_GT(ratioAgainst(base, input, PACKSCOPE_TENSOR_BYTES), 11.5);
}

TEST(TensorBase, BitsAndStretchesThatDidNotChangeCostNextToNothing) {
  const auto widened = [](const std::string& halves) {
    std::string floats;
    for (size_t i = 0; i < halves.size(); i += 2) floats += std::string(2, 0) + halves.substr(i, 2);
    return floats;
  };
  const std::string base = weights(brain, 400'000), input = weights(brain, 400'000, 1.5e-5);
  EXPECT_GT(ratioAgainst(widened(base), widened(input), PACKSCOPE_TENSOR_FLOAT32), 23);
  EXPECT_LT(against(base, base, optionsOf(brain)).size(), 20);
  EXPECT_GT(ratioAgainst(base, std::string(base).replace(300'000, 8000, input, 300'000, 8000), brain), 400);
}

TEST(TensorBase, IsNeverWorseThanWithout) {
  std::vector<Field> inputs = generatedFields(20);
  for (const Tensor& one : generatedTensors(1200 * 1024))
    inputs.push_back({one.name, PACKSCOPE_TENSOR_BYTES, {}, one.bytes});
  inputs.push_back({"repeats", brain, {}, ""});
  for (int i = 0; i < 40; ++i) inputs.back().bytes += weights(brain, 15'000);
  std::mt19937 random(1);
  for (const Field& one : inputs) {
    std::string near = one.bytes;
    for (size_t i = 0; i < near.size(); i += 4) near[i] = static_cast<char>(near[i] ^ random() % 16);
    for (const std::string& base : {near, std::string(near.rbegin(), near.rend())}) {
      for (const uint32_t level : {1, 2}) {
        packscope_tensor_options options = one.options();
        options.level = level;
        const std::string stream = against(base, one.bytes, options);
        EXPECT_LE(stream.size(), compress(one.bytes, options).size()) << one.name << " at level " << level;
        EXPECT_TRUE(restored(base, stream) == one.bytes) << one.name;
      }
    }
  }
}

TEST(TensorBase, OnlyAStreamThatGainedNeedsItsBaseAndRefusesAnother) {
  const std::string base = weights(brain, 50'000), input = weights(brain, 50'000, 1e-4);
  const std::string stream = against(base, input, optionsOf(brain));
  EXPECT_TRUE(packscope_tensor_needs_base(stream.data(), stream.size()));
  EXPECT_THAT(decompress(stream, input.size()), HasSubstr("needs the base"));
  EXPECT_THAT(restored(std::string(base).replace(777, 2, "no"), stream), HasSubstr("another base"));
  EXPECT_THAT(restored(base + "longer", stream), HasSubstr("another base"));
  EXPECT_THAT(restored(input, stream, 0), HasSubstr("another base"));
  EXPECT_THAT(restored(base, stream, 0), HasSubstr("too small"));

  const std::string alone = against(weights(brain, 50'000, 0, 2), input, optionsOf(brain));
  EXPECT_FALSE(packscope_tensor_needs_base(alone.data(), alone.size()));
  EXPECT_TRUE(alone == compress(input, optionsOf(brain)));

  packscope_tensor_options lossy = optionsOf(brain, 2);
  lossy.error_bound = 1;
  EXPECT_THAT(against(base, input, lossy), HasSubstr("does not have"));
}

TEST(TensorBase, EveryInstructionSetWritesAndReadsTheSame) {
  for (const auto type : {brain, PACKSCOPE_TENSOR_FLOAT16, PACKSCOPE_TENSOR_FLOAT32, PACKSCOPE_TENSOR_FLOAT64,
                          PACKSCOPE_TENSOR_INT8}) {
    const std::string base = weights(type, 150'001), input = weights(type, 150'001, 1e-4);
    const std::string stream = against(base, input, optionsOf(type));
    onEveryInstructionSet([&] {
      EXPECT_TRUE(against(base, input, optionsOf(type)) == stream) << type;
      EXPECT_TRUE(restored(base, stream) == input) << type;
    });
  }
}

RC_GTEST_PROP(TensorBase, AnyBytesComeBackAsAnyTypeAndDamageStaysInBounds, (uint32_t seed)) {
  static const std::vector<Tensor> tensors = generatedTensors(700'000);
  std::mt19937 random(seed);
  const std::string& whole = tensors[random() % tensors.size()].bytes;
  const std::string base = whole.substr(random() % 9, whole.size() >> random() % 20);
  std::string input = base;
  const size_t gap = 1 + (random() % 100'000 >> random() % 18), bits = random();
  for (size_t i = random() % gap; i < input.size(); i += gap)
    input[i] = static_cast<char>(input[i] ^ (random() & bits));
  packscope_tensor_options options = optionsOf(random() % 13, 1 + random() % 2);
  options.checksum = random() % 2;
  std::string stream = against(base, input, options);
  RC_ASSERT(restored(base, stream) == input);

  stream[random() % std::min<size_t>(stream.size(), 60)] ^= static_cast<char>(1 << random() % 8);
  const std::string damaged = restored(base, stream);
  RC_ASSERT(damaged.size() <= std::max<size_t>(input.size(), 100));
}
