// Needs: PACKAGE libbrotli-dev CONDA brotli HEADER brotli/encode.h LINK brotlienc brotlidec REQUIRED
#include <brotli/decode.h>
#include <brotli/encode.h>
#include <dlfcn.h>

#include <optional>
#include <span>

#include "codecs/support/adapter.h"

namespace {

// Looked up in the library that is running, since they came with version 1.1.
struct DictionaryCalls {
  template <class Function>
  static Function* find(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
  }

  static constexpr int rawKind = 0;
  void* (*prepare)(int kind, size_t, const uint8_t*, int quality, brotli_alloc_func, brotli_free_func,
                   void*) = find<std::remove_pointer_t<decltype(prepare)>>("BrotliEncoderPrepareDictionary");
  void (*destroy)(void*) = find<void(void*)>("BrotliEncoderDestroyPreparedDictionary");
  int (*toEncoder)(BrotliEncoderState*, const void*) =
      find<int(BrotliEncoderState*, const void*)>("BrotliEncoderAttachPreparedDictionary");
  int (*toDecoder)(BrotliDecoderState*, int kind, size_t, const uint8_t*) =
      find<int(BrotliDecoderState*, int, size_t, const uint8_t*)>("BrotliDecoderAttachDictionary");
};

using Encoder = Handle<BrotliEncoderState, BrotliEncoderDestroyInstance>;
using Decoder = Handle<BrotliDecoderState, BrotliDecoderDestroyInstance>;

// Brotli cannot reset an encoder, so each block or stream makes its own.
class Brotli {
 public:
  explicit Brotli(const Settings& settings)
      : level_(settings.level),
        window_(static_cast<int>(settings.values[0])),
        mode_(static_cast<BrotliEncoderMode>(settings.values[1])),
        isStream_(settings.is_stream),
        dictionary_(settings.dictionary, settings.dictionary_size) {
    if (dictionary_.empty()) return;
    prepared_ = {calls_.prepare(DictionaryCalls::rawKind, dictionary_.size(), dictionary_.data(), level_,
                                nullptr, nullptr, nullptr),
                 calls_.destroy};
    if (!prepared_) throw std::bad_alloc();
  }
  // Only the one-call encoder falls back on storing a block.
  static size_t bound(size_t size) { return BrotliEncoderMaxCompressedSize(size) + size / 16 + 1024; }
  void restart() {
    encoder_.reset();
    decoder_.reset();
  }
  // The two lowest levels take a block at a time.
  uint64_t window() const { return level_ < 2 ? 128 << 10 : uint64_t{1} << window_; }
  const char* remark() const {
    return prepared_ && level_ < 5 ? "Brotli uses a dictionary only from level 5 on" : nullptr;
  }

  size_t compress(const Block& block) {
    size_t room = block.output_capacity;
    if (!isStream_ && !prepared_) {
      require(
          BrotliEncoderCompress(level_, window_, mode_, block.input_size, block.input, &room, block.output),
          "Brotli could not compress the block");
      return room;
    }
    if (!isStream_ || !encoder_) startEncoder();
    Block rest = block;
    require(
        BrotliEncoderCompressStream(*encoder_, isStream_ ? BROTLI_OPERATION_FLUSH : BROTLI_OPERATION_FINISH,
                                    &rest.input_size, &rest.input, &room, &rest.output, nullptr) &&
            rest.input_size == 0 && !BrotliEncoderHasMoreOutput(*encoder_),
        "Brotli could not compress the block");
    return block.output_capacity - room;
  }

  size_t decompress(const Block& block) {
    if (!isStream_ || !decoder_) {
      decoder_.reset();
      decoder_.emplace(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr));
      require(!prepared_ || calls_.toDecoder(*decoder_, DictionaryCalls::rawKind, dictionary_.size(),
                                             dictionary_.data()),
              "Brotli refused the dictionary");
    }
    Block rest = block;
    require(BrotliDecoderDecompressStream(*decoder_, &rest.input_size, &rest.input, &rest.output_capacity,
                                          &rest.output, nullptr) ==
                (isStream_ ? BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT : BROTLI_DECODER_RESULT_SUCCESS),
            "damaged Brotli stream");
    return block.output_capacity - rest.output_capacity;
  }

 private:
  void startEncoder() {
    encoder_.reset();
    encoder_.emplace(BrotliEncoderCreateInstance(nullptr, nullptr, nullptr));
    BrotliEncoderSetParameter(*encoder_, BROTLI_PARAM_QUALITY, level_);
    BrotliEncoderSetParameter(*encoder_, BROTLI_PARAM_LGWIN, window_);
    BrotliEncoderSetParameter(*encoder_, BROTLI_PARAM_MODE, mode_);
    require(!prepared_ || calls_.toEncoder(*encoder_, prepared_.get()), "Brotli refused the dictionary");
  }

  int level_;
  int window_;
  BrotliEncoderMode mode_;
  bool isStream_;
  std::span<const uint8_t> dictionary_;
  DictionaryCalls calls_;
  std::unique_ptr<void, void (*)(void*)> prepared_{nullptr, nullptr};
  std::optional<Encoder> encoder_;
  std::optional<Decoder> decoder_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  const uint32_t version = BrotliEncoderVersion();
  return describe<Brotli>({
      .library = "brotli",
      .version = dotted(version >> 24, (version >> 12) & 0xFFF, version & 0xFFF),
      .summary = "Brotli streams; it takes a dictionary from version 1.1 on",
      .family = family::general,
      .marker = 5,
      .roughSpeed = {600, 0.5},
      .levels = {BROTLI_MIN_QUALITY, BROTLI_MAX_QUALITY, BROTLI_DEFAULT_QUALITY},
      .parameters = {{"window", "Window size, as a power of two", 10, 24, BROTLI_DEFAULT_WINDOW, nullptr},
                     {"mode", "The kind of data", 0, 2, 0, "generic|text|font"}},
      .maxDictionary = DictionaryCalls().prepare ? 16U << 20 : 0,
  });
}
