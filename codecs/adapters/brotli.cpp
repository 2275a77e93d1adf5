// Needs: PACKAGE libbrotli-dev CONDA brotli HEADER brotli/encode.h LINK brotlienc brotlidec REQUIRED
#include <brotli/decode.h>
#include <brotli/encode.h>

#include "codecs/support/adapter.h"

namespace {

// Brotli cannot reset an encoder, so each call makes its own.
class Brotli {
 public:
  explicit Brotli(const Settings& settings)
      : level_(settings.level),
        window_(static_cast<int>(settings.values[0])),
        mode_(static_cast<BrotliEncoderMode>(settings.values[1])) {}
  static size_t bound(size_t size) { return BrotliEncoderMaxCompressedSize(size); }
  size_t compress(const Block& block) const {
    size_t written = block.output_capacity;
    require(
        BrotliEncoderCompress(level_, window_, mode_, block.input_size, block.input, &written, block.output),
        "Brotli could not compress the block");
    return written;
  }
  static size_t decompress(const Block& block) {
    size_t written = block.output_capacity;
    require(BrotliDecoderDecompress(block.input_size, block.input, &written, block.output) ==
                BROTLI_DECODER_RESULT_SUCCESS,
            "damaged Brotli stream");
    return written;
  }

 private:
  int level_;
  int window_;
  BrotliEncoderMode mode_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  const uint32_t version = BrotliEncoderVersion();
  return describe<Brotli>({
      .library = "brotli",
      .version = dotted(version >> 24, (version >> 12) & 0xFFF, version & 0xFFF),
      .summary = "Brotli streams",
      .family = family::general,
      .marker = 5,
      .roughSpeed = {600, 0.5},
      .levels = {BROTLI_MIN_QUALITY, BROTLI_MAX_QUALITY, BROTLI_DEFAULT_QUALITY},
      .parameters = {{"window", "Window size, as a power of two", 10, 24, BROTLI_DEFAULT_WINDOW, nullptr},
                     {"mode", "The kind of data", 0, 2, 0, "generic|text|font"}},
  });
}
