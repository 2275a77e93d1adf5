// Needs: PACKAGE libhtscodecs-dev HEADER htscodecs/rANS_static4x16.h LINK htscodecs
#include <htscodecs/rANS_static4x16.h>
extern "C" {
#include <htscodecs/htscodecs.h>
}

#include "codecs/support/number_view.h"

namespace {

// The library stripes blocks from 21 bytes on, and older versions crash if a stripe is left empty.
constexpr int mostStripes = 16;

class Rans {
 public:
  explicit Rans(const Settings& settings)
      : options_(static_cast<int>(settings.values[0])), stripes_(settings.values[4]) {
    if (settings.values[1]) options_ |= RANS_ORDER_X32;
    if (settings.values[2]) options_ |= RANS_ORDER_RLE;
    if (settings.values[3]) options_ |= RANS_ORDER_PACK;
  }
  size_t bound(size_t size) const {
    return rans_compress_bound_4x16(size, optionsFor(stripes_ ? stripes_ : mostStripes));
  }
  size_t compress(const Block& block) const {
    unsigned written = block.output_capacity;
    require(rans_compress_to_4x16(inputAs<uint8_t>(block), block.input_size, block.output, &written,
                                  optionsFor(stripes_ ? stripes_ : bytesPerElement(block.shape, 1))),
            "htscodecs could not compress the block");
    return written;
  }
  static size_t decompress(const Block& block) {
    unsigned written = block.output_capacity;
    require(rans_uncompress_to_4x16(inputAs<uint8_t>(block), block.input_size, block.output, &written),
            "damaged rANS block");
    return written;
  }

 private:
  int optionsFor(size_t stripes) const {
    return stripes > 1 ? options_ | RANS_ORDER_STRIPE | static_cast<int>(stripes) << 8 : options_;
  }

  int options_;
  size_t stripes_;  // 0 follows the element.
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Rans>({
      .library = "htscodecs",
      .version = htscodecs_version(),
      .summary =
          "CRAM 3.1's static rANS: entropy coding of bytes, striped by element, with no search for matches",
      .family = family::entropy,
      .marker = 20,
      .roughSpeed = {400},
      .parameters = {{"order", "Earlier bytes that predict the next", 0, 1, 0, nullptr},
                     {"mode", "Interleaved states: 4, or 32 with SIMD", 0, 1, 1, "scalar|simd"},
                     {"rle", "Run-length coding first", 0, 1, 0, "off|on"},
                     {"pack", "Bit packing first, where a block has at most 16 byte values", 0, 1, 0,
                      "off|on"},
                     {"stripe", "Bytes in a record, each coded apart; by default the dataset's element, or 1",
                      1, mostStripes, 0, nullptr}},
      .maxInput = 1 << 30,  // The bound is worked out in an int.
      .window = 1 << 10,
  });
}
