// Needs: PACKAGE libblosc2-dev CONDA c-blosc2 HEADER blosc2.h LINK blosc2
#include <blosc2.h>

#include <cstdlib>

#include "codecs/support/number_view.h"

namespace {

using Context = Handle<blosc2_context, blosc2_free_ctx>;

// The output and one more block have to fit in an int.
constexpr size_t roomForAutomaticBlock = 16 << 20;

// BLOSC_FILTER_BYTEDELTA, whose header is installed only with the plug-ins.
constexpr uint8_t byteDelta = 35;

size_t checked(int result) {
  if (result <= 0) throw std::runtime_error(print_error(result));
  return result;
}

blosc2_cparams encoding(const Settings& settings) {
  constexpr uint8_t coders[] = {BLOSC_BLOSCLZ, BLOSC_LZ4, BLOSC_LZ4HC, BLOSC_ZLIB, BLOSC_ZSTD};
  blosc2_cparams parameters = BLOSC2_CPARAMS_DEFAULTS;
  parameters.clevel = static_cast<uint8_t>(settings.level);
  parameters.compcode = coders[settings.values[0]];
  parameters.filters[BLOSC2_MAX_FILTERS - 1] = static_cast<uint8_t>(settings.values[1]);
  parameters.nthreads = static_cast<int16_t>(settings.values[3]);
  if (settings.values[5]) {
    parameters.filters[BLOSC2_MAX_FILTERS - 2] = parameters.filters[BLOSC2_MAX_FILTERS - 1];
    parameters.filters[BLOSC2_MAX_FILTERS - 1] = byteDelta;
    // One run over all the byte planes. With a run for each, it loses a partial element at the end.
    parameters.filters_meta[BLOSC2_MAX_FILTERS - 1] = 1;
  }
  return parameters;
}

blosc2_dparams decoding(const Settings& settings) {
  blosc2_dparams parameters = BLOSC2_DPARAMS_DEFAULTS;
  parameters.nthreads = static_cast<int16_t>(settings.values[3]);
  return parameters;
}

class Blosc2 {
 public:
  explicit Blosc2(const Settings& settings)
      : blockBytes_(settings.values[2] ? 1 << settings.values[2] : 0),
        element_(settings.values[4]),
        encoding_(encoding(settings)),
        encoder_(blosc2_create_cctx(encoding_)),
        decoder_(blosc2_create_dctx(decoding(settings))) {
    if (settings.largest_block + blockBytes_ > BLOSC2_MAX_BUFFERSIZE)
      throw Unsupported("the input is too large for this block size");
  }
  static size_t bound(size_t size) { return size + BLOSC2_MAX_OVERHEAD; }
  const char* remark() const {
    return mostBlocks_ < encoding_.nthreads
               ? "Blosc gives a thread whole blocks of a message, so some threads had no work"
               : nullptr;
  }
  size_t compress(const Block& block) {
    const auto elementBytes = static_cast<int32_t>(element_ ? element_ : bytesPerElement(block.shape, 4));
    const size_t written = compressAs(elementBytes, block);
    if (int32_t original = 0, blockBytes = 0;
        mostBlocks_ < encoding_.nthreads &&
        blosc2_cbuffer_sizes(block.output, &original, nullptr, &blockBytes) >= 0)
      mostBlocks_ = std::max(mostBlocks_, original / std::max(blockBytes, 1));
    // Zeros become a bare header, which 2.17 cannot read back if they end inside an element.
    const bool isUnreadable = written == BLOSC2_MAX_OVERHEAD && block.input_size % elementBytes != 0;
    return isUnreadable ? compressAs(1, block) : written;
  }
  size_t decompress(const Block& block) {
    return checked(
        blosc2_decompress_ctx(decoder_, block.input, block.input_size, block.output, block.output_capacity));
  }

 private:
  size_t compressAs(int32_t elementBytes, const Block& block) {
    // A context keeps the block size that it first chose, so after a tiny input it would only store.
    if (block.input_size != lastSize_ || elementBytes != encoding_.typesize) {
      lastSize_ = block.input_size;
      encoding_.typesize = elementBytes;
      // Given a block size above the input's, or one that ends inside an element, the library loses bytes.
      const size_t blockBytes = std::min(blockBytes_, lastSize_);
      encoding_.blocksize = static_cast<int32_t>(blockBytes - blockBytes % elementBytes);
      encoder_ = Context(blosc2_create_cctx(encoding_));
    }
    return checked(
        blosc2_compress_ctx(encoder_, block.input, block.input_size, block.output, bound(block.input_size)));
  }

  size_t blockBytes_;  // 0 lets the library choose.
  size_t element_;
  blosc2_cparams encoding_;
  Context encoder_;
  Context decoder_;
  size_t lastSize_ = 0;
  int mostBlocks_ = 1;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  // These would override a context's parameters.
  for (const char* name : {"BLOSC_BLOCKSIZE", "BLOSC_CLEVEL", "BLOSC_COMPRESSOR", "BLOSC_DELTA",
                           "BLOSC_NTHREADS", "BLOSC_SHUFFLE", "BLOSC_SPLITMODE", "BLOSC_TYPESIZE"})
    unsetenv(name);
  blosc2_init();
  return describe<Blosc2>({
      .library = "c-blosc2",
      .version = blosc2_get_version_string(),
      .summary =
          "Blosc2 chunks, shuffled as 4-byte elements by default; coders but BloscLZ are other libraries'",
      .family = family::numeric,
      .marker = 36,
      .roughSpeed = {5000, 200},
      .levels = {0, 9, 5},
      .parameters = {{"coder", "What compresses the shuffled bytes", 0, 4, 0, "blosclz|lz4|lz4hc|zlib|zstd"},
                     {"shuffle", "What is regrouped before coding", 0, 2, 1, "none|byte|bit"},
                     {"block", "Block size, as a power of two", 10, 28, 0, nullptr},
                     {"threads", "Threads that compress and decompress", 1, 256, 1, nullptr},
                     {"element", "Bytes in an element; by default the dataset's, or 4", 1, BLOSC_MAX_TYPESIZE,
                      0, nullptr},
                     {"bytedelta", "Take differences between bytes after the shuffle", 0, 1, 0, "off|on"}},
      .maxInput = BLOSC2_MAX_BUFFERSIZE - roomForAutomaticBlock,
      .elementTypes = integersTo32Bits | elementSet(PACKSCOPE_INT64, PACKSCOPE_FLOAT16, PACKSCOPE_BFLOAT16,
                                                    PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64),
      .window = 256 << 10,
  });
}
