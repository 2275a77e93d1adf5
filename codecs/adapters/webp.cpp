// Needs: PACKAGE libwebp-dev CONDA libwebp-base HEADER webp/encode.h LINK webp
#include <webp/decode.h>
#include <webp/encode.h>

#include "codecs/support/block_file.h"
#include "codecs/support/image_view.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::rgb | ImageModel::rgba, .maxSide = WEBP_MAX_DIMENSION};

class Webp : public ImageCoder<model> {
 public:
  explicit Webp(const Settings& settings) {
    require(WebPConfigInit(&config_) && WebPConfigLosslessPreset(&config_, settings.level),
            "libwebp could not start");
    config_.exact = 1;  // Otherwise it changes the colour of invisible pixels.
  }

  size_t compress(const Block& block) const {
    const Image image = inputImage(block);
    BlockFile file = BlockFile::writing(block);
    WebPPicture picture;
    require(WebPPictureInit(&picture), "libwebp could not start");
    picture.use_argb = 1;  // The conversion to YUV would round.
    picture.width = static_cast<int>(image.width);
    picture.height = static_cast<int>(image.height);
    picture.custom_ptr = &file;
    picture.writer = [](const uint8_t* data, size_t size, const WebPPicture* from) -> int {
      return BlockFile::at(from->custom_ptr).write(data, size) == size;
    };
    const auto load = image.channels == 3 ? WebPPictureImportRGB : WebPPictureImportRGBA;
    const bool encoded =
        load(&picture, block.input, static_cast<int>(image.rowBytes())) && WebPEncode(&config_, &picture);
    WebPPictureFree(&picture);
    require(encoded, "libwebp could not compress the block");
    return file.written();
  }

  static size_t decompress(const Block& block) {
    const Image image = outputImage(block);
    const auto decode = image.channels == 3 ? WebPDecodeRGBInto : WebPDecodeRGBAInto;
    int width = 0;
    int height = 0;
    require(WebPGetInfo(block.input, block.input_size, &width, &height) &&
                decode(block.input, block.input_size, block.output, block.output_capacity,
                       static_cast<int>(image.rowBytes())),
            "damaged WebP file");
    return size_t{image.channels} * width * height;
  }

 private:
  WebPConfig config_;
};

std::string version() {
  const int number = WebPGetEncoderVersion();
  return dotted(number >> 16, number >> 8 & 0xFF, number & 0xFF);
}

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Webp>>({
      .library = "libwebp",
      .version = version(),
      .summary = "A lossless WebP file that keeps invisible pixels; by default 8-bit RGBA, 512 wide; "
                 "remainder stored",
      .family = family::image,
      .marker = 44,
      .roughSpeed = {30, 0.1},
      .levels = {0, 9, 6},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
  });
}
