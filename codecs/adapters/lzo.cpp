// Needs: PACKAGE liblzo2-dev CONDA lzo HEADER lzo/lzo1x.h LINK lzo2
#include <lzo/lzo1x.h>

#include <span>

#include "codecs/support/adapter.h"

namespace {

class Lzo {
 public:
  explicit Lzo(const Settings& settings)
      : level_(settings.level),
        dictionary_(settings.dictionary, settings.dictionary_size),
        work_(level_ ? LZO1X_999_MEM_COMPRESS : LZO1X_1_MEM_COMPRESS) {
    if (level_ == 0 && settings.dictionary) throw Unsupported("LZO takes a dictionary only at levels 1 to 9");
    static const int started = lzo_init();
    require(started == LZO_E_OK, "LZO could not start");
  }
  static size_t bound(size_t size) { return size + size / 16 + 67; }
  size_t compress(const Block& block) {
    lzo_uint written = 0;
    const int result =
        level_ ? lzo1x_999_compress_level(block.input, block.input_size, block.output, &written, work_.data(),
                                          dictionary_.data(), dictionary_.size(), nullptr, level_)
               : lzo1x_1_compress(block.input, block.input_size, block.output, &written, work_.data());
    require(result == LZO_E_OK, "LZO could not compress the block");
    return written;
  }
  size_t decompress(const Block& block) const {
    lzo_uint written = block.output_capacity;
    const int result =
        dictionary_.empty()
            ? lzo1x_decompress_safe(block.input, block.input_size, block.output, &written, nullptr)
            : lzo1x_decompress_dict_safe(block.input, block.input_size, block.output, &written, nullptr,
                                         dictionary_.data(), dictionary_.size());
    require(result == LZO_E_OK, "damaged LZO block");
    return written;
  }

 private:
  int level_;
  std::span<const uint8_t> dictionary_;
  std::vector<uint8_t> work_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Lzo>({
      .library = "lzo",
      .version = lzo_version_string(),
      .summary = "Raw LZO1X: level 0 is LZO1X-1, and 1 to 9 are the levels of LZO1X-999",
      .family = family::fast,
      .marker = 16,
      .roughSpeed = {700, 5},
      .levels = {0, 9, 0},
      .maxDictionary = 0xBFFF,  // The farthest that a match reaches.
      .window = 48 << 10,
  });
}
