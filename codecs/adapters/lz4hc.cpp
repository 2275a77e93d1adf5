// Needs: PACKAGE liblz4-dev CONDA lz4-c HEADER lz4hc.h LINK lz4 REQUIRED
#include <lz4hc.h>

#include "codecs/support/lz4_block.h"

namespace {

class Lz4Hc : public Lz4Block {
 public:
  explicit Lz4Hc(const Settings& settings) : level_(settings.level) {}
  size_t compress(const Block& block) { return encode(LZ4_compress_HC_extStateHC, &state_, block, level_); }

 private:
  int level_;
  LZ4_streamHC_t state_{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Lz4Hc>({
      .library = "lz4",
      .version = LZ4_versionString(),
      .summary = "LZ4's block format, from a slower and stronger encoder",
      .family = family::general,
      .marker = 3,
      .roughSpeed = {80, 10},
      .levels = {1, LZ4HC_CLEVEL_MAX, LZ4HC_CLEVEL_DEFAULT},
      .maxInput = LZ4_MAX_INPUT_SIZE,
  });
}
