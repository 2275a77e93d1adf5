// Needs: PACKAGE libzopfli-dev CONDA libzopfli HEADER zopfli/zopfli.h LINK zopfli z
#include <zlib.h>
#include <zopfli/zopfli.h>

#include "codecs/support/malloced_output.h"

namespace {

struct Format {
  ZopfliFormat encoded;
  int windowBits;  // Which is how zlib is told.
};

constexpr Format formats[] = {
    {ZOPFLI_FORMAT_ZLIB, 15}, {ZOPFLI_FORMAT_DEFLATE, -15}, {ZOPFLI_FORMAT_GZIP, 15 + 16}};

class Zopfli {
 public:
  explicit Zopfli(const Settings& settings) : format_(formats[settings.values[1]]) {
    ZopfliInitOptions(&options_);
    options_.numiterations = settings.level;
    options_.blocksplitting = static_cast<int>(settings.values[0]);
    require(inflateInit2(&decoder_, format_.windowBits) == Z_OK, "zlib could not start");
  }
  ~Zopfli() { inflateEnd(&decoder_); }
  static size_t bound(size_t size) { return size + size / 8 + 128; }
  size_t compress(const Block& block) const {
    MallocedOutput stream;
    ZopfliCompress(&options_, format_.encoded, block.input, block.input_size, &stream.bytes, &stream.size);
    return stream.copyTo(block);
  }
  size_t decompress(const Block& block) {
    inflateReset(&decoder_);
    decoder_.next_in = inputAs<Bytef>(block);
    decoder_.avail_in = block.input_size;
    decoder_.next_out = block.output;
    decoder_.avail_out = block.output_capacity;
    require(inflate(&decoder_, Z_FINISH) == Z_STREAM_END, "damaged Deflate stream");
    return decoder_.total_out;
  }

 private:
  Format format_;
  ZopfliOptions options_{};
  z_stream decoder_{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Zopfli>({
      .library = "zopfli",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary =
          "Deflate, by default in the zlib format; the level counts iterations (Zopfli's default is 15); the "
          "decoder is zlib's",
      .family = family::strong,
      .marker = 18,
      .roughSpeed = {0.1, 0.03},
      .levels = {1, 30, 1},
      .parameters = {{"split", "Search for the best places to start new blocks", 0, 1, 1, "off|on"},
                     {"format", "What goes around it: an Adler-32, nothing, or a CRC-32", 0, 2, 0,
                      "zlib|raw|gzip"}},
      .maxInput = INT32_MAX,
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
      .window = 32 << 10,
  });
}
