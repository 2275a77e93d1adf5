// Needs: PACKAGE libpng-dev CONDA libpng HEADER png.h LINK png
#include <png.h>

#include "codecs/support/block_file.h"
#include "codecs/support/image_view.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::anyLayout, .takes16Bits = true, .maxSide = 1'000'000};
constexpr int colourTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                               PNG_COLOR_TYPE_RGBA};
constexpr int filters[] = {PNG_ALL_FILTERS, PNG_FILTER_NONE, PNG_FILTER_SUB,
                           PNG_FILTER_UP,   PNG_FILTER_AVG,  PNG_FILTER_PAETH};

// libpng's state, which serves one file only.
template <auto Create, auto Destroy>
class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  ~Session() { Destroy(&png_, &info_); }

  // libpng leaves `work` by longjmp, so nothing in it may have a destructor.
  template <class Work>
  void run(Work work) {
    if (!info_) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_))) throw std::runtime_error(error_.message);
    work(png_, info_);
  }

 private:
  static void fail(png_struct* png, const char* reason) {
    auto& error = *static_cast<packscope_error*>(png_get_error_ptr(png));
    std::snprintf(error.message, sizeof error.message, "%s", reason);
    png_longjmp(png, 1);
  }

  packscope_error error_{};
  png_struct* png_ = Create(PNG_LIBPNG_VER_STRING, &error_, fail, [](png_struct*, const char*) {});
  png_info* info_ = png_create_info_struct(png_);
};

void destroyReader(png_struct** png, png_info** info) { png_destroy_read_struct(png, info, nullptr); }

void writeBytes(png_struct* png, png_byte* data, size_t size) {
  BlockFile::at(png_get_io_ptr(png)).write(data, size);
}

void readBytes(png_struct* png, png_byte* data, size_t size) {
  if (BlockFile::at(png_get_io_ptr(png)).read(data, size) != size)
    png_error(png, "the PNG file is cut short");
}

class Png : public ImageCoder<model> {
 public:
  explicit Png(const Settings& settings)
      : level_(settings.level), filters_(filters[settings.values[0]]), verifies_(settings.values[1]) {}

  size_t compress(const Block& block) const {
    const Image image = inputImage(block);
    BlockFile file = BlockFile::writing(block);
    Session<png_create_write_struct, png_destroy_write_struct>().run([&](png_struct* png, png_info* info) {
      png_set_write_fn(png, &file, writeBytes, [](png_struct*) {});
      png_set_compression_level(png, level_);
      png_set_filter(png, PNG_FILTER_TYPE_BASE, filters_);
      png_set_IHDR(png, info, image.width, image.height, static_cast<int>(image.sampleBits()),
                   colourTypes[image.channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                   PNG_FILTER_TYPE_BASE);
      png_write_info(png, info);
      png_set_swap(png);
      for (uint32_t y = 0; y < image.height; ++y) png_write_row(png, block.input + y * image.rowBytes());
      png_write_end(png, nullptr);
    });
    return file.written();
  }

  size_t decompress(const Block& block) const {
    const Image image = outputImage(block);
    BlockFile file = BlockFile::reading(block);
    Session<png_create_read_struct, destroyReader>().run([&](png_struct* png, png_info* info) {
      png_set_read_fn(png, &file, readBytes);
      if (!verifies_) {
        png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
#ifdef PNG_IGNORE_ADLER32  // Newer versions have it only if they were built so.
        png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
      }
      png_read_info(png, info);
      if (png_get_rowbytes(png, info) != image.rowBytes() || png_get_image_height(png, info) != image.height)
        png_error(png, "the PNG file has the wrong size");
      png_set_swap(png);
      for (uint32_t y = 0; y < image.height; ++y)
        png_read_row(png, block.output + y * image.rowBytes(), nullptr);
      png_read_end(png, nullptr);
    });
    return image.bytes();
  }

 private:
  int level_;
  int filters_;
  bool verifies_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Png>>({
      .library = "libpng",
      .version = png_get_libpng_ver(nullptr),
      .summary = "A PNG file, whose Deflate is zlib's; by default 8-bit grey, 512 wide; remainder stored",
      .family = family::image,
      .marker = 42,
      .roughSpeed = {80, 3},
      .levels = {0, 9, 6},
      .parameters = {{"filter", "How rows are predicted", 0, 5, 0, "adaptive|none|sub|up|average|paeth"},
                     {"verify", "Check the CRCs and the Adler-32 when decompressing", 0, 1, 1, "off|on"}},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
      .window = 32 << 10,
  });
}
