// Needs: PACKAGE liblz4-dev CONDA lz4-c HEADER lz4hc.h LINK lz4 REQUIRED
#include <lz4hc.h>

#include "codecs/support/lz4_block.h"

namespace {

struct HighEncoder {
  explicit HighEncoder(const Settings& settings) : level(settings.level) {
    LZ4_initStreamHC(&state, sizeof state);
  }
  // The one-call encoder would clear all 256 KiB of the state.
  int alone(const char* input, char* output, int size, int room) {
    LZ4_resetStreamHC_fast(&state, level);
    return next(input, output, size, room);
  }
  int next(const char* input, char* output, int size, int room) {
    return LZ4_compress_HC_continue(&state, input, output, size, room);
  }
  void load(const char* dictionary, int size) {
    LZ4_resetStreamHC_fast(&state, level);
    LZ4_loadDictHC(&state, dictionary, size);
  }
  int save(char* dictionary, int room) { return LZ4_saveDictHC(&state, dictionary, room); }

  int level;
  LZ4_streamHC_t state;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Lz4Block<HighEncoder>>({
      .library = "lz4",
      .version = LZ4_versionString(),
      .summary = "LZ4's block format, from a slower and stronger encoder",
      .family = family::general,
      .marker = 3,
      .roughSpeed = {80, 10},
      .levels = {1, LZ4HC_CLEVEL_MAX, LZ4HC_CLEVEL_DEFAULT},
      .maxInput = LZ4_MAX_INPUT_SIZE,
      .maxDictionary = Lz4Block<HighEncoder>::reach,
      .window = 64 << 10,
  });
}
