// Needs: PACKAGE liblz-dev HEADER lzlib.h LINK lz
#include <cstdint>  // lzlib.h needs it first.

#include <lzlib.h>

#include <algorithm>
#include <utility>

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
  if (settings.level > 0 && !settings.is_stream)
    preset.window = std::clamp<size_t>(settings.largest_block, LZ_min_dictionary_size(), preset.window);
  return LZ_compress_open(static_cast<int>(preset.window), preset.longestMatch, unlimitedMember);
}

int asInt(size_t size) { return static_cast<int>(std::min<size_t>(size, INT32_MAX)); }

// Goes on until nothing moves. `end` is called after the last byte has gone in.
template <auto Write, auto Read, class Stream, class End>
size_t pump(Stream* stream, const Block& block, End end, const char* failure) {
  size_t read = 0;
  size_t written = 0;
  while (true) {
    int taken = 0;
    if (read < block.input_size) {
      taken = Write(stream, block.input + read, asInt(block.input_size - read));
      require(taken >= 0, failure);
      read += taken;
      if (read == block.input_size) end(stream);
    }
    const int given = Read(stream, block.output + written, asInt(block.output_capacity - written));
    require(given >= 0, failure);
    written += given;
    if (taken == 0 && given == 0) break;
  }
  require(read == block.input_size, failure);
  return written;
}

class Lzlib {
 public:
  explicit Lzlib(const Settings& settings) : isStream_(settings.is_stream), encoder_(openEncoder(settings)) {
    require(LZ_compress_errno(encoder_) == LZ_ok && LZ_decompress_errno(decoder_) == LZ_ok,
            "lzlib could not start");
  }
  static size_t bound(size_t size) { return size + size / 3 + 128; }
  void restart() { isEncoding_ = isDecoding_ = false; }

  size_t compress(const Block& block) {
    constexpr const char* failure = "lzlib could not compress the block";
    if (!std::exchange(isEncoding_, isStream_) && LZ_compress_total_in_size(encoder_) > 0) {
      // Only a finished member can be followed by another, so the last stream's end is written and dropped.
      LZ_compress_finish(encoder_);
      while (LZ_compress_read(encoder_, block.output, asInt(block.output_capacity)) > 0) continue;
      require(LZ_compress_restart_member(encoder_, unlimitedMember) == 0, "lzlib could not start again");
    }
    const size_t written = pump<LZ_compress_write, LZ_compress_read, LZ_Encoder>(
        encoder_, block, isStream_ ? LZ_compress_sync_flush : LZ_compress_finish, failure);
    require(isStream_ || LZ_compress_finished(encoder_) == 1, failure);
    return written;
  }

  size_t decompress(const Block& block) {
    constexpr const char* damaged = "damaged lzip member";
    if (!std::exchange(isDecoding_, isStream_)) LZ_decompress_reset(decoder_);
    const auto end = [this](LZ_Decoder* decoder) {
      if (!isStream_) LZ_decompress_finish(decoder);
    };
    const size_t written =
        pump<LZ_decompress_write, LZ_decompress_read, LZ_Decoder>(decoder_, block, end, damaged);
    require(isStream_ || LZ_decompress_finished(decoder_) == 1, damaged);
    return written;
  }

 private:
  bool isStream_;
  bool isEncoding_ = false;
  bool isDecoding_ = false;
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
