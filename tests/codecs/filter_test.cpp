// Each filter against a plain reference, on every instruction set of this CPU. SPDX-License-Identifier: MIT
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>

#include "codecs/filters/filters.h"
#include "codecs/filters/targets.h"

// After our choice of targets.
#include <hwy/targets.h>

namespace {

namespace filters = packscope::filters;
using Buffer = std::vector<uint8_t>;
using Filter = std::function<void(const uint8_t*, size_t, uint8_t*)>;

Buffer plainShuffle(size_t width, const Buffer& input) {
  Buffer output = input;
  const size_t count = input.size() / width;
  for (size_t i = 0; i < count * width; ++i) output[i % width * count + i / width] = input[i];
  return output;
}

Buffer plainBitshuffle(size_t width, const Buffer& input) {
  const size_t bits = 8 * width;
  Buffer output = input;
  const size_t count = input.size() / bits * 8;
  std::fill_n(output.begin(), count * width, 0);
  for (size_t from = 0; from < count * bits; ++from) {
    const size_t to = from % bits * count + from / bits;
    output[to / 8] |= (input[from / 8] >> from % 8 & 1) << to % 8;
  }
  return output;
}

Buffer plainDelta(size_t stride, const Buffer& input) {
  Buffer output = input;
  for (size_t i = stride; i < input.size(); ++i) output[i] -= input[i - stride];
  return output;
}

// The input ends where its allocation does, so that a sanitizer sees a read past it.
bool gives(const Filter& filter, const Buffer& input, const Buffer& expected, size_t offset) {
  constexpr size_t guardBytes = 64;
  constexpr uint8_t guard = 0xA5;
  Buffer source(offset + input.size(), guard);
  std::copy(input.begin(), input.end(), source.data() + offset);
  const size_t start = guardBytes + 3 * offset;
  Buffer output(start + input.size() + guardBytes, guard);
  Buffer guarded = output;
  std::copy(expected.begin(), expected.end(), guarded.data() + start);
  filter(source.data() + offset, input.size(), output.data() + start);
  return output == guarded;
}

class Filters : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static void check(const Filter& forward, const Filter& back,
                    const std::function<Buffer(const Buffer&)>& plain) {
    std::vector<size_t> sizes(600);
    std::iota(sizes.begin(), sizes.end(), 0);
    sizes.insert(sizes.end(), {1023, 1024, 2047, 2048, 2081, 16383, 16384, 16417, 65536, 100003, 300007});
    std::mt19937 random(1);
    for (const size_t size : sizes) {
      Buffer input(size);
      for (uint8_t& byte : input) byte = static_cast<uint8_t>(random());
      const Buffer filtered = plain(input);
      for (const size_t offset : {0, 1, 7, 29}) {
        ASSERT_TRUE(gives(forward, input, filtered, offset)) << size << " bytes at offset " << offset;
        ASSERT_TRUE(gives(back, filtered, input, offset)) << size << " bytes at offset " << offset;
      }
    }
  }
};

TEST_P(Filters, ShuffleMatchesTheReference) {
  for (const size_t width : {1, 2, 4, 8}) {
    SCOPED_TRACE(width);
    check(std::bind_front(filters::shuffle, width), std::bind_front(filters::unshuffle, width),
          std::bind_front(plainShuffle, width));
  }
}

TEST_P(Filters, BitshuffleMatchesTheReference) {
  for (const size_t width : {1, 2, 4, 8}) {
    SCOPED_TRACE(width);
    check(std::bind_front(filters::bitshuffle, width), std::bind_front(filters::unbitshuffle, width),
          std::bind_front(plainBitshuffle, width));
  }
}

TEST_P(Filters, DeltaMatchesTheReference) {
  for (size_t stride = 1; stride <= 8; ++stride) {
    SCOPED_TRACE(stride);
    check(std::bind_front(filters::delta, stride), std::bind_front(filters::undelta, stride),
          std::bind_front(plainDelta, stride));
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, Filters, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return std::string(hwy::TargetName(target.param)); });

TEST(FilterArguments, OtherWidthsAndStridesAreRefused) {
  EXPECT_THROW(filters::shuffle(0, nullptr, 0, nullptr), std::invalid_argument);
  EXPECT_THROW(filters::unshuffle(3, nullptr, 0, nullptr), std::invalid_argument);
  EXPECT_THROW(filters::delta(0, nullptr, 0, nullptr), std::invalid_argument);
  EXPECT_THROW(filters::undelta(9, nullptr, 0, nullptr), std::invalid_argument);
}

}  // namespace
