// Needs: PACKAGE libjpeg-dev CONDA libjpeg-turbo HEADER jpeglib.h LINK jpeg REQUIRED
#include "readers/support/image_reader.h"

// These need FILE, and each other in this order.
#include <jpeglib.h>

#include <jerror.h>

namespace packscope {
namespace {

// libjpeg does not let its error handler return, so ours throws.
struct JpegState {
  JpegState() {
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = warn;
    jpeg_create_decompress(&jpeg);
    progress.progress_monitor = limitScans;
    jpeg.progress = &progress;
  }
  JpegState(const JpegState&) = delete;
  ~JpegState() { jpeg_destroy_decompress(&jpeg); }

  static void fail(j_common_ptr common) {
    char cause[JMSG_LENGTH_MAX];
    common->err->format_message(common, cause);
    throwLibraryError("libjpeg", cause, "the JPEG");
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

struct Jpeg : ImageReader {
  using ImageReader::ImageReader;

  // Cameras put further pictures or a film behind the end of the first.
  void list() override {
    ListedItem item = decodePicture("", nullptr);
    constexpr uint8_t startOfScan = 0xDA;
    constexpr uint8_t endOfImage = 0xD9;
    uint64_t metadataBytes = 0;
    Cursor cursor(source.file);
    for (uint8_t before = 0, code = 0; cursor.left() > 0; before = code) {
      code = cursor.number<uint8_t>();
      if (before != 0xFF) continue;
      if (code == endOfImage) break;
      // These have no length: padding, a byte of data, and the marks for starting and restarting.
      if (code == 0xFF || code < 0xC0 || (code >= JPEG_RST0 && code < endOfImage) || cursor.left() < 2)
        continue;
      const uint64_t bytes = std::max<uint64_t>(bigEndian(asBytes(cursor.take(2))), 2) - 2;
      const bool isLastScan = code == startOfScan && isTakenToEndIn("\xFF\xD9");
      cursor.skip(isLastScan ? cursor.left() : std::min(bytes, cursor.left()));
      if (code >= JPEG_APP0 && bytes >= leastMetadataBytes) metadataBytes += bytes;
    }
    item.storedBytes = cursor.position() - std::min(metadataBytes, cursor.position());
    source.noteBytesAfter(cursor.position());
    source.add(std::move(item));
  }

  ListedItem decode(FILE* file, std::vector<uint8_t>* pixels) override {
    JpegState reader;
    jpeg_decompress_struct& jpeg = reader.jpeg;
    jpeg_stdio_src(&jpeg, file);
    jpeg_read_header(&jpeg, TRUE);
    checkPixels(jpeg.image_width, jpeg.image_height);
    jpeg_calc_output_dimensions(&jpeg);
    const ListedItem item = image("JPEG", jpeg.output_width, jpeg.output_height, jpeg.output_components, 1);
    if (!pixels) return item;

    jpeg_start_decompress(&jpeg);
    const size_t rowBytes = item.bytes / jpeg.output_height;
    // Growing by rows leaves the memory untouched if the header lied.
    pixels->reserve(item.bytes);
    while (jpeg.output_scanline < jpeg.output_height) {
      pixels->resize((size_t{jpeg.output_scanline} + 1) * rowBytes);
      JSAMPROW row = pixels->data() + pixels->size() - rowBytes;
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
    return item;
  }
};

}  // namespace

PACKSCOPE_READER(Jpeg)

}  // namespace packscope
