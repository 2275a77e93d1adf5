// Needs: PACKAGE libz-ng-dev CONDA zlib-ng HEADER zlib-ng.h LINK z-ng
#include <zlib-ng.h>

#include "codecs/support/adapter.h"

namespace {

class ZlibNg {
 public:
  explicit ZlibNg(const Settings& settings) {
    constexpr int defaultMemoryLevel = 8;
    require(zng_deflateInit2(&encoder_, settings.level, Z_DEFLATED, static_cast<int>(settings.values[0]),
                             defaultMemoryLevel, static_cast<int>(settings.values[1])) == Z_OK &&
                zng_inflateInit(&decoder_) == Z_OK,
            "zlib-ng could not start");
  }
  ~ZlibNg() {
    zng_deflateEnd(&encoder_);
    zng_inflateEnd(&decoder_);
  }
  size_t bound(size_t size) { return zng_deflateBound(&encoder_, size) + 16; }
  size_t compress(const Block& block) { return run(encoder_, zng_deflateReset, zng_deflate, block); }
  size_t decompress(const Block& block) { return run(decoder_, zng_inflateReset, zng_inflate, block); }

 private:
  static size_t run(zng_stream& stream, int (*reset)(zng_stream*), int (*code)(zng_stream*, int),
                    const Block& block) {
    reset(&stream);
    stream.next_in = inputAs<uint8_t>(block);
    stream.avail_in = block.input_size;
    stream.next_out = block.output;
    stream.avail_out = block.output_capacity;
    const int result = code(&stream, Z_FINISH);
    if (result != Z_STREAM_END) throw std::runtime_error(zng_zError(result));
    return stream.total_out;
  }

  zng_stream encoder_{};
  zng_stream decoder_{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<ZlibNg>({
      .library = "zlib-ng",
      .version = zlibng_version(),
      .summary = "Deflate in the zlib format, with its Adler-32",
      .family = family::general,
      .marker = 37,
      .roughSpeed = {120, 15},
      .levels = {0, 9, 6},
      .parameters = {{"window", "Window size, as a power of two", 9, 15, 15, nullptr},
                     {"strategy", "What the encoder looks for", 0, 4, 0,
                      "default|filtered|huffman|rle|fixed"}},
      .maxInput = 3ULL << 30,  // The bound has to fit in the stream's 32-bit counts.
  });
}
