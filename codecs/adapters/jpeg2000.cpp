// Needs: PACKAGE libopenjp2-7-dev CONDA openjpeg HEADER openjpeg.h SUBFOLDER openjpeg-2.5 LINK openjp2
#include <openjpeg.h>

#include <cstdlib>

#include "codecs/support/block_file.h"
#include "codecs/support/image_view.h"
#include "codecs/support/with_sign.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::anyLayout, .takes16Bits = true};

class Jpeg2000 : public ImageCoder<model> {
 public:
  explicit Jpeg2000(const Settings& settings) : threads_(static_cast<int>(settings.values[0])) {}

  size_t compress(const Block& block) const {
    const Image image = inputImage(block);
    const Planes planes = planesOf(image, block.input);
    opj_cparameters_t parameters;
    opj_set_default_encoder_parameters(&parameters);
    parameters.numresolution = static_cast<int>(image.waveletLevels()) + 1;
    parameters.tcp_mct = image.channels >= 3;
    parameters.tcp_numlayers = 1;  // Its rate stays 0, which means lossless.
    parameters.cp_disto_alloc = 1;
    char comment[] = " ";  // There has to be one, and the library's own takes 33 bytes of every message.
    parameters.cp_comment = comment;

    BlockFile file = BlockFile::writing(block);
    const Stream stream(opj_stream_create(streamBufferBytes, OPJ_FALSE));
    opj_stream_set_user_data(stream, &file, nullptr);
    opj_stream_set_write_function(
        stream, [](void* data, size_t size, void* to) { return orEnd(BlockFile::at(to).write(data, size)); });
    const Codec codec(opj_create_compress(OPJ_CODEC_J2K));
    require(opj_setup_encoder(codec, &parameters, planes) && startThreads(codec) &&
                opj_start_compress(codec, planes, stream) && opj_encode(codec, stream) &&
                opj_end_compress(codec, stream),
            "OpenJPEG could not compress the block");
    return file.written();
  }

  size_t decompress(const Block& block) const {
    const Image image = outputImage(block);
    BlockFile file = BlockFile::reading(block);
    const Stream stream(opj_stream_create(streamBufferBytes, OPJ_TRUE));
    opj_stream_set_user_data(stream, &file, nullptr);
    opj_stream_set_user_data_length(stream, file.size());
    opj_stream_set_read_function(stream, [](void* data, size_t size, void* from) {
      return orEnd(BlockFile::at(from).read(data, size));
    });
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    const Codec codec(opj_create_decompress(OPJ_CODEC_J2K));
    opj_image_t* header = nullptr;
    require(opj_setup_decoder(codec, &parameters) && startThreads(codec) &&
                opj_read_header(stream, codec, &header),
            damaged);
    const Planes planes(header);
    require(planes->numcomps == image.channels && opj_decode(codec, stream, planes), damaged);

    for (uint32_t channel = 0; channel < image.channels; ++channel) {
      const opj_image_comp_t& plane = planes->comps[channel];
      require(plane.data && plane.w == image.width && plane.h == image.height, damaged);
      for (uint32_t y = 0; y < image.height; ++y)
        image.mergeRow(block.output, y, channel, plane.data + size_t{y} * image.width);
    }
    return image.bytes();
  }

 private:
  using Codec = Handle<opj_codec_t, opj_destroy_codec>;
  using Planes = Handle<opj_image_t, opj_image_destroy>;
  using Stream = Handle<opj_stream_t, opj_stream_destroy>;

  static constexpr size_t streamBufferBytes = 16384;
  static constexpr const char* damaged = "damaged JPEG 2000 codestream";

  static size_t orEnd(size_t moved) { return moved ? moved : SIZE_MAX; }

  // They belong to a codec, which serves one picture, so starting them is timed.
  bool startThreads(opj_codec_t* codec) const {
    return threads_ == 1 || opj_codec_set_threads(codec, threads_);
  }

  static Planes planesOf(const Image& image, const uint8_t* data) {
    opj_image_cmptparm_t layout{};
    layout.dx = layout.dy = 1;
    layout.w = image.width;
    layout.h = image.height;
    // Colour differences need a bit more. Without it, saturated patterns come back wrong.
    layout.prec = image.sampleBits() + (image.channels >= 3);
    opj_image_cmptparm_t layouts[] = {layout, layout, layout, layout};
    Planes planes(opj_image_create(image.channels, layouts, OPJ_CLRSPC_UNSPECIFIED));
    planes->x1 = image.width;
    planes->y1 = image.height;
    for (uint32_t channel = 0; channel < image.channels; ++channel) {
      for (uint32_t y = 0; y < image.height; ++y)
        image.splitRow(data, y, channel, planes->comps[channel].data + size_t{y} * image.width);
    }
    return planes;
  }

  int threads_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  unsetenv("OPJ_NUM_THREADS");  // Every coder would start that many threads as it is created.
  return describe<WithRemainder<WithSign<Jpeg2000>>>({
      .library = "OpenJPEG",
      .version = opj_version(),
      .summary = "A reversible JPEG 2000 codestream; by default 8-bit grey, 512 wide; remainder stored",
      .family = family::image,
      .marker = 45,
      .roughSpeed = {4},
      .parameters = {{"threads", "Threads that compress and decompress", 1, 256, 1, nullptr}},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
  });
}
