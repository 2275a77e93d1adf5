// Needs: PACKAGE libstb-dev HEADER stb_image.h SUBFOLDER stb LINK stb
#include <stb_image.h>

#include "codecs/support/malloced_output.h"

// The library exports it, but stb_image_write.h does not declare it.
extern "C" unsigned char* stbi_zlib_compress(unsigned char* input, int size, int* written, int quality);

namespace {

class Stb {
 public:
  explicit Stb(const Settings& settings) : quality_(settings.level) {}
  static size_t bound(size_t size) { return size + size / 8 + 16; }
  size_t compress(const Block& block) const {
    int written = 0;
    MallocedOutput stream;
    stream.bytes =
        stbi_zlib_compress(inputAs<uint8_t>(block), static_cast<int>(block.input_size), &written, quality_);
    stream.size = written;
    return stream.copyTo(block);
  }
  static size_t decompress(const Block& block) {
    const int written = stbi_zlib_decode_buffer(outputAs(block), static_cast<int>(block.output_capacity),
                                                inputAs(block), static_cast<int>(block.input_size));
    require(written >= 0, "damaged zlib stream");
    return written;
  }

 private:
  int quality_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Stb>({
      .library = "stb",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary =
          "stb_image's own Deflate in the zlib format, with fixed Huffman codes; the Adler-32 is not checked",
      .family = family::general,
      .marker = 23,
      .roughSpeed = {20, 8},
      .levels = {5, 32, 8},
      .maxInput = 512 << 20,  // Its output doubles in an int as it grows.
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
      .window = 32 << 10,
  });
}
