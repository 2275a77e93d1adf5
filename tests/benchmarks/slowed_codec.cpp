// Snappy, made slower by a known share: EXTRA_WORK_name=20 compresses a fifth of the input a second time.
#include <snappy-c.h>

#include <cstdlib>

#include "codecs/support/adapter.h"

namespace {

class Slowed {
 public:
  explicit Slowed(const Settings& /*settings*/) {
    if (const char* percent = std::getenv("EXTRA_WORK_" PACKSCOPE_CODEC_NAME))
      extraPercent_ = std::stoul(percent);
  }
  static size_t bound(size_t size) { return snappy_max_compressed_length(size); }

  size_t compress(const Block& block) const {
    size_t written = block.output_capacity;
    snappy_compress(inputAs(block), block.input_size * extraPercent_ / 100, outputAs(block), &written);
    written = block.output_capacity;
    snappy_compress(inputAs(block), block.input_size, outputAs(block), &written);
    return written;
  }
  static size_t decompress(const Block& block) {
    size_t written = block.output_capacity;
    snappy_uncompress(inputAs(block), block.input_size, outputAs(block), &written);
    return written;
  }

 private:
  size_t extraPercent_ = 0;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Slowed>({.library = "slowed",
                           .version = "1",
                           .summary = "For benchmarks",
                           .family = "Tests",
                           .marker = 0,
                           .roughSpeed = {900}});
}
