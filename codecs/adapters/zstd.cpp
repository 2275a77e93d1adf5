// Needs: PACKAGE libzstd-dev CONDA zstd HEADER zstd.h LINK zstd REQUIRED
#define ZSTD_STATIC_LINKING_ONLY  // For ZSTD_getCParams, which the shared library has too.
#include <zstd.h>

#include <algorithm>
#include <bit>

#include "codecs/support/adapter.h"

namespace {

constexpr int largestWindowLog = 30;
constexpr size_t smallestJob = 512 << 10;

enum { Window, Strategy, Long, Threads, Checksum };

size_t checked(size_t result) {
  if (ZSTD_isError(result)) throw std::runtime_error(ZSTD_getErrorName(result));
  return result;
}

class Zstd {
 public:
  explicit Zstd(const Settings& settings)
      : level_(settings.level),
        windowLog_(static_cast<int>(settings.values[Window])),
        threads_(settings.values[Threads]),
        isLong_(settings.values[Long]),
        isStream_(settings.is_stream),
        jobsAtMost_((settings.largest_block + smallestJob - 1) / smallestJob) {
    set(ZSTD_c_compressionLevel, level_);
    set(ZSTD_c_windowLog, windowLog_);
    set(ZSTD_c_strategy, settings.values[Strategy]);
    set(ZSTD_c_checksumFlag, settings.values[Checksum]);
    if (isLong_) set(ZSTD_c_enableLongDistanceMatching, 1);
    if (threads_ > 1) set(ZSTD_c_nbWorkers, threads_);
    if (threads_ > 1 && isStream_) cutIntoJobs(settings.largest_block);
    checked(ZSTD_DCtx_setParameter(decoder_, ZSTD_d_windowLogMax, largestWindowLog));
    if (isStream_ && settings.values[Checksum])
      throw Unsupported("zstd's checksum comes only when a stream ends");
    if (!settings.dictionary) return;
    checked(ZSTD_CCtx_loadDictionary(encoder_, settings.dictionary, settings.dictionary_size));
    checked(ZSTD_DCtx_loadDictionary(decoder_, settings.dictionary, settings.dictionary_size));
    // The encoder digests it for its first frame.
    char frame[64];
    checked(ZSTD_compress2(encoder_, frame, sizeof frame, "", 0));
  }
  static size_t bound(size_t size) { return ZSTD_compressBound(size); }
  void restart() {
    checked(ZSTD_CCtx_reset(encoder_, ZSTD_reset_session_only));
    checked(ZSTD_DCtx_reset(decoder_, ZSTD_reset_session_only));
  }
  uint64_t window() const {
    return uint64_t{1} << (windowLog_ ? windowLog_ : isLong_ ? 27 : ZSTD_getCParams(level_, 0, 0).windowLog);
  }
  const char* remark() const {
    return jobsAtMost_ < threads_
               ? "zstd gives a thread at least 512 KiB of a message, so some threads had no work"
               : nullptr;
  }

  size_t compress(const Block& block) {
    if (isStream_) {
      return pour(block, [this](ZSTD_outBuffer& output, ZSTD_inBuffer& input) {
        return checked(ZSTD_compressStream2(encoder_, &output, &input, ZSTD_e_flush)) > 0;
      });
    }
    if (threads_ > 1) cutIntoJobs(block.input_size);
    return checked(
        ZSTD_compress2(encoder_, block.output, block.output_capacity, block.input, block.input_size));
  }

  size_t decompress(const Block& block) {
    if (isStream_) {
      return pour(block, [this](ZSTD_outBuffer& output, ZSTD_inBuffer& input) {
        checked(ZSTD_decompressStream(decoder_, &output, &input));
        return input.pos < input.size;
      });
    }
    return checked(
        ZSTD_decompressDCtx(decoder_, block.output, block.output_capacity, block.input, block.input_size));
  }

 private:
  void set(ZSTD_cParameter parameter, int64_t value) {
    checked(ZSTD_CCtx_setParameter(encoder_, parameter, static_cast<int>(value)));
  }

  // By itself zstd makes jobs of four windows, and never smaller than their overlap.
  void cutIntoJobs(size_t size) {
    const int windowLog =
        windowLog_ ? windowLog_ : static_cast<int>(ZSTD_getCParams(level_, size, 0).windowLog);
    const size_t share = std::max((size + threads_ - 1) / threads_, smallestJob);
    const int halvings = windowLog - (static_cast<int>(std::bit_width(share)) - 1);
    set(ZSTD_c_jobSize, halvings > -2 ? static_cast<int>(std::min<size_t>(share, 1 << 29)) : 0);
    set(ZSTD_c_overlapLog, halvings > 0 ? std::clamp(9 - halvings, 1, 6) : 0);
  }

  // `step` tells whether there is more to do.
  template <class Step>
  static size_t pour(const Block& block, Step step) {
    ZSTD_inBuffer input{block.input, block.input_size, 0};
    ZSTD_outBuffer output{block.output, block.output_capacity, 0};
    while (step(output, input)) require(output.pos < output.size, "the message is longer than its room");
    return output.pos;
  }

  int level_;
  int windowLog_;
  size_t threads_;
  bool isLong_;
  bool isStream_;
  size_t jobsAtMost_;
  Handle<ZSTD_CCtx, ZSTD_freeCCtx> encoder_{ZSTD_createCCtx()};
  Handle<ZSTD_DCtx, ZSTD_freeDCtx> decoder_{ZSTD_createDCtx()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Zstd>({
      .library = "zstd",
      .version = ZSTD_versionString(),
      .summary = "Zstandard frames, by default without a checksum",
      .family = family::general,
      .marker = 1,
      .roughSpeed = {1500, 2},
      .levels = {-1000, 22, 3},
      .parameters = {{"window", "Window size, as a power of two", 10, largestWindowLog, 0, nullptr},
                     {"strategy", "Match finder", 1, 9, 0,
                      "fast|dfast|greedy|lazy|lazy2|btlazy2|btopt|btultra|btultra2"},
                     {"long", "Long-distance matching", 0, 1, 0, "off|on"},
                     {"threads", "Threads that compress", 1, 256, 1, nullptr},
                     {"checksum", "Four bytes of XXH64 after each frame", 0, 1, 0, "off|on"}},
      .flags = PACKSCOPE_LEVEL_0_IS_ALIAS | PACKSCOPE_ZSTD_DICTIONARY,
      .maxDictionary = 1 << 30,
  });
}
