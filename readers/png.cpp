// Needs: PACKAGE libpng-dev CONDA libpng HEADER png.h LINK png REQUIRED
#include <png.h>

#include "readers/support/image_reader.h"

namespace packscope {
namespace {

// libpng does not let its error handler return, so ours throws.
struct PngState {
  PngState() = default;
  PngState(const PngState&) = delete;
  ~PngState() { png_destroy_read_struct(&png, &info, nullptr); }

  static void fail(png_structp /*png*/, const char* cause) {
    throw Error("the PNG is cut short or damaged: {}", cause);
  }
  static void ignore(png_structp /*png*/, const char* /*warning*/) {}

  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
  png_infop info = png_create_info_struct(png);
};

struct Png : ImageReader {
  using ImageReader::ImageReader;

  // libpng's simplified API would apply gamma, and multiply 16-bit channels by alpha.
  ListedItem decode(FILE* file, std::vector<uint8_t>* pixels) override {
    const uint64_t fileBytes = source.file.size();
    constexpr uint64_t bestDeflateRatio = 1032;
    PngState reader;
    if (!reader.info) throw Error("libpng could not start");
    png_structp png = reader.png;
    png_infop info = reader.info;
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Metadata is not unpacked.
    png_read_info(png, info);
    const uint32_t width = png_get_image_width(png, info);
    const uint32_t height = png_get_image_height(png, info);
    checkPixels(width, height);
    if (uint64_t{png_get_rowbytes(png, info)} * height / bestDeflateRatio > fileBytes)
      throw Error("its header promises {} × {} pixels, more than {} bytes can hold", width, height,
                  formatCount(fileBytes));

    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
      png_set_palette_to_rgb(png);
    } else if (png_get_bit_depth(png, info) < 8) {
      png_set_expand_gray_1_2_4_to_8(png);
    }
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const ListedItem item =
        image("PNG", width, height, png_get_channels(png, info), png_get_bit_depth(png, info) / 8U);
    if (!pixels) return item;

    pixels->resize(item.bytes);
    for (int pass = 0; pass < passes; ++pass) {
      for (size_t row = 0; row < height; ++row)
        png_read_row(png, pixels->data() + row * (item.bytes / height), nullptr);
    }
    return item;
  }
};

}  // namespace

PACKSCOPE_READER(Png)

}  // namespace packscope
