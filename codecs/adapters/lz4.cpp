// Needs: PACKAGE liblz4-dev CONDA lz4-c HEADER lz4.h LINK lz4 REQUIRED
#include "codecs/support/lz4_block.h"

namespace {

struct FastEncoder {
  explicit FastEncoder(const Settings& settings) : acceleration(static_cast<int>(settings.values[0])) {}
  int alone(const char* input, char* output, int size, int room) {
    return LZ4_compress_fast_extState(&state, input, output, size, room, acceleration);
  }
  int next(const char* input, char* output, int size, int room) {
    return LZ4_compress_fast_continue(&state, input, output, size, room, acceleration);
  }
  void load(const char* dictionary, int size) { LZ4_loadDict(&state, dictionary, size); }
  int save(char* dictionary, int room) { return LZ4_saveDict(&state, dictionary, room); }

  int acceleration;
  LZ4_stream_t state{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Lz4Block<FastEncoder>>({
      .library = "lz4",
      .version = LZ4_versionString(),
      .summary = "LZ4's block format",
      .family = family::fast,
      .marker = 2,
      .roughSpeed = {1000},
      .parameters = {{"acceleration", "Higher is faster and larger", 1, 65537, 1, nullptr}},
      .maxInput = LZ4_MAX_INPUT_SIZE,
      .maxDictionary = Lz4Block<FastEncoder>::reach,
      .window = 64 << 10,
  });
}
