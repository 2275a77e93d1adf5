// Needs: PACKAGE libfpzip-dev HEADER fpzip.h LINK fpzip
#include <fpzip.h>

#include "codecs/support/number_volume.h"
#include "codecs/support/with_choice.h"
#include "codecs/support/with_remainder.h"

namespace {

NumberGrid gridOf(size_t size, packscope_shape shape) {
  if (shape.element == PACKSCOPE_FLOAT64) return {size, shape, sizeof(double)};
  return {size, bytesPerElement(shape, sizeof(float)) == sizeof(float) ? shape : packscope_shape{},
          sizeof(float)};
}

class Fpzip {
 public:
  explicit Fpzip(const Settings& settings) : planes_(static_cast<Planes>(settings.values[0])) {}
  static size_t usable(size_t size, packscope_shape shape) { return gridOf(size, shape).bytes(); }

  // Planes too small for a grid always do better than one row.
  bool hasChoice(size_t size, packscope_shape shape) const {
    return planes_ == Planes::Auto && volumeOf(size, shape) && gridOf(size, shape).rows > 1;
  }
  bool arrayPays(const Block& block) const {
    return volumeOf(block.input_size, block.shape)->bitsSaved(block.input) > 0;
  }

  // The library gives no bound. A number costs at most its own bits and a 16-bit symbol.
  static size_t bound(size_t size) { return size + size / 2 + 64; }

  size_t compress(const Block& block) const {
    const Handle<FPZ, fpzip_write_close> stream(fpzip_write_to_buffer(block.output, block.output_capacity));
    setArray(stream, block.input_size, block.shape);
    const size_t written = fpzip_write(stream, block.input);
    require(written > 0, "fpzip could not compress the block");
    return written;
  }

  size_t decompress(const Block& block) const {
    const Handle<FPZ, fpzip_read_close> stream(fpzip_read_from_buffer(block.input));
    setArray(stream, block.output_capacity, block.shape);
    require(fpzip_read(stream, block.output) == block.input_size, "damaged fpzip stream");
    return block.output_capacity;
  }

 private:
  // Channels would be a fourth dimension.
  std::optional<NumberVolume> volumeOf(size_t size, packscope_shape shape) const {
    if (planes_ == Planes::Off || shape.channels > 1) return {};
    return NumberVolume::of(size, shape, gridOf(size, shape).elementBytes);
  }

  void setArray(FPZ* stream, size_t size, packscope_shape shape) const {
    const NumberGrid grid = gridOf(size, shape);
    stream->type = grid.elementBytes == sizeof(double) ? FPZIP_TYPE_DOUBLE : FPZIP_TYPE_FLOAT;
    stream->prec = 0;  // Every bit.
    stream->nf = 1;
    const auto setSides = [stream](size_t x, size_t y, size_t z) {
      stream->nx = static_cast<int>(x);
      stream->ny = static_cast<int>(y);
      stream->nz = static_cast<int>(z);
    };
    if (const auto volume = volumeOf(size, shape)) {
      setSides(volume->width, volume->rows, volume->planes);
    } else if (grid.channels > 1) {
      setSides(grid.channels, grid.width, grid.rows);
    } else {
      setSides(grid.width, grid.rows, 1);
    }
  }

  Planes planes_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  const unsigned version = fpzip_library_version;
  return describe<WithRemainder<WithChoice<Fpzip>>>({
      .library = "fpzip",
      .version = dotted(version >> 8, version >> 4 & 15, version & 15),
      .summary = "Full precision without a header, in up to three dimensions; one row of float32 by default, "
                 "remainder stored",
      .family = family::numeric,
      .marker = 28,
      .roughSpeed = {40},
      .parameters = {planesParameter},
      .maxInput = 1ULL << 30,  // The predictor indexes several padded rows with 32 bits.
      .elementTypes = elementSet(PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64),
  });
}
