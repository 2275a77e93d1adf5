// Needs: PACKAGE libwavpack-dev HEADER wavpack/wavpack.h LINK wavpack
#include <wavpack/wavpack.h>

#include "codecs/support/pcm_view.h"
#include "codecs/support/with_choice.h"
#include "codecs/support/with_remainder.h"

namespace {

using Context = Handle<WavpackContext, WavpackCloseFile>;

WavpackStreamReader64 unseekableReader() {
  WavpackStreamReader64 reader{};
  reader.read_bytes = [](void* client, void* bytes, int32_t most) -> int32_t {
    return BlockCursor::of(client).read(bytes, most);
  };
  reader.push_back_byte = [](void* client, int byte) {
    --BlockCursor::of(client).readAt;
    return byte;
  };
  reader.get_pos = [](void* client) -> int64_t { return BlockCursor::of(client).readAt; };
  reader.get_length = [](void* client) -> int64_t { return BlockCursor::of(client).block.input_size; };
  reader.can_seek = [](void*) { return 0; };
  reader.set_pos_abs = [](void*, int64_t) { return -1; };
  reader.set_pos_rel = [](void*, int64_t, int) { return -1; };
  return reader;
}

class Wavpack : public PcmCoder {
 public:
  explicit Wavpack(const Settings& settings)
      : level_(settings.level),
        extra_(static_cast<int>(settings.values[0])),
        openFlags_(settings.values[1] ? 0 : OPEN_NO_CHECKSUM) {}
  static size_t bound(size_t size) { return size + size / 2 + 4096; }

  size_t compress(const Block& block) {
    const PcmView pcm(block.shape);
    const size_t frames = block.input_size / pcm.frameBytes();
    BlockCursor cursor{block};
    const Context encoder(WavpackOpenFileOutput(
        [](void* client, void* bytes, int32_t count) -> int {
          return BlockCursor::of(client).write(bytes, count);
        },
        &cursor, nullptr));
    const auto check = [&](bool succeeded) { require(succeeded, WavpackGetErrorMessage(encoder)); };
    WavpackConfig config = configFor(block.shape);
    check(WavpackSetConfiguration64(encoder, &config, frames, nullptr) && WavpackPackInit(encoder));
    for (size_t done = 0; done < frames; done += PcmView::framesAtOnce) {
      const size_t count = std::min(frames - done, PcmView::framesAtOnce);
      pcm.widen(block.input + done * pcm.frameBytes(), count * pcm.channels, samples_.data());
      check(WavpackPackSamples(encoder, samples_.data(), count));
    }
    check(WavpackFlushSamples(encoder));
    return cursor.written;
  }

  size_t decompress(const Block& block) {
    const PcmView pcm(block.shape);
    const size_t frames = block.output_capacity / pcm.frameBytes();
    BlockCursor cursor{block};
    char error[128]{};
    WavpackContext* opened = WavpackOpenFileInputEx64(&reader_, &cursor, nullptr, error, openFlags_, 0);
    require(opened, error);
    const Context decoder(opened);
    require(WavpackGetNumChannels(decoder) == static_cast<int>(pcm.channels), "damaged WavPack stream");
    for (size_t done = 0; done < frames; done += PcmView::framesAtOnce) {
      const size_t count = std::min(frames - done, PcmView::framesAtOnce);
      require(
          WavpackUnpackSamples(decoder, samples_.data(), count) == count && WavpackGetNumErrors(decoder) == 0,
          "damaged WavPack stream");
      pcm.narrow(samples_.data(), count * pcm.channels, block.output + done * pcm.frameBytes(),
                 pcm.sampleBytes);
    }
    return block.output_capacity;
  }

 private:
  WavpackConfig configFor(packscope_shape shape) const {
    constexpr int modes[] = {CONFIG_FAST_FLAG, 0, CONFIG_HIGH_FLAG, CONFIG_VERY_HIGH_FLAG};
    constexpr int exponentOfOne = 127;
    const PcmView pcm(shape);
    WavpackConfig config{};
    config.sample_rate = PcmView::sampleRate;
    config.num_channels = static_cast<int>(pcm.channels);
    config.bytes_per_sample = static_cast<int>(pcm.sampleBytes);
    config.bits_per_sample = 8 * config.bytes_per_sample;
    config.float_norm_exp = shape.element == PACKSCOPE_FLOAT32 ? exponentOfOne : 0;
    config.flags = modes[level_ - 1] | CONFIG_PAIR_UNDEF_CHANS | (extra_ ? CONFIG_EXTRA_MODE : 0);
    config.xmode = extra_;
    return config;
  }

  int level_;
  int extra_;
  int openFlags_;
  WavpackStreamReader64 reader_ = unseekableReader();
  std::vector<int32_t> samples_ = std::vector<int32_t>(PcmView::framesAtOnce * PcmView::mostChannels);
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<WithChoice<Wavpack>>>({
      .library = "wavpack",
      .version = WavpackGetLibraryVersionString(),
      .summary = "WavPack's fast, normal, high and very high modes; 16-bit mono by default, remainder stored",
      .family = family::audio,
      .marker = 35,
      .roughSpeed = {50, 25},
      .levels = {1, 4, 2},
      .parameters = {{"extra", "Extra search for filters, which only slows the encoder", 0, 6, 0, nullptr},
                     {"verify", "Check the blocks' checksums when decompressing", 0, 1, 1, "off|on"}},
      .elementTypes = integersTo32Bits | elementSet(PACKSCOPE_FLOAT32),
  });
}
