// Needs: PACKAGE libspng-dev HEADER spng.h LINK spng
#include <spng.h>

#include "codecs/support/block_file.h"
#include "codecs/support/image_view.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::anyLayout, .takes16Bits = true, .maxSide = 1'000'000};
constexpr uint8_t colourTypes[] = {SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                   SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
constexpr int filters[] = {SPNG_FILTER_CHOICE_ALL, SPNG_FILTER_CHOICE_NONE, SPNG_FILTER_CHOICE_SUB,
                           SPNG_FILTER_CHOICE_UP,  SPNG_FILTER_CHOICE_AVG,  SPNG_FILTER_CHOICE_PAETH};

class Spng : public ImageCoder<model> {
 public:
  explicit Spng(const Settings& settings)
      : level_(settings.level), filters_(filters[settings.values[0]]), verifies_(settings.values[1]) {}

  size_t compress(const Block& block) const {
    const Image image = inputImage(block);
    BlockFile file = BlockFile::writing(block);
    const Context context(spng_ctx_new(SPNG_CTX_ENCODER));
    spng_ihdr header{image.width,
                     image.height,
                     static_cast<uint8_t>(image.sampleBits()),
                     colourTypes[image.channels - 1],
                     0,
                     0,
                     0};
    check(spng_set_png_stream(context, writeBytes, &file));
    check(spng_set_ihdr(context, &header));
    check(spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, level_));
    check(spng_set_option(context, SPNG_FILTER_CHOICE, filters_));
    check(spng_encode_image(context, block.input, block.input_size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
    return file.written();
  }

  size_t decompress(const Block& block) const {
    const Context context(spng_ctx_new(verifies_ ? 0 : SPNG_CTX_IGNORE_ADLER32));
    if (!verifies_) check(spng_set_crc_action(context, SPNG_CRC_USE, SPNG_CRC_USE));
    size_t size = 0;
    check(spng_set_png_buffer(context, block.input, block.input_size));
    check(spng_decoded_image_size(context, SPNG_FMT_PNG, &size));
    check(spng_decode_image(context, block.output, block.output_capacity, SPNG_FMT_PNG, 0));
    return size;
  }

 private:
  using Context = Handle<spng_ctx, spng_ctx_free>;  // It serves one file only.

  static void check(int result) { require(result == 0, spng_strerror(result)); }
  static int writeBytes(spng_ctx*, void* file, void* data, size_t size) {
    return BlockFile::at(file).write(data, size) == size ? 0 : SPNG_IO_ERROR;
  }

  int level_;
  int filters_;
  bool verifies_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Spng>>({
      .library = "libspng",
      .version = spng_version_string(),
      .summary = "A PNG file, whose Deflate is zlib's; by default 8-bit grey, 512 wide; remainder stored",
      .family = family::image,
      .marker = 43,
      .roughSpeed = {80, 3},
      .levels = {0, 9, 6},
      .parameters = {{"filter", "How rows are predicted", 0, 5, 0, "adaptive|none|sub|up|average|paeth"},
                     {"verify", "Check the CRCs and the Adler-32 when decompressing", 0, 1, 1, "off|on"}},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
      .window = 32 << 10,
  });
}
