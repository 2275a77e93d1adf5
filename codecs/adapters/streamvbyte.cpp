// Needs: PACKAGE libstreamvbyte-dev HEADER streamvbyte.h LINK streamvbyte
#include <streamvbyte.h>
#include <streamvbyte_zigzag.h>
#include <streamvbytedelta.h>

#include "codecs/support/number_view.h"
#include "codecs/support/with_remainder.h"

namespace {

class StreamVByte {
 public:
  explicit StreamVByte(const Settings& settings)
      : mode_(static_cast<Mode>(settings.values[0])),
        isZigzag_(settings.values[1]),
        folded_(isZigzag_ ? (settings.largest_block + PACKSCOPE_INPUT_SLACK) / 4 : 0) {}
  static size_t usable(size_t size, packscope_shape) { return size - size % 4; }

  // The vector encoder stores 16 bytes at a time.
  static size_t bound(size_t size) { return streamvbyte_max_compressedbytes(size / 4) + 16; }

  size_t compress(const Block& block) {
    const uint32_t* numbers = inputAs<uint32_t>(block);
    const uint32_t count = block.input_size / 4;
    if (isZigzag_) {
      if (mode_ == Mode::Delta) {
        zigzag_delta_encode(inputAs<int32_t>(block), folded_.data(), count, 0);
      } else {
        zigzag_encode(inputAs<int32_t>(block), folded_.data(), count);
      }
      numbers = folded_.data();
    } else if (mode_ == Mode::Delta) {
      return streamvbyte_delta_encode(numbers, count, block.output, 0);
    }
    return (mode_ == Mode::Sparse ? streamvbyte_encode_0124 : streamvbyte_encode)(numbers, count,
                                                                                  block.output);
  }

  size_t decompress(const Block& block) {
    const uint32_t count = block.output_capacity / 4;
    require(decode(block.input, isZigzag_ ? folded_.data() : outputAs<uint32_t>(block), count) ==
                block.input_size,
            "damaged StreamVByte stream");
    if (isZigzag_ && mode_ == Mode::Delta) {
      zigzag_delta_decode(folded_.data(), outputAs<int32_t>(block), count, 0);
    } else if (isZigzag_) {
      zigzag_decode(folded_.data(), outputAs<int32_t>(block), count);
    }
    return block.output_capacity;
  }

 private:
  enum class Mode { Plain, Sparse, Delta };

  size_t decode(const uint8_t* stream, uint32_t* numbers, uint32_t count) const {
    if (mode_ == Mode::Delta && !isZigzag_) return streamvbyte_delta_decode(stream, numbers, count, 0);
    return (mode_ == Mode::Sparse ? streamvbyte_decode_0124 : streamvbyte_decode)(stream, numbers, count);
  }

  Mode mode_;
  bool isZigzag_;
  std::vector<uint32_t> folded_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<StreamVByte>>({
      .library = "streamvbyte",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary = "Stream VByte without a count; always 32-bit integers, remainder stored",
      .family = family::numeric,
      .marker = 30,
      .roughSpeed = {500},
      .parameters = {{"mode", "Numbers take 1 to 4 bytes, or 0, 1, 2 or 4, or are differences", 0, 2, 0,
                      "plain|sparse|delta"},
                     {"zigzag", "Move the sign to the lowest bit, so that small negatives are short", 0, 1, 0,
                      "off|on"}},
      .maxInput = UINT32_MAX,
      .elementTypes = elementSet(PACKSCOPE_INT32),
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}
