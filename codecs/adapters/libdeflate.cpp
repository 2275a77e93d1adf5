// Needs: PACKAGE libdeflate-dev CONDA libdeflate HEADER libdeflate.h LINK deflate
#include <libdeflate.h>

#include "codecs/support/adapter.h"

namespace {

struct Format {
  decltype(&libdeflate_zlib_compress_bound) bound;
  decltype(&libdeflate_zlib_compress) encode;
  decltype(&libdeflate_zlib_decompress) decode;
};

constexpr Format formats[] = {
    {libdeflate_zlib_compress_bound, libdeflate_zlib_compress, libdeflate_zlib_decompress},
    {libdeflate_deflate_compress_bound, libdeflate_deflate_compress, libdeflate_deflate_decompress},
    {libdeflate_gzip_compress_bound, libdeflate_gzip_compress, libdeflate_gzip_decompress}};

class Libdeflate {
 public:
  explicit Libdeflate(const Settings& settings)
      : format_(formats[settings.values[0]]), encoder_(libdeflate_alloc_compressor(settings.level)) {}
  size_t bound(size_t size) { return format_.bound(encoder_, size); }
  size_t compress(const Block& block) {
    const size_t written =
        format_.encode(encoder_, block.input, block.input_size, block.output, block.output_capacity);
    require(written > 0, "libdeflate could not compress the block");
    return written;
  }
  size_t decompress(const Block& block) {
    size_t written = 0;
    require(format_.decode(decoder_, block.input, block.input_size, block.output, block.output_capacity,
                           &written) == LIBDEFLATE_SUCCESS,
            "damaged Deflate stream");
    return written;
  }

 private:
  Format format_;
  Handle<libdeflate_compressor, libdeflate_free_compressor> encoder_;
  Handle<libdeflate_decompressor, libdeflate_free_decompressor> decoder_{libdeflate_alloc_decompressor()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Libdeflate>({
      .library = "libdeflate",
      .version = LIBDEFLATE_VERSION_STRING,
      .summary = "Deflate, by default in the zlib format with its Adler-32",
      .family = family::general,
      .marker = 13,
      .roughSpeed = {300, 5},
      .levels = {0, 12, 6},
      .parameters = {{"format", "What goes around it: an Adler-32, nothing, or a CRC-32", 0, 2, 0,
                      "zlib|raw|gzip"}},
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
      .window = 32 << 10,
  });
}
