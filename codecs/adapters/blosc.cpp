// Needs: PACKAGE libblosc-dev CONDA blosc HEADER blosc.h LINK blosc
#include <blosc.h>

#include "codecs/support/number_view.h"

namespace {

constexpr const char* innerCodecs[] = {"blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd"};

// Only the *_ctx calls ignore Blosc's global state and the BLOSC_* environment variables.
class Blosc {
 public:
  explicit Blosc(const Settings& settings)
      : level_(settings.level),
        inner_(innerCodecs[settings.values[0]]),
        shuffle_(static_cast<int>(settings.values[1])),
        element_(settings.values[2]),
        threads_(static_cast<int>(settings.values[3])) {
    if (blosc_compname_to_compcode(inner_) < 0) throw Unsupported(std::string("this Blosc has no ") + inner_);
  }
  static size_t bound(size_t size) { return size + BLOSC_MAX_OVERHEAD; }
  const char* remark() const {
    return mostBlocks_ < threads_
               ? "Blosc gives a thread whole blocks of a message, so some threads had no work"
               : nullptr;
  }
  size_t compress(const Block& block) {
    constexpr size_t automaticBlockSize = 0;
    const int written = blosc_compress_ctx(
        level_, shuffle_, element_ ? element_ : bytesPerElement(block.shape, 4), block.input_size,
        block.input, block.output, block.output_capacity, inner_, automaticBlockSize, threads_);
    require(written > 0, "Blosc could not compress the block");
    if (mostBlocks_ < threads_) {
      size_t original = 0, packed = 0, blockBytes = 0;
      blosc_cbuffer_sizes(block.output, &original, &packed, &blockBytes);
      mostBlocks_ = std::max(mostBlocks_, static_cast<int>(original / std::max<size_t>(blockBytes, 1)));
    }
    return written;
  }
  size_t decompress(const Block& block) const {
    // The decoder is not told the input's size, and trusts the header.
    size_t original = 0;
    require(blosc_cbuffer_validate(block.input, block.input_size, &original) == 0, "damaged Blosc header");
    const int written = blosc_decompress_ctx(block.input, block.output, block.output_capacity, threads_);
    require(written > 0, "damaged Blosc chunk");
    return written;
  }

 private:
  int level_;
  const char* inner_;
  int shuffle_;
  size_t element_;
  int threads_;
  int mostBlocks_ = 1;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Blosc>({
      .library = "c-blosc",
      .version = blosc_get_version_string(),
      .summary =
          "Blosc 1 chunks: shuffles elements (4 bytes by default), then BloscLZ or another library's coder",
      .family = family::numeric,
      .marker = 12,
      .roughSpeed = {5000, 500},
      .levels = {0, 9, 5},
      .parameters = {{"inner", "What compresses the shuffled bytes", 0, 5, 0,
                      "blosclz|lz4|lz4hc|snappy|zlib|zstd"},
                     {"shuffle", "What is regrouped across elements", 0, 2, 1, "none|byte|bit"},
                     {"element", "Bytes in an element; by default the dataset's, or 4", 1, BLOSC_MAX_TYPESIZE,
                      0, nullptr},
                     {"threads", "Threads that compress and decompress", 1, BLOSC_MAX_THREADS, 1, nullptr}},
      .maxInput = BLOSC_MAX_BUFFERSIZE - (16 << 20),  // The output and one more block have to fit in an int.
      .elementTypes = (2U << PACKSCOPE_FLOAT64) - (1U << PACKSCOPE_INT8),  // All of them.
      .window = 256 << 10,
  });
}
