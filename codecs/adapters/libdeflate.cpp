// Needs: PACKAGE libdeflate-dev CONDA libdeflate HEADER libdeflate.h LINK deflate
#include <libdeflate.h>

#include "codecs/support/adapter.h"

namespace {

class Libdeflate {
 public:
  explicit Libdeflate(const Settings& settings) : encoder_(libdeflate_alloc_compressor(settings.level)) {}
  size_t bound(size_t size) { return libdeflate_zlib_compress_bound(encoder_, size); }
  size_t compress(const Block& block) {
    const size_t written = libdeflate_zlib_compress(encoder_, block.input, block.input_size, block.output,
                                                    block.output_capacity);
    require(written > 0, "libdeflate could not compress the block");
    return written;
  }
  size_t decompress(const Block& block) {
    size_t written = 0;
    require(libdeflate_zlib_decompress(decoder_, block.input, block.input_size, block.output,
                                       block.output_capacity, &written) == LIBDEFLATE_SUCCESS,
            "damaged zlib stream");
    return written;
  }

 private:
  Handle<libdeflate_compressor, libdeflate_free_compressor> encoder_;
  Handle<libdeflate_decompressor, libdeflate_free_decompressor> decoder_{libdeflate_alloc_decompressor()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Libdeflate>({
      .library = "libdeflate",
      .version = LIBDEFLATE_VERSION_STRING,
      .summary = "Deflate in the zlib format, with its Adler-32",
      .family = family::general,
      .marker = 13,
      .roughSpeed = {300, 5},
      .levels = {0, 12, 6},
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}
