// Needs: PACKAGE libtiff-dev CONDA libtiff HEADER tiffio.h LINK tiff
#include <tiffio.h>

#include "codecs/support/block_file.h"
#include "codecs/support/image_view.h"
#include "codecs/support/number_view.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::anyLayout, .takes16Bits = true, .maxSide = 1'000'000};

enum class Mode { lzw, differences, packBits };

// The same rows as whole numbers, where the view has only their bytes. The file says so to any reader.
Image asNumbers(const Image& image, packscope_shape shape) {
  const auto bytes = static_cast<uint32_t>(bytesPerElement(shape, 1));
  const uint32_t channels = shape.channels >= 1 && shape.channels <= 4 ? shape.channels : 1;
  if (bytes == image.sampleBytes || image.rowBytes() % (bytes * channels) != 0) return image;
  return {static_cast<uint32_t>(image.rowBytes() / (bytes * channels)), image.height, channels, bytes};
}

class Tiff : public ImageCoder<model> {
 public:
  explicit Tiff(const Settings& settings) : mode_(static_cast<Mode>(settings.values[0])) {
    TIFFOpenOptionsSetErrorHandlerExtR(options_, keepMessage, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options_, keepMessage, &error_);
  }

  size_t compress(const Block& block) {
    const bool predicts = mode_ == Mode::differences;
    const Image image = predicts ? asNumbers(inputImage(block), block.shape) : inputImage(block);
    const bool isFloat = image.sampleBytes > 1 && block.shape.element >= PACKSCOPE_FLOAT16;
    BlockFile file = BlockFile::writing(block);
    const File tiff = open(file, "w");
    const auto set = [&](uint32_t tag, auto... values) { check(TIFFSetField(tiff, tag, values...)); };
    set(TIFFTAG_IMAGEWIDTH, image.width);
    set(TIFFTAG_IMAGELENGTH, image.height);
    set(TIFFTAG_ROWSPERSTRIP, image.height);
    set(TIFFTAG_SAMPLESPERPIXEL, image.channels);
    set(TIFFTAG_BITSPERSAMPLE, image.sampleBits());
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_PHOTOMETRIC, image.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    if (image.channels % 2 == 0) set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
    set(TIFFTAG_COMPRESSION, mode_ == Mode::packBits ? COMPRESSION_PACKBITS : COMPRESSION_LZW);
    if (isFloat) set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    if (predicts) set(TIFFTAG_PREDICTOR, isFloat ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
    check(TIFFWriteEncodedStrip(tiff, 0, inputAs(block), static_cast<tmsize_t>(block.input_size)) >= 0 &&
          TIFFFlush(tiff));
    return file.written();
  }

  size_t decompress(const Block& block) {
    BlockFile file = BlockFile::reading(block);
    const tmsize_t size =
        TIFFReadEncodedStrip(open(file, "r"), 0, block.output, static_cast<tmsize_t>(block.output_capacity));
    check(size >= 0);
    return size;
  }

 private:
  using File = Handle<TIFF, TIFFClose>;

  void check(bool succeeded) const { require(succeeded, error_.message); }

  // Returning 1 keeps libtiff from printing it too.
  static int keepMessage(TIFF*, void* error, const char*, const char* format, va_list arguments) {
    std::vsnprintf(static_cast<packscope_error*>(error)->message, sizeof error_.message, format, arguments);
    return 1;
  }

  File open(BlockFile& file, const char* access) {
    TIFF* tiff = TIFFClientOpenExt(
        "block", access, &file,
        [](void* from, void* data, tmsize_t size) -> tmsize_t {
          return BlockFile::at(from).read(data, size);
        },
        [](void* to, void* data, tmsize_t size) -> tmsize_t { return BlockFile::at(to).write(data, size); },
        [](void* handle, toff_t offset, int origin) -> toff_t {
          BlockFile& in = BlockFile::at(handle);
          return in.seek(offset + (origin == SEEK_CUR ? in.position() : origin == SEEK_END ? in.size() : 0));
        },
        [](void*) { return 0; }, [](void* handle) -> toff_t { return BlockFile::at(handle).size(); }, nullptr,
        nullptr, options_);
    check(tiff != nullptr);
    return File(tiff);
  }

  Mode mode_;
  packscope_error error_{"libtiff gave no reason"};
  Handle<TIFFOpenOptions, TIFFOpenOptionsFree> options_{TIFFOpenOptionsAlloc()};
};

// The number ends the first line of a copyright notice.
std::string version() {
  const std::string notice = TIFFGetVersion();
  const std::string line = notice.substr(0, notice.find('\n'));
  return line.substr(line.rfind(' ') + 1);
}

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Tiff>>({
      .library = "libtiff",
      .version = version(),
      .summary =
          "A TIFF file of one LZW or PackBits strip; by default 8-bit grey, 512 wide; remainder stored",
      .family = family::image,
      .marker = 48,
      .roughSpeed = {50},
      .parameters = {{"mode", "LZW, LZW after the predictor for integers or floats, or PackBits", 0, 2, 0,
                      "lzw|differences|packbits"}},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
      .window = 32 << 10,
  });
}
