// Needs: PACKAGE libfpzip-dev HEADER fpzip.h LINK fpzip
#include <fpzip.h>

#include "codecs/support/number_view.h"
#include "codecs/support/with_remainder.h"

namespace {

NumberGrid gridOf(size_t size, packscope_shape shape) {
  if (shape.element == PACKSCOPE_FLOAT64) return {size, shape, sizeof(double)};
  return {size, bytesPerElement(shape, sizeof(float)) == sizeof(float) ? shape : packscope_shape{},
          sizeof(float)};
}

void setArray(FPZ* stream, const NumberGrid& grid) {
  const bool interleaved = grid.channels > 1;
  stream->type = grid.elementBytes == sizeof(double) ? FPZIP_TYPE_DOUBLE : FPZIP_TYPE_FLOAT;
  stream->prec = 0;  // Every bit.
  stream->nx = static_cast<int>(interleaved ? grid.channels : grid.width);
  stream->ny = static_cast<int>(interleaved ? grid.width : grid.rows);
  stream->nz = static_cast<int>(interleaved ? grid.rows : 1);
  stream->nf = 1;
}

struct Fpzip {
  explicit Fpzip(const Settings&) {}
  static size_t usable(size_t size, packscope_shape shape) { return gridOf(size, shape).bytes(); }

  // The library gives no bound. A number costs at most its own bits and a 16-bit symbol.
  static size_t bound(size_t size) { return size + size / 2 + 64; }

  static size_t compress(const Block& block) {
    const Handle<FPZ, fpzip_write_close> stream(fpzip_write_to_buffer(block.output, block.output_capacity));
    setArray(stream, gridOf(block.input_size, block.shape));
    const size_t written = fpzip_write(stream, block.input);
    require(written > 0, "fpzip could not compress the block");
    return written;
  }

  static size_t decompress(const Block& block) {
    const Handle<FPZ, fpzip_read_close> stream(fpzip_read_from_buffer(block.input));
    setArray(stream, gridOf(block.output_capacity, block.shape));
    require(fpzip_read(stream, block.output) == block.input_size, "damaged fpzip stream");
    return block.output_capacity;
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  const unsigned version = fpzip_library_version;
  return describe<WithRemainder<Fpzip>>({
      .library = "fpzip",
      .version = dotted(version >> 8, version >> 4 & 15, version & 15),
      .summary = "Full precision without a header; one row of float32 by default, remainder stored",
      .family = family::numeric,
      .marker = 28,
      .roughSpeed = {40},
      .maxInput = 1ULL << 30,  // The predictor indexes several padded rows with 32 bits.
      .elementTypes = elementSet(PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64),
  });
}
