// Needs: PACKAGE libcharls-dev CONDA charls HEADER charls/charls.h LINK charls
#include <charls/charls.h>

#include "codecs/support/image_view.h"

namespace {

// CharLS does not interleave two channels.
constexpr ImageModel model{.layouts = ImageModel::grey | ImageModel::rgb | ImageModel::rgba,
                           .takes16Bits = true};

struct JpegLs : ImageCoder<model> {
  using ImageCoder::ImageCoder;

  static size_t compress(const Block& block) {
    const Image image = inputImage(block);
    charls::jpegls_encoder encoder;
    encoder
        .frame_info({image.width, image.height, static_cast<int32_t>(image.sampleBits()),
                     static_cast<int32_t>(image.channels)})
        .interleave_mode(image.channels > 1 ? charls::interleave_mode::line : charls::interleave_mode::none)
        .destination(block.output, block.output_capacity);
    return encoder.encode(block.input, block.input_size);
  }
  static size_t decompress(const Block& block) {
    charls::jpegls_decoder decoder;
    decoder.source(block.input, block.input_size).read_header();
    decoder.decode(block.output, block.output_capacity);
    return decoder.destination_size();
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<JpegLs>>({
      .library = "CharLS",
      .version = charls_get_version_string(),
      .summary = "JPEG-LS, channels interleaved by line; by default 8-bit grey, 512 wide; remainder stored",
      .family = family::image,
      .marker = 39,
      .roughSpeed = {30},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
  });
}
