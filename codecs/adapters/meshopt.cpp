// Needs: PACKAGE libmeshoptimizer-dev CONDA meshoptimizer HEADER meshoptimizer.h LINK meshoptimizer
#include <meshoptimizer.h>

#include <numeric>

#include "codecs/support/number_view.h"
#include "codecs/support/with_remainder.h"

namespace {

// The library aborts unless a record is 1 to 64 whole words.
constexpr size_t wordBytes = 4;
constexpr size_t mostWords = 64;

class Meshopt {
 public:
  explicit Meshopt(const Settings& settings) : words_(settings.values[0]) {}
  size_t usable(size_t size, packscope_shape shape) const { return size - size % recordBytes(shape); }

  // Covers meshopt_encodeVertexBufferBound for every size of record.
  static size_t bound(size_t size) { return size + size / 16 + 16384; }

  size_t compress(const Block& block) const {
    const size_t record = recordBytes(block.shape);
    const size_t written = meshopt_encodeVertexBuffer(block.output, block.output_capacity, block.input,
                                                      block.input_size / record, record);
    require(written > 0, "meshoptimizer could not compress the block");
    return written;
  }

  size_t decompress(const Block& block) const {
    const size_t record = recordBytes(block.shape);
    require(meshopt_decodeVertexBuffer(block.output, block.output_capacity / record, record, block.input,
                                       block.input_size) == 0,
            "damaged vertex buffer");
    return block.output_capacity;
  }

 private:
  size_t recordBytes(packscope_shape shape) const {
    if (words_) return words_ * wordBytes;
    const size_t wholePixels =
        std::lcm(bytesPerElement(shape, wordBytes) * std::max(shape.channels, 1U), wordBytes);
    return wholePixels <= mostWords * wordBytes ? wholePixels : wordBytes;
  }

  size_t words_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Meshopt>>({
      .library = "meshoptimizer",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary = "The vertex buffer codec; records of whole pixels, 4 bytes by default, remainder stored",
      .family = family::numeric,
      .marker = 31,
      .roughSpeed = {200},
      .parameters = {{"words", "Size of a record, in 4-byte words", 1, mostWords, 0, nullptr}},
      .elementTypes = integersTo32Bits | elementSet(PACKSCOPE_INT64, PACKSCOPE_FLOAT16, PACKSCOPE_BFLOAT16,
                                                    PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64),
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}
