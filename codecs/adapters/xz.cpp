// Needs: PACKAGE liblzma-dev CONDA liblzma-devel HEADER lzma.h LINK lzma REQUIRED
#include <lzma.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "codecs/support/adapter.h"

namespace {

void check(lzma_ret result, lzma_ret expected) {
  if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
  if (result != expected) throw std::runtime_error("liblzma's error " + std::to_string(result));
}

enum { Window, Extreme, Threads, Check, Branches, Delta, LiteralContext, LiteralPosition, Position };

constexpr lzma_check checks[] = {LZMA_CHECK_NONE, LZMA_CHECK_CRC32, LZMA_CHECK_CRC64, LZMA_CHECK_SHA256};
constexpr lzma_vli branchFilters[] = {0,
                                      LZMA_FILTER_X86,
                                      LZMA_FILTER_ARM64,
                                      LZMA_FILTER_ARM,
                                      LZMA_FILTER_ARMTHUMB,
                                      LZMA_FILTER_POWERPC,
                                      LZMA_FILTER_SPARC};
constexpr size_t smallestJob = 64 << 10;

// Starting a coder on a stream that was used before reuses its memory.
class Xz {
 public:
  explicit Xz(const Settings& settings)
      : isStream_(settings.is_stream), largestBlock_(settings.largest_block) {
    const int64_t* values = settings.values;
    require(!lzma_lzma_preset(&options_, settings.level | (values[Extreme] ? LZMA_PRESET_EXTREME : 0)),
            "liblzma lacks this level");
    window_ = values[Window] ? 1U << values[Window] : options_.dict_size;
    options_.lp = values[LiteralPosition];
    options_.lc = values[LiteralContext] < 0 ? std::min(options_.lc, LZMA_LCLP_MAX - options_.lp)
                                             : values[LiteralContext];
    options_.pb = values[Position];
    if (options_.lc + options_.lp > LZMA_LCLP_MAX) throw Unsupported("lc and lp can add up to 4 at most");
    if (isStream_ && (values[Threads] > 1 || values[Branches]))
      throw Unsupported("liblzma cannot flush a stream that has threads or a branch filter");

    delta_.dist = values[Delta];
    if (values[Branches]) filters_.push_back({branchFilters[values[Branches]], nullptr});
    if (values[Delta]) filters_.push_back({LZMA_FILTER_DELTA, &delta_});
    filters_.push_back({LZMA_FILTER_LZMA2, &options_});
    filters_.push_back({LZMA_VLI_UNKNOWN, nullptr});
    threaded_.threads = values[Threads];
    threaded_.filters = filters_.data();
    threaded_.check = checks[values[Check]];
  }
  ~Xz() {
    lzma_end(&encoder_);
    lzma_end(&decoder_);
  }
  // The streaming encoder can pass lzma_stream_buffer_bound() on noise.
  static size_t bound(size_t size) { return lzma_stream_buffer_bound(size) + size / 64; }
  void restart() { isEncoding_ = isDecoding_ = false; }
  uint64_t window() const { return window_; }
  const char* remark() const {
    return largestBlock_ <= (threaded_.threads - 1) * smallestJob
               ? "a thread gets at least 64 KiB of a message, so some threads had no work"
               : nullptr;
  }

  size_t compress(const Block& block) {
    if (!std::exchange(isEncoding_, isStream_)) startEncoder(isStream_ ? SIZE_MAX / 4 : block.input_size);
    return pour(encoder_, block, isStream_ ? LZMA_SYNC_FLUSH : LZMA_FINISH);
  }
  size_t decompress(const Block& block) {
    if (!std::exchange(isDecoding_, isStream_)) check(lzma_stream_decoder(&decoder_, UINT64_MAX, 0), LZMA_OK);
    return pour(decoder_, block, isStream_ ? LZMA_RUN : LZMA_FINISH);
  }

 private:
  // The encoder clears tables that grow with its dictionary, and by itself gives a thread three dictionaries.
  void startEncoder(size_t size) {
    const size_t share = std::max((size + threaded_.threads - 1) / threaded_.threads, smallestJob);
    threaded_.block_size = share < std::max<size_t>(size_t{3} * window_, 1 << 20) ? share : 0;
    options_.dict_size = std::min<size_t>(window_, std::bit_ceil(share));
    check(threaded_.threads > 1 ? lzma_stream_encoder_mt(&encoder_, &threaded_)
                                : lzma_stream_encoder(&encoder_, filters_.data(), threaded_.check),
          LZMA_OK);
  }

  static size_t pour(lzma_stream& stream, const Block& block, lzma_action action) {
    stream.next_in = block.input;
    stream.avail_in = block.input_size;
    stream.next_out = block.output;
    stream.avail_out = block.output_capacity;
    lzma_ret result = LZMA_OK;
    while (result == LZMA_OK && (action != LZMA_RUN || stream.avail_in > 0))
      result = lzma_code(&stream, action);
    check(result, action == LZMA_RUN ? LZMA_OK : LZMA_STREAM_END);
    return block.output_capacity - stream.avail_out;
  }

  bool isStream_;
  size_t largestBlock_;
  bool isEncoding_ = false;
  bool isDecoding_ = false;
  uint32_t window_;
  lzma_options_lzma options_{};
  lzma_options_delta delta_{};
  std::vector<lzma_filter> filters_;
  lzma_mt threaded_{};
  lzma_stream encoder_{};
  lzma_stream decoder_{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Xz>({
      .library = "liblzma",
      .version = lzma_version_string(),
      .summary = "LZMA2 in the .xz format, by default with its CRC-64",
      .family = family::strong,
      .marker = 6,
      .roughSpeed = {5, 2},
      .levels = {0, 9, 6},
      .parameters = {{"window", "Dictionary size, as a power of two", 12, 30, 0, nullptr},
                     {"extreme", "The slower variant of the level", 0, 1, 0, "off|on"},
                     {"threads", "Threads that compress", 1, 256, 1, nullptr},
                     {"checksum", "The check of each block", 0, 3, 2, "off|crc32|crc64|sha256"},
                     {"bcj", "The filter for a processor's branches", 0, 6, 0,
                      "off|x86|arm64|arm|armthumb|powerpc|sparc"},
                     {"delta", "The delta filter's distance in bytes", 1, 256, 0, nullptr},
                     {"lc", "Bits of the byte before that predict a literal", 0, 4, -1, nullptr},
                     {"lp", "Bits of the position that predict a literal", 0, 4, 0, nullptr},
                     {"pb", "Bits of the position that predict the rest", 0, 4, 2, nullptr}},
  });
}
