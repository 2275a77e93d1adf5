// Needs: PACKAGE libjxl-dev CONDA libjxl HEADER jxl/encode.h LINK jxl jxl_threads
#include <jxl/decode.h>
#include <jxl/encode.h>
#include <jxl/thread_parallel_runner.h>

#include "codecs/support/image_view.h"
#include "codecs/support/with_sign.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::anyLayout, .takes16Bits = true};

class Jxl : public ImageCoder<model> {
 public:
  explicit Jxl(const Settings& settings) : effort_(settings.level) {
    if (settings.values[0] == 1) return;
    threads_.reset(JxlThreadParallelRunnerCreate(nullptr, settings.values[0]));
    require(threads_ != nullptr, "libjxl could not start its threads");
  }

  size_t compress(const Block& block) {
    const Image image = inputImage(block);
    JxlEncoderReset(encoder_);
    if (threads_) check(JxlEncoderSetParallelRunner(encoder_, JxlThreadParallelRunner, threads_.get()));
    const JxlBasicInfo info = infoOf(image);
    check(JxlEncoderSetBasicInfo(encoder_, &info));
    JxlColorEncoding colour;
    JxlColorEncodingSetToSRGB(&colour, info.num_color_channels == 1);
    check(JxlEncoderSetColorEncoding(encoder_, &colour));

    JxlEncoderFrameSettings* frame = JxlEncoderFrameSettingsCreate(encoder_, nullptr);
    check(JxlEncoderSetFrameLossless(frame, JXL_TRUE));
    check(JxlEncoderFrameSettingsSetOption(frame, JXL_ENC_FRAME_SETTING_EFFORT, effort_));
    check(JxlEncoderFrameSettingsSetOption(frame, JXL_ENC_FRAME_SETTING_KEEP_INVISIBLE, 1));
    const JxlPixelFormat format = formatOf(image);
    check(JxlEncoderAddImageFrame(frame, &format, block.input, block.input_size));
    JxlEncoderCloseInput(encoder_);

    uint8_t* next = block.output;
    size_t room = block.output_capacity;
    check(JxlEncoderProcessOutput(encoder_, &next, &room));
    return block.output_capacity - room;
  }

  size_t decompress(const Block& block) {
    const JxlPixelFormat format = formatOf(outputImage(block));
    JxlDecoderReset(decoder_);
    require(!threads_ || JxlDecoderSetParallelRunner(decoder_, JxlThreadParallelRunner, threads_.get()) ==
                             JXL_DEC_SUCCESS,
            "libjxl refused the threads");
    size_t size = 0;
    require(JxlDecoderSubscribeEvents(decoder_, JXL_DEC_FULL_IMAGE) == JXL_DEC_SUCCESS &&
                JxlDecoderSetInput(decoder_, block.input, block.input_size) == JXL_DEC_SUCCESS &&
                JxlDecoderProcessInput(decoder_) == JXL_DEC_NEED_IMAGE_OUT_BUFFER &&
                JxlDecoderImageOutBufferSize(decoder_, &format, &size) == JXL_DEC_SUCCESS &&
                JxlDecoderSetImageOutBuffer(decoder_, &format, block.output, block.output_capacity) ==
                    JXL_DEC_SUCCESS &&
                JxlDecoderProcessInput(decoder_) == JXL_DEC_FULL_IMAGE,
            "damaged JPEG XL stream");
    return size;
  }

 private:
  static void check(JxlEncoderStatus status) {
    require(status == JXL_ENC_SUCCESS, "libjxl could not compress the block");
  }

  static JxlPixelFormat formatOf(const Image& image) {
    return {image.channels, image.sampleBytes == 2 ? JXL_TYPE_UINT16 : JXL_TYPE_UINT8, JXL_LITTLE_ENDIAN, 0};
  }

  static JxlBasicInfo infoOf(const Image& image) {
    JxlBasicInfo info;
    JxlEncoderInitBasicInfo(&info);
    info.xsize = image.width;
    info.ysize = image.height;
    info.bits_per_sample = image.sampleBits();
    info.num_color_channels = image.channels < 3 ? 1 : 3;
    info.num_extra_channels = image.channels - info.num_color_channels;
    info.alpha_bits = info.num_extra_channels * image.sampleBits();
    info.uses_original_profile = JXL_TRUE;  // The conversion to XYB would round.
    return info;
  }

  int effort_;
  std::unique_ptr<void, Releaser<JxlThreadParallelRunnerDestroy>> threads_;
  Handle<JxlEncoder, JxlEncoderDestroy> encoder_{JxlEncoderCreate(nullptr)};
  Handle<JxlDecoder, JxlDecoderDestroy> decoder_{JxlDecoderCreate(nullptr)};
};

std::string version() {
  const uint32_t number = JxlEncoderVersion();
  return dotted(number / 1'000'000, number / 1000 % 1000, number % 1000);
}

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<WithSign<Jxl>>>({
      .library = "libjxl",
      .version = version(),
      .summary = "Lossless JPEG XL; by default 8-bit grey, 512 wide; remainder stored",
      .family = family::image,
      .marker = 40,
      .roughSpeed = {15, 0.1},
      .levels = {1, 9, 7},
      .parameters = {{"threads", "Threads that compress and decompress", 1, 256, 1, nullptr}},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
  });
}
