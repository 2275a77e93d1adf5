#include <gnu/libc-version.h>

#include "codecs/support/adapter.h"

namespace {

struct Memcpy {
  static size_t bound(size_t size) { return size; }
  static size_t compress(const Block& block) {
    std::memcpy(block.output, block.input, block.input_size);
    return block.input_size;
  }
  static size_t decompress(const Block& block) {
    require(block.input_size <= block.output_capacity, "the block is too long");
    return compress(block);
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Memcpy>({
      .library = "glibc",
      .version = gnu_get_libc_version(),
      .summary = "A plain copy: the speed that no codec passes",
      .family = family::limit,
      .marker = 8,
      .roughSpeed = {10000},
  });
}
