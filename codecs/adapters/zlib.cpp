// Needs: PACKAGE zlib1g-dev CONDA zlib HEADER zlib.h LINK z REQUIRED
#include <zlib.h>

#include "codecs/support/adapter.h"

namespace {

class Zlib {
 public:
  explicit Zlib(const Settings& settings) {
    constexpr int defaultMemoryLevel = 8;
    require(deflateInit2(&encoder_, settings.level, Z_DEFLATED, static_cast<int>(settings.values[0]),
                         defaultMemoryLevel, static_cast<int>(settings.values[1])) == Z_OK &&
                inflateInit(&decoder_) == Z_OK,
            "zlib could not start");
  }
  ~Zlib() {
    deflateEnd(&encoder_);
    inflateEnd(&decoder_);
  }
  size_t bound(size_t size) { return deflateBound(&encoder_, size) + 16; }
  size_t compress(const Block& block) { return run(encoder_, deflateReset, deflate, block); }
  size_t decompress(const Block& block) { return run(decoder_, inflateReset, inflate, block); }

 private:
  static size_t run(z_stream& stream, int (*reset)(z_stream*), int (*code)(z_stream*, int),
                    const Block& block) {
    reset(&stream);
    stream.next_in = inputAs<Bytef>(block);
    stream.avail_in = block.input_size;
    stream.next_out = block.output;
    stream.avail_out = block.output_capacity;
    const int result = code(&stream, Z_FINISH);
    if (result != Z_STREAM_END) throw std::runtime_error(zError(result));
    return stream.total_out;
  }

  z_stream encoder_{};
  z_stream decoder_{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Zlib>({
      .library = "zlib",
      .version = zlibVersion(),
      .summary = "Deflate in the zlib format, with its Adler-32",
      .family = family::general,
      .marker = 4,
      .roughSpeed = {70, 10},
      .levels = {0, 9, 6},
      .parameters = {{"window", "Window size, as a power of two", 9, 15, 15, nullptr},
                     {"strategy", "What the encoder looks for", 0, 4, 0,
                      "default|filtered|huffman|rle|fixed"}},
      .maxInput = 3ULL << 30,  // The bound has to fit in the stream's 32-bit counts.
  });
}
