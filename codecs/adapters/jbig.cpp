// Needs: PACKAGE libjbig-dev CONDA jbig HEADER jbig.h LINK jbig
extern "C" {
#include <jbig.h>
}

#include "codecs/support/block_file.h"
#include "codecs/support/image_view.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::grey};

class Jbig : public ImageCoder<model> {
 public:
  using ImageCoder::ImageCoder;

  size_t compress(const Block& block) {
    const Image image = inputImage(block);
    const size_t planeBytes = size_t{(image.width + 7) / 8} * image.height;
    bits_.resize(planeCount * planeBytes);
    unsigned char* planes[planeCount];
    for (int i = 0; i < planeCount; ++i) planes[i] = bits_.data() + i * planeBytes;
    jbg_split_planes(image.width, image.height, planeCount, planeCount, block.input, planes, grayCode);

    BlockFile file = BlockFile::writing(block);
    jbg_enc_state encoder;
    jbg_enc_init(&encoder, image.width, image.height, planeCount, planes, writeBytes, &file);
    // By default even a small picture has about 35 stripes, and each ends every plane with a marker.
    jbg_enc_options(&encoder, unchanged, unchanged, stripeRows, unchanged, unchanged);
    jbg_enc_out(&encoder);
    jbg_enc_free(&encoder);
    return file.written();
  }

  static size_t decompress(const Block& block) {
    jbg_dec_state state;
    jbg_dec_init(&state);
    const Handle<jbg_dec_state, jbg_dec_free> decoder(&state);
    const int result = jbg_dec_in(decoder, inputAs<unsigned char>(block), block.input_size, nullptr);
    require(result == JBG_EOK, jbg_strerror(result));
    BlockFile file = BlockFile::writing(block);
    jbg_dec_merge_planes(decoder, grayCode, writeBytes, &file);
    return file.written();
  }

 private:
  static constexpr int planeCount = 8;
  static constexpr int grayCode = 1;      // Neighbouring values then differ in one plane.
  static constexpr int stripeRows = 128;  // The most that the standard asks a decoder to take.
  static constexpr int unchanged = -1;

  static void writeBytes(unsigned char* data, size_t size, void* file) {
    BlockFile::at(file).write(data, size);
  }

  std::vector<unsigned char> bits_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Jbig>>({
      .library = "JBIG-KIT",
      .version = JBG_VERSION,
      .summary = "JBIG on eight Gray-coded bit planes; 8-bit grey, by default 512 wide; remainder stored",
      .family = family::image,
      .marker = 47,
      .roughSpeed = {4},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}
