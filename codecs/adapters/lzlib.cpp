// Needs: PACKAGE liblz-dev HEADER lzlib.h LINK lz
#include <cstdint>  // lzlib.h needs it first.

#include <lzlib.h>

#include <algorithm>

#include "codecs/support/adapter.h"

namespace {

struct Preset {
  size_t window;
  int longestMatch;
};

// The library has no levels, so these are the lzip program's. The first pair selects the fast encoder.
constexpr Preset presets[] = {{65535, 16},   {1 << 20, 5},  {3 << 19, 6},  {1 << 21, 8},   {3 << 20, 12},
                              {1 << 22, 20}, {1 << 23, 36}, {1 << 24, 68}, {3 << 23, 132}, {1 << 25, 273}};
constexpr uint64_t unlimitedMember = INT64_MAX;

LZ_Encoder* openEncoder(const Settings& settings) {
  Preset preset = presets[settings.level];
  if (settings.level > 0)
    preset.window = std::clamp<size_t>(settings.largest_block, LZ_min_dictionary_size(), preset.window);
  return LZ_compress_open(static_cast<int>(preset.window), preset.longestMatch, unlimitedMember);
}

template <auto Write, auto Finish, auto Read, auto Finished, class Stream>
size_t pump(Stream* stream, const Block& block, const char* failure) {
  const auto asInt = [](size_t size) { return static_cast<int>(std::min<size_t>(size, INT32_MAX)); };
  size_t read = 0;
  size_t written = 0;
  while (true) {
    int taken = 0;
    if (read < block.input_size) {
      taken = Write(stream, block.input + read, asInt(block.input_size - read));
      require(taken >= 0, failure);
      read += taken;
      if (read == block.input_size) Finish(stream);
    }
    const int given = Read(stream, block.output + written, asInt(block.output_capacity - written));
    require(given >= 0, failure);
    written += given;
    if (Finished(stream) == 1) return written;
    require(taken > 0 || given > 0, failure);
  }
}

class Lzlib {
 public:
  explicit Lzlib(const Settings& settings) : encoder_(openEncoder(settings)) {
    require(LZ_compress_errno(encoder_) == LZ_ok && LZ_decompress_errno(decoder_) == LZ_ok,
            "lzlib could not start");
  }
  static size_t bound(size_t size) { return size + size / 3 + 128; }
  size_t compress(const Block& block) {
    if (LZ_compress_finished(encoder_) == 1)
      require(LZ_compress_restart_member(encoder_, unlimitedMember) == 0, "lzlib could not start again");
    return pump<LZ_compress_write, LZ_compress_finish, LZ_compress_read, LZ_compress_finished, LZ_Encoder>(
        encoder_, block, "lzlib could not compress the block");
  }
  size_t decompress(const Block& block) {
    LZ_decompress_reset(decoder_);
    return pump<LZ_decompress_write, LZ_decompress_finish, LZ_decompress_read, LZ_decompress_finished,
                LZ_Decoder>(decoder_, block, "damaged lzip member");
  }

 private:
  Handle<LZ_Encoder, LZ_compress_close> encoder_;
  Handle<LZ_Decoder, LZ_decompress_close> decoder_{LZ_decompress_open()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Lzlib>({
      .library = "lzlib",
      .version = LZ_version(),
      .summary = "LZMA in the lzip format, with its CRC-32, at the lzip program's levels",
      .family = family::strong,
      .marker = 19,
      .roughSpeed = {25, 2},
      .levels = {0, 9, 6},
  });
}
