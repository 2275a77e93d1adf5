// Pictures that an image library returns wrong, without an error, unless it is used with care.
#include "core/worker/coder.h"
#include "tests/support/core_test.h"

namespace {

class ImageTraps : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { skippedWithout(GetParam()); }

  static bool comesBack(const std::string& picture, Shape shape) {
    const CodecInfo& codec = *catalog().require(GetParam());
    Coder coder({codec.module, codec.defaultLevel, specs(codec.name)[0].values}, picture.size());
    std::vector<uint8_t> input(picture.begin(), picture.end());
    input.resize(picture.size() + PACKSCOPE_INPUT_SLACK);
    const std::span original = std::span(input).first(picture.size());
    const size_t bound = coder.bound(picture.size());
    std::vector<uint8_t> packed(bound + PACKSCOPE_INPUT_SLACK);
    const size_t size = coder.compress(original, std::span(packed).first(bound), shape);
    std::vector<uint8_t> restored(picture.size());
    coder.decompress(std::span(packed).first(size), restored, shape);
    return std::ranges::equal(restored, original);
  }
};

// WebP clears them by default.
TEST_P(ImageTraps, InvisiblePixelsKeepTheirColour) {
  std::string picture = noise(32 * 32 * 4);
  for (size_t alpha = 3; alpha < picture.size(); alpha += 4) picture[alpha] = 0;
  EXPECT_TRUE(comesBack(picture, {PACKSCOPE_INT8, 4, 32}));
}

// OpenJPH garbles them with its default number of wavelet levels.
TEST_P(ImageTraps, TinyPicturesComeBack) {
  for (uint32_t height = 1; height <= 3; ++height) {
    for (uint32_t width = 1; width <= 17; ++width)
      EXPECT_TRUE(comesBack(noise(width * height, width), {PACKSCOPE_INT8, 1, width}))
          << width << 'x' << height;
  }
}

// Magenta beside green overflows OpenJPEG's colour differences.
TEST_P(ImageTraps, SaturatedChequersComeBack) {
  for (const auto& [width, height, square] : {std::tuple{6U, 5U, 3U}, {26U, 3U, 2U}, {5U, 34U, 4U}}) {
    std::string picture(width * height * 3, '\0');
    for (size_t i = 0; i < picture.size(); ++i) {
      if ((i / 3 % width / square + i / 3 / width / square + i % 3) % 2) picture[i] = '\xFF';
    }
    EXPECT_TRUE(comesBack(picture, {PACKSCOPE_INT8, 3, width})) << width << 'x' << height;
  }
}

TEST_P(ImageTraps, APictureMayBeTallerThanTheFormatAllows) {
  EXPECT_TRUE(comesBack(prose(4 * 70'001), {PACKSCOPE_INT8, 4, 1}));
}

INSTANTIATE_TEST_SUITE_P(Codecs, ImageTraps,
                         testing::Values("gif", "htj2k", "jbig", "jpeg2000", "jpegls", "jxl", "png", "qoi",
                                         "spng", "tiff", "webp"),
                         [](const auto& info) { return info.param; });

}  // namespace
