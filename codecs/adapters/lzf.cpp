// Needs: PACKAGE liblzf-dev CONDA liblzf HEADER lzf.h SUBFOLDER liblzf LINK lzf
#include <lzf.h>

#include "codecs/support/adapter.h"

namespace {

struct Lzf {
  // A byte for every 32 literals, and the encoder gives up a few bytes before the end.
  static size_t bound(size_t size) { return size + size / 32 + 16; }
  static size_t compress(const Block& block) {
    const size_t written = lzf_compress(block.input, block.input_size, block.output, block.output_capacity);
    require(written > 0, "LZF could not compress the block");
    return written;
  }
  static size_t decompress(const Block& block) {
    const size_t written = lzf_decompress(block.input, block.input_size, block.output, block.output_capacity);
    require(written > 0, "damaged LZF block");
    return written;
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Lzf>({
      .library = "liblzf",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary = "Raw LZF; its hash table is not cleared, so sizes can differ slightly between runs",
      .family = family::fast,
      .marker = 15,
      .roughSpeed = {150},
      .maxInput = 3ULL << 30,  // The bound has to fit in 32 bits.
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
      .window = 8 << 10,
  });
}
