// Needs: PACKAGE libflac-dev CONDA libflac HEADER FLAC/stream_encoder.h LINK FLAC
#include <FLAC/stream_decoder.h>
#include <FLAC/stream_encoder.h>

#include "codecs/support/pcm_view.h"
#include "codecs/support/with_choice.h"
#include "codecs/support/with_remainder.h"

// The library exports it for the flac program, but its public headers do not declare it.
extern "C" FLAC__bool FLAC__stream_encoder_set_do_md5(FLAC__StreamEncoder* encoder, FLAC__bool value);

namespace {

FLAC__StreamEncoderWriteStatus writeStream(const FLAC__StreamEncoder*, const FLAC__byte* bytes, size_t count,
                                           uint32_t, uint32_t, void* client) {
  return BlockCursor::of(client).write(bytes, count) ? FLAC__STREAM_ENCODER_WRITE_STATUS_OK
                                                     : FLAC__STREAM_ENCODER_WRITE_STATUS_FATAL_ERROR;
}

// The encoder goes back to complete the header.
FLAC__StreamEncoderSeekStatus seekStream(const FLAC__StreamEncoder*, FLAC__uint64 offset, void* client) {
  BlockCursor::of(client).writeAt = offset;
  return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
}

FLAC__StreamEncoderTellStatus tellStream(const FLAC__StreamEncoder*, FLAC__uint64* offset, void* client) {
  *offset = BlockCursor::of(client).writeAt;
  return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
}

FLAC__StreamDecoderReadStatus readStream(const FLAC__StreamDecoder*, FLAC__byte* bytes, size_t* count,
                                         void* client) {
  *count = BlockCursor::of(client).read(bytes, *count);
  return *count ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

FLAC__StreamDecoderWriteStatus writeSamples(const FLAC__StreamDecoder*, const FLAC__Frame* frame,
                                            const FLAC__int32* const* channels, void* client) {
  BlockCursor& cursor = BlockCursor::of(client);
  const PcmView pcm(cursor.block.shape);
  const size_t bytes = frame->header.blocksize * pcm.frameBytes();
  if (frame->header.channels != pcm.channels || bytes > cursor.block.output_capacity - cursor.written)
    return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
  uint8_t* output = cursor.block.output + cursor.written;
  for (size_t channel = 0; channel < pcm.channels; ++channel)
    pcm.narrow(channels[channel], frame->header.blocksize, output + channel * pcm.sampleBytes,
               pcm.frameBytes());
  cursor.written += bytes;
  return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

class Flac : public PcmCoder {
 public:
  explicit Flac(const Settings& settings)
      : level_(settings.level), blockLog_(settings.values[0]), hasMd5_(settings.values[1]) {}
  static size_t bound(size_t size) { return size + size / 8 + 1024; }

  size_t compress(const Block& block) {
    const PcmView pcm(block.shape);
    BlockCursor cursor{block};
    configure(pcm);
    bool succeeded = FLAC__stream_encoder_init_stream(encoder_, writeStream, seekStream, tellStream, nullptr,
                                                      &cursor) == FLAC__STREAM_ENCODER_INIT_STATUS_OK;
    const size_t frames = block.input_size / pcm.frameBytes();
    for (size_t done = 0; succeeded && done < frames; done += PcmView::framesAtOnce) {
      const size_t count = std::min(frames - done, PcmView::framesAtOnce);
      pcm.widen(block.input + done * pcm.frameBytes(), count * pcm.channels, samples_.data());
      succeeded = FLAC__stream_encoder_process_interleaved(encoder_, samples_.data(), count);
    }
    require(FLAC__stream_encoder_finish(encoder_) && succeeded, "FLAC could not compress the block");
    return cursor.written;
  }

  size_t decompress(const Block& block) {
    struct Decoding : BlockCursor {
      bool damaged = false;
    } decoding{{block}};
    // After an error the decoder carries on, with silence in place of the frame.
    const auto noteDamage = [](const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus, void* client) {
      static_cast<Decoding&>(BlockCursor::of(client)).damaged = true;
    };
    FLAC__stream_decoder_set_md5_checking(decoder_, hasMd5_);
    const bool succeeded = FLAC__stream_decoder_init_stream(decoder_, readStream, nullptr, nullptr, nullptr,
                                                            nullptr, writeSamples, nullptr, noteDamage,
                                                            static_cast<BlockCursor*>(&decoding)) ==
                               FLAC__STREAM_DECODER_INIT_STATUS_OK &&
                           FLAC__stream_decoder_process_until_end_of_stream(decoder_);
    require(FLAC__stream_decoder_finish(decoder_) && succeeded && !decoding.damaged, "damaged FLAC stream");
    return decoding.written;
  }

 private:
  // Finishing a stream resets every setting.
  void configure(const PcmView& pcm) {
    FLAC__stream_encoder_set_compression_level(encoder_, level_);
    if (blockLog_) FLAC__stream_encoder_set_blocksize(encoder_, 1U << blockLog_);
    FLAC__stream_encoder_set_do_md5(encoder_, hasMd5_);
    FLAC__stream_encoder_set_streamable_subset(encoder_, false);
    FLAC__stream_encoder_set_sample_rate(encoder_, PcmView::sampleRate);
    FLAC__stream_encoder_set_channels(encoder_, pcm.channels);
    FLAC__stream_encoder_set_bits_per_sample(encoder_, 8 * pcm.sampleBytes);
  }

  int level_;
  int64_t blockLog_;
  bool hasMd5_;
  std::vector<int32_t> samples_ = std::vector<int32_t>(PcmView::framesAtOnce * PcmView::mostChannels);
  Handle<FLAC__StreamEncoder, FLAC__stream_encoder_delete> encoder_{FLAC__stream_encoder_new()};
  Handle<FLAC__StreamDecoder, FLAC__stream_decoder_delete> decoder_{FLAC__stream_decoder_new()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<WithChoice<Flac>>>({
      .library = "flac",
      .version = FLAC__VERSION_STRING,
      .summary = "FLAC streams with their frames' CRCs; 16-bit mono by default, remainder stored",
      .family = family::audio,
      .marker = 34,
      .roughSpeed = {100, 30},
      .levels = {0, 8, 5},
      .parameters = {{"block", "Samples in a block, as a power of two", 8, 15, 0, nullptr},
                     {"checksum", "An MD5 of the samples, written and verified", 0, 1, 0, "off|on"}},
      .elementTypes = integersTo32Bits,
  });
}
