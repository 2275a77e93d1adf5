// Needs: PACKAGE libaec-dev CONDA libaec HEADER libaec.h LINK aec
#include <libaec.h>

#include "codecs/support/number_view.h"
#include "codecs/support/with_remainder.h"

namespace {

class Aec {
 public:
  explicit Aec(const Settings& settings)
      : blockSamples_(1U << settings.values[0]),
        interval_(static_cast<unsigned>(settings.values[1])),
        flags_(settings.values[2] ? AEC_DATA_PREPROCESS : 0) {}

  // The library would drop a partial sample without a word.
  static size_t usable(size_t size, packscope_shape shape) { return size - size % bytesPerSample(shape, 1); }

  // Each block has a few bits of header, and the last is padded.
  static size_t bound(size_t size) { return size + size / 8 + 512; }

  size_t compress(const Block& block) const {
    aec_stream stream = streamOf(block);
    require(aec_buffer_encode(&stream) == AEC_OK, "libaec could not compress the block");
    return stream.total_out;
  }

  size_t decompress(const Block& block) const {
    aec_stream stream = streamOf(block);
    require(aec_buffer_decode(&stream) == AEC_OK, "damaged AEC stream");
    return stream.total_out;
  }

 private:
  aec_stream streamOf(const Block& block) const {
    aec_stream stream{};
    stream.next_in = block.input;
    stream.avail_in = block.input_size;
    stream.next_out = block.output;
    stream.avail_out = block.output_capacity;
    stream.bits_per_sample = 8 * bytesPerSample(block.shape, 1);
    stream.block_size = blockSamples_;
    stream.rsi = interval_;
    stream.flags = flags_;
    // Only the predictor knows of signs.
    if (flags_ & AEC_DATA_PREPROCESS && hasSign(block.shape, PACKSCOPE_SIGNED))
      stream.flags |= AEC_DATA_SIGNED;
    return stream;
  }

  unsigned blockSamples_;
  unsigned interval_;
  unsigned flags_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Aec>>({
      .library = "libaec",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary = "CCSDS 121.0 adaptive Rice coding, as in SZIP; 8-bit samples by default, remainder stored",
      .family = family::numeric,
      .marker = 29,
      .roughSpeed = {100},
      .parameters = {{"block", "Samples in a block, as a power of two", 3, 6, 4, nullptr},
                     {"interval", "Blocks between reference samples", 1, 4096, 128, nullptr},
                     {"predict", "Code the difference from the previous sample", 0, 1, 1, "off|on"}},
      .elementTypes = integersTo32Bits,
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}
