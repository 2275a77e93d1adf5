// Needs: PACKAGE libcharls-dev CONDA charls HEADER charls/charls.h LINK charls
#include <charls/charls.h>

#include "codecs/support/image_view.h"
#include "codecs/support/with_sign.h"

namespace {

// CharLS does not interleave two channels.
constexpr ImageModel model{.layouts = ImageModel::grey | ImageModel::rgb | ImageModel::rgba,
                           .takes16Bits = true};

class JpegLs : public ImageCoder<model> {
 public:
  explicit JpegLs(const Settings& settings)
      : transform_(static_cast<charls::color_transformation>(settings.values[0])) {}

  size_t compress(const Block& block) const {
    const Image image = inputImage(block);
    charls::jpegls_encoder encoder;
    encoder
        .frame_info({image.width, image.height, static_cast<int32_t>(image.sampleBits()),
                     static_cast<int32_t>(image.channels)})
        .interleave_mode(image.channels > 1 ? charls::interleave_mode::line : charls::interleave_mode::none)
        .destination(block.output, block.output_capacity);
    if (image.channels == 3) encoder.color_transformation(transform_);
    return encoder.encode(block.input, block.input_size);
  }
  static size_t decompress(const Block& block) {
    charls::jpegls_decoder decoder;
    decoder.source(block.input, block.input_size).read_header();
    decoder.decode(block.output, block.output_capacity);
    return decoder.destination_size();
  }

 private:
  charls::color_transformation transform_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<WithSign<JpegLs>>>({
      .library = "CharLS",
      .version = charls_get_version_string(),
      .summary = "JPEG-LS, channels interleaved by line; by default 8-bit grey, 512 wide; remainder stored",
      .family = family::image,
      .marker = 39,
      .roughSpeed = {30},
      .parameters = {{"transform", "Colour differences for RGB, which are not in the standard", 0, 3, 0,
                      "none|hp1|hp2|hp3"}},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
  });
}
