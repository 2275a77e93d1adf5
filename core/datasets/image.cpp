#include "core/datasets/image.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <jpeglib.h>
#include <png.h>
// Needs the types of jpeglib.h.
#include <jerror.h>

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/os/files.h"

// Neither library lets its error handler return, so ours throw. The libraries' state is freed by its owner.
namespace packscope {
namespace {

[[maybe_unused]] void checkPixels(uint32_t width, uint32_t height) {
  if (uint64_t{width} * height > mostImagePixels)
    throw Error("{} × {} is more than the limit of {} pixels", width, height, formatCount(mostImagePixels));
}

struct PngReader {
  PngReader() = default;
  PngReader(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  static void fail(png_structp /*png*/, const char* cause) {
    throw Error("the PNG is cut short or damaged: {}", cause);
  }
  static void ignore(png_structp /*png*/, const char* /*warning*/) {}

  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
  png_infop info = png_create_info_struct(png);
};

// libpng's simplified API would apply gamma, and multiply 16-bit channels by alpha.
ImageLayout readPng(FILE* file, uint64_t fileBytes, std::vector<uint8_t>* pixels) {
  constexpr uint64_t bestDeflateRatio = 1032;
  PngReader reader;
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
  const ImageLayout layout{"PNG", width, height, png_get_channels(png, info),
                           png_get_bit_depth(png, info) / 8U};
  if (!pixels) return layout;

  pixels->resize(layout.bytes());
  for (int pass = 0; pass < passes; ++pass) {
    for (size_t row = 0; row < height; ++row)
      png_read_row(png, pixels->data() + row * layout.rowBytes(), nullptr);
  }
  return layout;
}

struct JpegReader {
  JpegReader() {
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = warn;
    jpeg_create_decompress(&jpeg);
    progress.progress_monitor = limitScans;
    jpeg.progress = &progress;
  }
  JpegReader(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg); }

  static void fail(j_common_ptr common) {
    char cause[JMSG_LENGTH_MAX];
    common->err->format_message(common, cause);
    throw Error("the JPEG is cut short, damaged or of a kind that libjpeg lacks: {}", cause);
  }

  // After any other warning libjpeg makes up the pixels that it could not read.
  static void warn(j_common_ptr common, int level) {
    const int code = common->err->msg_code;
    const bool isHarmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                            code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !isHarmless) fail(common);
  }

  // A scan of a few bytes costs a pass over the whole image.
  static void limitScans(j_common_ptr common) {
    constexpr int mostScans = 100;
    if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number > mostScans)
      throw Error("it has more than the limit of {} progressive scans", mostScans);
  }

  jpeg_decompress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{};
};

ImageLayout readJpeg(FILE* file, std::vector<uint8_t>* pixels) {
  JpegReader reader;
  jpeg_decompress_struct& jpeg = reader.jpeg;
  jpeg_stdio_src(&jpeg, file);
  jpeg_read_header(&jpeg, TRUE);
  checkPixels(jpeg.image_width, jpeg.image_height);
  jpeg_calc_output_dimensions(&jpeg);
  const ImageLayout layout{"JPEG", jpeg.output_width, jpeg.output_height,
                           static_cast<uint32_t>(jpeg.output_components), 1};
  if (!pixels) return layout;

  jpeg_start_decompress(&jpeg);
  // Growing by rows leaves the memory untouched if the header lied.
  pixels->reserve(layout.bytes());
  while (jpeg.output_scanline < layout.height) {
    pixels->resize((size_t{jpeg.output_scanline} + 1) * layout.rowBytes());
    JSAMPROW row = pixels->data() + pixels->size() - layout.rowBytes();
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  return layout;
}

}  // namespace

ImageLayout readImage(const std::filesystem::path& path, std::vector<uint8_t>* pixels) {
  const uint64_t fileBytes = InputFile(path).size();
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  const int first = std::ungetc(std::fgetc(file.get()), file.get());
  try {
    if (first == 0x89) return readPng(file.get(), fileBytes, pixels);
    if (first == 0xFF) return readJpeg(file.get(), pixels);
    throw Error("it does not start like a PNG or a JPEG");
  } catch (const Error& failure) {
    throw Error("{}: {}", path.string(), failure.what());
  }
}

}  // namespace packscope
