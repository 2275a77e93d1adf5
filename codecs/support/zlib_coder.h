// For zlib and zlib-ng. It comes after the library's header, and after ZLIB(name), which gives a name its
// prefix.
#pragma once

#include <span>

#include "codecs/support/adapter.h"

template <class Stream>
class ZlibCoder {
 public:
  enum { Window, Strategy, Format, Memory };
  enum { AsZlib, Raw, AsGzip };

  static Description describedAs(Description library) {
    library.levels = {0, 9, 6};
    library.parameters = {
        {"window", "Window size, as a power of two", 9, 15, 15, nullptr},
        {"strategy", "What the encoder looks for", 0, 4, 0, "default|filtered|huffman|rle|fixed"},
        {"format", "What goes around it: an Adler-32, nothing, or a CRC-32", 0, 2, AsZlib, "zlib|raw|gzip"},
        {"memory", "The size of the encoder's tables", 1, 9, 8, nullptr}};
    library.maxInput = 3ULL << 30;  // The bound has to fit in the stream's 32-bit counts.
    library.maxDictionary = 32 << 10;
    return library;
  }

  explicit ZlibCoder(const Settings& settings)
      : dictionary_(settings.dictionary, settings.dictionary_size),
        isRaw_(settings.values[Format] == Raw),
        isStream_(settings.is_stream) {
    if (settings.dictionary && settings.values[Format] == AsGzip)
      throw Unsupported("the gzip format has no dictionary");
    const auto windowFor = [&](int64_t bits) {
      return static_cast<int>(isRaw_ ? -bits : settings.values[Format] == AsGzip ? bits + 16 : bits);
    };
    require(ZLIB(deflateInit2)(&encoder_, settings.level, Z_DEFLATED, windowFor(settings.values[Window]),
                               static_cast<int>(settings.values[Memory]),
                               static_cast<int>(settings.values[Strategy])) == Z_OK &&
                ZLIB(inflateInit2)(&decoder_, windowFor(15)) == Z_OK,
            "the library could not start");
  }
  ~ZlibCoder() {
    ZLIB(deflateEnd)(&encoder_);
    ZLIB(inflateEnd)(&decoder_);
  }
  // Without a stream to ask, the library allows for any settings.
  static size_t bound(size_t size) { return ZLIB(deflateBound)(nullptr, size) + 48; }
  static uint64_t window() { return 32 << 10; }
  void restart() {
    ZLIB(deflateReset)(&encoder_);
    ZLIB(inflateReset)(&decoder_);
  }

  size_t compress(const Block& block) {
    if (!isStream_) ZLIB(deflateReset)(&encoder_);
    if (!dictionary_.empty())
      check(ZLIB(deflateSetDictionary)(&encoder_, dictionary_.data(), dictionary_.size()), Z_OK);
    attach(encoder_, block);
    return finish(ZLIB(deflate)(&encoder_, flush()), encoder_, block);
  }

  size_t decompress(const Block& block) {
    if (!isStream_) ZLIB(inflateReset)(&decoder_);
    attach(decoder_, block);
    // Raw Deflate has no header that asks for it.
    int result = isRaw_ && !dictionary_.empty() ? Z_NEED_DICT : ZLIB(inflate)(&decoder_, flush());
    if (result == Z_NEED_DICT && !dictionary_.empty()) {
      check(ZLIB(inflateSetDictionary)(&decoder_, dictionary_.data(), dictionary_.size()), Z_OK);
      result = ZLIB(inflate)(&decoder_, flush());
    }
    return finish(result, decoder_, block);
  }

 private:
  int flush() const { return isStream_ ? Z_SYNC_FLUSH : Z_FINISH; }

  static void check(int result, int expected) {
    if (result != expected) throw std::runtime_error(ZLIB(zError)(result));
  }

  static void attach(Stream& stream, const Block& block) {
    stream.next_in = inputAs<uint8_t>(block);
    stream.avail_in = block.input_size;
    stream.next_out = block.output;
    stream.avail_out = block.output_capacity;
  }

  size_t finish(int result, const Stream& stream, const Block& block) const {
    check(result, isStream_ ? Z_OK : Z_STREAM_END);
    require(stream.avail_in == 0, "the message is longer than its room");
    return block.output_capacity - stream.avail_out;
  }

  std::span<const uint8_t> dictionary_;
  bool isRaw_;
  bool isStream_;
  Stream encoder_{};
  Stream decoder_{};
};
