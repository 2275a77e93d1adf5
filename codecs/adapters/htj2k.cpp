// Needs: PACKAGE libopenjph-dev CONDA openjph HEADER openjph/ojph_codestream.h LINK openjph
// The other headers rely on this one without including it.
#include <openjph/ojph_arch.h>

#include <openjph/ojph_codestream.h>
#include <openjph/ojph_file.h>
#include <openjph/ojph_mem.h>
#include <openjph/ojph_params.h>

#include "codecs/support/block_file.h"
#include "codecs/support/image_view.h"
#include "codecs/support/with_sign.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::anyLayout, .takes16Bits = true};

struct Output : ojph::outfile_base {
  explicit Output(const Block& block) : file(BlockFile::writing(block)) {}
  size_t write(const void* data, size_t size) override { return file.write(data, size); }
  ojph::si64 tell() override { return static_cast<ojph::si64>(file.position()); }
  BlockFile file;
};

struct Htj2k : ImageCoder<model> {
  using ImageCoder::ImageCoder;

  static size_t compress(const Block& block) {
    const Image image = inputImage(block);
    Output output(block);
    ojph::codestream stream;
    ojph::param_siz size = stream.access_siz();
    size.set_image_extent(ojph::point(image.width, image.height));
    size.set_num_components(image.channels);
    // With no wavelet, newer versions lose the lowest value. A sign bit that is never set keeps it in range.
    const bool addsSign = image.waveletLevels() == 0;
    for (uint32_t channel = 0; channel < image.channels; ++channel)
      size.set_component(channel, ojph::point(1, 1), image.sampleBits() + addsSign, addsSign);
    ojph::param_cod coding = stream.access_cod();
    coding.set_reversible(true);
    coding.set_color_transform(image.channels >= 3);
    // With more levels than its sides can be halved, a picture comes back wrong.
    coding.set_num_decomposition(image.waveletLevels());
    stream.set_planar(false);
    stream.write_headers(&output);

    uint32_t next = 0;
    ojph::line_buf* line = stream.exchange(nullptr, next);
    for (uint32_t y = 0; y < image.height; ++y) {
      for (uint32_t channel = 0; channel < image.channels; ++channel) {
        image.splitRow(block.input, y, channel, line->i32);
        line = stream.exchange(line, next);
      }
    }
    stream.flush();
    return output.file.written();
  }

  static size_t decompress(const Block& block) {
    const Image image = outputImage(block);
    ojph::mem_infile input;
    input.open(block.input, block.input_size);
    ojph::codestream stream;
    stream.read_headers(&input);
    const ojph::param_siz size = stream.access_siz();
    require(size.get_num_components() == image.channels, damaged);
    for (uint32_t channel = 0; channel < image.channels; ++channel)
      require(size.get_recon_width(channel) == image.width && size.get_recon_height(channel) == image.height,
              damaged);
    stream.set_planar(false);
    stream.create();

    for (uint32_t y = 0; y < image.height; ++y) {
      for (uint32_t channel = 0; channel < image.channels; ++channel) {
        uint32_t pulled = 0;
        image.mergeRow(block.output, y, channel, stream.pull(pulled)->i32);
      }
    }
    return image.bytes();
  }

  static constexpr const char* damaged = "damaged HTJ2K codestream";
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<WithSign<Htj2k>>>({
      .library = "OpenJPH",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary = "Reversible High-Throughput JPEG 2000; by default 8-bit grey, 512 wide; remainder stored",
      .family = family::image,
      .marker = 46,
      .roughSpeed = {30},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}
