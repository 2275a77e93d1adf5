// Needs: PACKAGE liblz4-dev CONDA lz4-c HEADER lz4.h LINK lz4 REQUIRED
#include "codecs/support/lz4_block.h"

namespace {

class Lz4 : public Lz4Block {
 public:
  explicit Lz4(const Settings& settings) : acceleration_(static_cast<int>(settings.values[0])) {}
  size_t compress(const Block& block) {
    return encode(LZ4_compress_fast_extState, &state_, block, acceleration_);
  }

 private:
  int acceleration_;
  LZ4_stream_t state_{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Lz4>({
      .library = "lz4",
      .version = LZ4_versionString(),
      .summary = "LZ4's block format",
      .family = family::fast,
      .marker = 2,
      .roughSpeed = {1000},
      .parameters = {{"acceleration", "Higher is faster and larger", 1, 65537, 1, nullptr}},
      .maxInput = LZ4_MAX_INPUT_SIZE,
  });
}
