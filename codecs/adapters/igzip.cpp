// Needs: PACKAGE libisal-dev CONDA isa-l HEADER isa-l/igzip_lib.h LINK isal
#include <isa-l/igzip_lib.h>

#include "codecs/support/adapter.h"

namespace {

constexpr size_t workBytes[] = {ISAL_DEF_LVL0_DEFAULT, ISAL_DEF_LVL1_DEFAULT, ISAL_DEF_LVL2_DEFAULT,
                                ISAL_DEF_LVL3_DEFAULT};

class Igzip {
 public:
  explicit Igzip(const Settings& settings) : level_(settings.level), work_(workBytes[level_]) {}
  static size_t bound(size_t size) { return size + size / 1000 + ISAL_DEF_MAX_HDR_SIZE; }
  size_t compress(const Block& block) {
    isal_deflate_stateless_init(&encoder_);
    encoder_.level = level_;
    encoder_.level_buf = work_.data();
    encoder_.level_buf_size = work_.size();
    encoder_.gzip_flag = IGZIP_ZLIB;
    encoder_.end_of_stream = 1;
    attach(encoder_, block);
    require(isal_deflate_stateless(&encoder_) == COMP_OK, "igzip could not compress the block");
    return encoder_.total_out;
  }
  size_t decompress(const Block& block) {
    isal_inflate_init(&decoder_);
    decoder_.crc_flag = ISAL_ZLIB;
    attach(decoder_, block);
    require(isal_inflate_stateless(&decoder_) == ISAL_DECOMP_OK, "damaged zlib stream");
    return decoder_.total_out;
  }

 private:
  template <class Stream>
  static void attach(Stream& stream, const Block& block) {
    stream.next_in = inputAs<uint8_t>(block);
    stream.avail_in = block.input_size;
    stream.next_out = block.output;
    stream.avail_out = block.output_capacity;
  }

  int level_;
  std::vector<uint8_t> work_;
  isal_zstream encoder_{};
  inflate_state decoder_{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Igzip>({
      .library = "isa-l",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary = "Deflate in the zlib format, with its Adler-32; level 0 compresses too",
      .family = family::fast,
      .marker = 14,
      .roughSpeed = {400, 100},
      .levels = {0, 3, 2},
      .maxInput = INT32_MAX,
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}
