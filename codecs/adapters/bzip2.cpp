// Needs: PACKAGE libbz2-dev CONDA bzip2 HEADER bzlib.h LINK bz2
#include <bzlib.h>

#include "codecs/support/adapter.h"

namespace {

class Bzip2 {
 public:
  explicit Bzip2(const Settings& settings) : level_(settings.level) {}
  uint64_t window() const { return level_ * 100'000; }
  static size_t bound(size_t size) { return size + size / 100 + 601; }
  size_t compress(const Block& block) const {
    unsigned written = block.output_capacity;
    require(BZ2_bzBuffToBuffCompress(outputAs(block), &written, inputAs(block), block.input_size, level_, 0,
                                     0) == BZ_OK,
            "bzip2 could not compress the block");
    return written;
  }
  static size_t decompress(const Block& block) {
    unsigned written = block.output_capacity;
    require(BZ2_bzBuffToBuffDecompress(outputAs(block), &written, inputAs(block), block.input_size, 0, 0) ==
                BZ_OK,
            "damaged bzip2 stream");
    return written;
  }

 private:
  int level_;
};

std::string versionWithoutDate() {
  const std::string text = BZ2_bzlibVersion();
  return text.substr(0, text.find(','));
}

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Bzip2>({
      .library = "bzip2",
      .version = versionWithoutDate(),
      .summary = "bzip2 streams, with their CRCs; the level is the block size in 100 kB",
      .family = family::strong,
      .marker = 10,
      .roughSpeed = {12, 11},
      .levels = {1, 9, 9},
      .maxInput = 3ULL << 30,  // The bound has to fit in 32 bits.
  });
}
