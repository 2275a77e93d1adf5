// Needs: PACKAGE libisal-dev CONDA isa-l HEADER isa-l/igzip_lib.h LINK isal
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <span>

#include "codecs/support/adapter.h"

namespace {

constexpr size_t workBytes[] = {ISAL_DEF_LVL0_DEFAULT, ISAL_DEF_LVL1_DEFAULT, ISAL_DEF_LVL2_DEFAULT,
                                ISAL_DEF_LVL3_DEFAULT};

struct Format {
  uint16_t encoded;
  uint32_t decoded;
};

constexpr Format formats[] = {
    {IGZIP_ZLIB, ISAL_ZLIB}, {IGZIP_DEFLATE, ISAL_DEFLATE}, {IGZIP_GZIP, ISAL_GZIP}};

// The stateless calls are faster and can store, but take neither a dictionary nor a stream.
class Igzip {
 public:
  explicit Igzip(const Settings& settings)
      : level_(settings.level),
        format_(formats[settings.values[0]]),
        isStream_(settings.is_stream),
        dictionary_(const_cast<uint8_t*>(settings.dictionary), settings.dictionary_size),
        work_(workBytes[level_]) {
    if (dictionary_.empty()) return;
    if (format_.encoded == IGZIP_GZIP) throw Unsupported("the gzip format has no dictionary");
    if (format_.encoded == IGZIP_ZLIB) {
      // The library's own header names no dictionary, and 2.30 writes the Adler-32 of one backwards.
      format_.encoded = IGZIP_ZLIB_NO_HDR;
      header_ = {0x78, 0x20};
      const uint32_t id = isal_adler32(1, dictionary_.data(), dictionary_.size());
      for (const int shift : {24, 16, 8, 0}) header_.push_back(static_cast<uint8_t>(id >> shift));
    }
    startEncoder();
    primed_ = std::make_unique<isal_dict>();
    require(isal_deflate_process_dict(&encoder_, primed_.get(), dictionary_.data(), dictionary_.size()) ==
                COMP_OK,
            "igzip refused the dictionary");
  }
  // Where it does not store, a byte's code can take 15 bits.
  size_t bound(size_t size) const {
    return isStateless() ? size + size / 1000 + ISAL_DEF_MAX_HDR_SIZE : 2 * (size + ISAL_DEF_MAX_HDR_SIZE);
  }
  void restart() {
    startEncoder();
    startDecoder();
  }

  size_t compress(const Block& block) {
    constexpr const char* failure = "igzip could not compress the block";
    if (!isStream_) startEncoder();
    if (primed_) require(isal_deflate_reset_dict(&encoder_, primed_.get()) == COMP_OK, failure);
    attach(encoder_, block);
    encoder_.next_out = std::ranges::copy(header_, block.output).out;
    encoder_.avail_out -= header_.size();
    require(isStateless() ? isal_deflate_stateless(&encoder_) == COMP_OK
                          : isal_deflate(&encoder_) == COMP_OK && encoder_.avail_in == 0 &&
                                encoder_.internal_state.state == (isStream_ ? ZSTATE_NEW_HDR : ZSTATE_END),
            failure);
    return encoder_.next_out - block.output;
  }

  size_t decompress(const Block& block) {
    constexpr const char* damaged = "damaged Deflate stream";
    if (!isStream_) startDecoder();
    attach(decoder_, block);
    if (!header_.empty()) require(isal_inflate(&decoder_) == ISAL_NEED_DICT, damaged);
    if (primed_)
      require(isal_inflate_set_dict(&decoder_, dictionary_.data(), dictionary_.size()) == COMP_OK, damaged);
    require(isStateless()
                ? isal_inflate_stateless(&decoder_) == ISAL_DECOMP_OK
                : isal_inflate(&decoder_) == ISAL_DECOMP_OK &&
                      (isStream_ ? decoder_.avail_in == 0 : decoder_.block_state == ISAL_BLOCK_FINISH),
            damaged);
    return decoder_.next_out - block.output;
  }

 private:
  bool isStateless() const { return !isStream_ && dictionary_.empty(); }

  void startEncoder() {
    (isStateless() ? isal_deflate_stateless_init : isal_deflate_init)(&encoder_);
    encoder_.level = level_;
    encoder_.level_buf = work_.data();
    encoder_.level_buf_size = work_.size();
    encoder_.gzip_flag = format_.encoded;
    encoder_.end_of_stream = !isStream_;
    encoder_.flush = isStream_ ? SYNC_FLUSH : NO_FLUSH;
  }
  void startDecoder() {
    isal_inflate_init(&decoder_);
    decoder_.crc_flag = format_.decoded;
  }

  template <class Stream>
  static void attach(Stream& stream, const Block& block) {
    stream.next_in = inputAs<uint8_t>(block);
    stream.avail_in = block.input_size;
    stream.next_out = block.output;
    stream.avail_out = std::min<size_t>(block.output_capacity, UINT32_MAX);
  }

  int level_;
  Format format_;
  bool isStream_;
  std::span<uint8_t> dictionary_;
  std::unique_ptr<isal_dict> primed_;
  std::vector<uint8_t> header_;
  std::vector<uint8_t> work_;
  isal_zstream encoder_{};
  inflate_state decoder_{};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Igzip>({
      .library = "isa-l",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary = "Deflate, by default in the zlib format with its Adler-32; level 0 compresses too",
      .family = family::fast,
      .marker = 14,
      .roughSpeed = {400, 100},
      .levels = {0, 3, 2},
      .parameters = {{"format", "What goes around it: an Adler-32, nothing, or a CRC-32", 0, 2, 0,
                      "zlib|raw|gzip"}},
      .maxInput = INT32_MAX,
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
      .maxDictionary = ISAL_DEF_HIST_SIZE,
      .window = 32 << 10,
  });
}
