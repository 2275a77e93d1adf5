// Needs: PACKAGE liblzma-dev CONDA liblzma-devel HEADER lzma.h LINK lzma REQUIRED
#include <lzma.h>

#include <array>

#include "codecs/support/adapter.h"

namespace {

void check(lzma_ret result, lzma_ret expected) {
  if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
  if (result != expected) throw std::runtime_error("liblzma's error " + std::to_string(result));
}

// Starting a coder on a stream that was used before reuses its memory.
class Xz {
 public:
  explicit Xz(const Settings& settings) {
    require(!lzma_lzma_preset(&options_, settings.level | (settings.values[1] ? LZMA_PRESET_EXTREME : 0)),
            "liblzma lacks this level");
    if (settings.values[0]) options_.dict_size = 1U << settings.values[0];
    threaded_.threads = settings.values[2];
    threaded_.filters = filters_.data();
    threaded_.check = LZMA_CHECK_CRC64;
  }
  ~Xz() {
    lzma_end(&encoder_);
    lzma_end(&decoder_);
  }
  // The streaming encoder can pass lzma_stream_buffer_bound() on noise.
  static size_t bound(size_t size) { return lzma_stream_buffer_bound(size) + size / 64; }
  size_t compress(const Block& block) {
    check(threaded_.threads > 1 ? lzma_stream_encoder_mt(&encoder_, &threaded_)
                                : lzma_stream_encoder(&encoder_, filters_.data(), LZMA_CHECK_CRC64),
          LZMA_OK);
    return finish(encoder_, block);
  }
  size_t decompress(const Block& block) {
    check(lzma_stream_decoder(&decoder_, UINT64_MAX, 0), LZMA_OK);
    return finish(decoder_, block);
  }

 private:
  static size_t finish(lzma_stream& stream, const Block& block) {
    stream.next_in = block.input;
    stream.avail_in = block.input_size;
    stream.next_out = block.output;
    stream.avail_out = block.output_capacity;
    lzma_ret result = LZMA_OK;
    while (result == LZMA_OK) result = lzma_code(&stream, LZMA_FINISH);
    check(result, LZMA_STREAM_END);
    return stream.total_out;
  }

  lzma_options_lzma options_{};
  std::array<lzma_filter, 2> filters_{{{LZMA_FILTER_LZMA2, &options_}, {LZMA_VLI_UNKNOWN, nullptr}}};
  lzma_mt threaded_{};
  lzma_stream encoder_{};
  lzma_stream decoder_{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Xz>({
      .library = "liblzma",
      .version = lzma_version_string(),
      .summary = "LZMA2 in the .xz format, with its CRC-64",
      .family = family::strong,
      .marker = 6,
      .roughSpeed = {5, 2},
      .levels = {0, 9, 6},
      .parameters = {{"window", "Dictionary size, as a power of two", 12, 30, 0, nullptr},
                     {"extreme", "The slower variant of the level", 0, 1, 0, "off|on"},
                     {"threads", "Threads that compress", 1, 256, 1, nullptr}},
  });
}
