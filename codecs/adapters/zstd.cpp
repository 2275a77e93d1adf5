// Needs: PACKAGE libzstd-dev CONDA zstd HEADER zstd.h LINK zstd REQUIRED
#include <zstd.h>

#include "codecs/support/adapter.h"

namespace {

constexpr int largestWindowLog = 30;

size_t checked(size_t result) {
  if (ZSTD_isError(result)) throw std::runtime_error(ZSTD_getErrorName(result));
  return result;
}

class Zstd {
 public:
  explicit Zstd(const Settings& settings) {
    const int threads = static_cast<int>(settings.values[3]);
    set(ZSTD_c_compressionLevel, settings.level);
    set(ZSTD_c_windowLog, settings.values[0]);
    set(ZSTD_c_strategy, settings.values[1]);
    if (settings.values[2]) set(ZSTD_c_enableLongDistanceMatching, 1);
    if (threads > 1) set(ZSTD_c_nbWorkers, threads);
    checked(ZSTD_DCtx_setParameter(decoder_, ZSTD_d_windowLogMax, largestWindowLog));
  }
  static size_t bound(size_t size) { return ZSTD_compressBound(size); }
  size_t compress(const Block& block) {
    return checked(
        ZSTD_compress2(encoder_, block.output, block.output_capacity, block.input, block.input_size));
  }
  size_t decompress(const Block& block) {
    return checked(
        ZSTD_decompressDCtx(decoder_, block.output, block.output_capacity, block.input, block.input_size));
  }

 private:
  void set(ZSTD_cParameter parameter, int64_t value) {
    checked(ZSTD_CCtx_setParameter(encoder_, parameter, static_cast<int>(value)));
  }

  Handle<ZSTD_CCtx, ZSTD_freeCCtx> encoder_{ZSTD_createCCtx()};
  Handle<ZSTD_DCtx, ZSTD_freeDCtx> decoder_{ZSTD_createDCtx()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Zstd>({
      .library = "zstd",
      .version = ZSTD_versionString(),
      .summary = "Zstandard frames without a checksum",
      .family = family::general,
      .marker = 1,
      .roughSpeed = {1500, 2},
      .levels = {-5, 22, 3},
      .parameters = {{"window", "Window size, as a power of two", 10, largestWindowLog, 0, nullptr},
                     {"strategy", "Match finder", 1, 9, 0,
                      "fast|dfast|greedy|lazy|lazy2|btlazy2|btopt|btultra|btultra2"},
                     {"long", "Long-distance matching", 0, 1, 0, "off|on"},
                     {"threads", "Threads that compress", 1, 256, 1, nullptr}},
      .flags = PACKSCOPE_LEVEL_0_IS_ALIAS,
  });
}
