// Needs: PACKAGE libsnappy-dev CONDA snappy HEADER snappy-c.h LINK snappy REQUIRED
#include <snappy-c.h>

#include "codecs/support/adapter.h"

namespace {

struct Snappy {
  static size_t bound(size_t size) { return snappy_max_compressed_length(size); }
  static size_t compress(const Block& block) {
    size_t written = block.output_capacity;
    require(snappy_compress(inputAs(block), block.input_size, outputAs(block), &written) == SNAPPY_OK,
            "Snappy could not compress the block");
    return written;
  }
  static size_t decompress(const Block& block) {
    size_t written = block.output_capacity;
    require(snappy_uncompress(inputAs(block), block.input_size, outputAs(block), &written) == SNAPPY_OK,
            "damaged Snappy block");
    return written;
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Snappy>({
      .library = "snappy",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary = "Snappy's raw format",
      .family = family::fast,
      .marker = 7,
      .roughSpeed = {900},
      .maxInput = 3ULL << 30,  // The decoder can loop for ever on a stream of 4 GiB.
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
      .window = 64 << 10,
  });
}
