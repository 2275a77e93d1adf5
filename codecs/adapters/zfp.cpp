// Needs: PACKAGE libzfp-dev CONDA zfp HEADER zfp.h LINK zfp
#include <zfp.h>

#include "codecs/support/number_volume.h"
#include "codecs/support/with_bound.h"
#include "codecs/support/with_choice.h"
#include "codecs/support/with_remainder.h"

namespace {

zfp_type typeOf(packscope_shape shape) {
  switch (shape.element) {
    case PACKSCOPE_INT32: return zfp_type_int32;
    case PACKSCOPE_INT64: return zfp_type_int64;
    case PACKSCOPE_FLOAT64: return zfp_type_double;
    default: return zfp_type_float;
  }
}

NumberGrid gridOf(size_t size, packscope_shape shape) {
  const size_t elementBytes = zfp_type_size(typeOf(shape));
  const bool rowsApply = bytesPerElement(shape, elementBytes) == elementBytes;
  return {size, rowsApply ? shape : packscope_shape{}, elementBytes};
}

class Zfp {
 public:
  explicit Zfp(const Settings& settings) : planes_(static_cast<Planes>(settings.values[0])) {
    zfp_stream_set_reversible(zfp_);
  }
  static size_t usable(size_t size, packscope_shape shape) { return gridOf(size, shape).bytes(); }

  // Rows and columns are padded to multiples of four.
  static size_t bound(size_t size) { return size + size / 2 + 1024; }

  // Planes too small for a grid always do better than one row.
  bool hasChoice(size_t size, packscope_shape shape) const {
    return planes_ == Planes::Auto && volumeOf(size, shape) && gridOf(size, shape).rows > 1;
  }
  // It takes up to third differences, which make more of noise than the sample's first ones.
  bool arrayPays(const Block& block) const {
    return volumeOf(block.input_size, block.shape)->bitsSaved(block.input) > 0.5;
  }

  size_t compress(const Block& block) {
    const Bits bits = open(block.output, block.output_capacity);
    size_t length = 0;
    eachField(inputAs(block), block.input_size, block.shape, [&] {
      require(length + zfp_stream_maximum_size(zfp_, field_) <= block.output_capacity,
              "zfp could overrun the output");
      length = zfp_compress(zfp_, field_);
      require(length > 0, "zfp refused the array");
    });
    return length;
  }

  size_t decompress(const Block& block) {
    const Bits bits = open(inputAs(block), block.input_size);
    size_t length = 0;
    eachField(outputAs(block), block.output_capacity, block.shape,
              [&] { length = zfp_decompress(zfp_, field_); });
    require(length == block.input_size, "damaged zfp stream");
    return block.output_capacity;
  }

 protected:
  void setTolerance(double tolerance) { zfp_stream_set_accuracy(zfp_, tolerance); }
  // The rest have to be zero. zfp's own bound then leaves them out.
  void keepTopBits(unsigned bits) {
    zfp_stream_set_params(zfp_, ZFP_MIN_BITS, ZFP_MAX_BITS, bits, reversibleExponent);
  }

 private:
  static constexpr int reversibleExponent = ZFP_MIN_EXP - 1;

  using Bits = Handle<bitstream, stream_close>;

  Bits open(void* stream, size_t bytes) {
    Bits bits(stream_open(stream, bytes));
    zfp_stream_set_bit_stream(zfp_, bits);
    return bits;
  }

  // Padding that adds over a third to a plane would pass the bound.
  std::optional<NumberVolume> volumeOf(size_t size, packscope_shape shape) const {
    const auto volume = NumberVolume::of(size, shape, zfp_type_size(typeOf(shape)));
    if (planes_ == Planes::Off || !volume || volume->planes < 4) return {};
    const auto padded = [](size_t side) { return (side + 3) / 4 * 4; };
    return 3 * padded(volume->width) * padded(volume->rows) <= 4 * volume->width * volume->rows
               ? volume
               : std::nullopt;
  }

  // Points the field at each part of the block in turn.
  template <class Code>
  void eachField(char* numbers, size_t size, packscope_shape shape, Code code) {
    const size_t elementBytes = zfp_type_size(zfp_field_set_type(field_, typeOf(shape)));
    const auto eachChannel = [&](size_t channels) {
      for (size_t channel = 0; channel < channels; ++channel) {
        zfp_field_set_pointer(field_, numbers + channel * elementBytes);
        code();
      }
    };
    if (const auto volume = volumeOf(size, shape)) {
      // A padded plane costs as much as a real one, so up to three are left to go as rows.
      const size_t planes = volume->planes / 4 * 4;
      const size_t row = volume->channels * volume->width;
      zfp_field_set_size_3d(field_, volume->width, volume->rows, planes);
      zfp_field_set_stride_3d(field_, volume->channels, row, row * volume->rows);
      eachChannel(volume->channels);
      numbers += planes * volume->planeBytes();
      size -= planes * volume->planeBytes();
      if (size == 0) return;
    }
    const NumberGrid grid = gridOf(size, shape);
    if (grid.rows == 1) {
      zfp_field_set_size_1d(field_, grid.width);
      zfp_field_set_stride_1d(field_, 0);  // Contiguous.
    } else {
      zfp_field_set_size_2d(field_, grid.width, grid.rows);
      zfp_field_set_stride_2d(field_, grid.channels, grid.channels * grid.width);
    }
    eachChannel(grid.channels);
  }

  Planes planes_;
  Handle<zfp_stream, zfp_stream_close> zfp_{zfp_stream_open(nullptr)};
  Handle<zfp_field, zfp_field_free> field_{zfp_field_alloc()};
};

// zfp's narrowest integers have 32 bits. In the top half of one, a number costs only its own bit planes.
template <class Wide>
class With16Bits : public Wide {
 public:
  using Wide::Wide;

  static size_t usable(size_t size, packscope_shape shape) {
    return isNarrow(shape) ? Wide::usable(size * 2, widened(shape)) / 2 : Wide::usable(size, shape);
  }

  size_t compress(const Block& block) {
    Wide::keepTopBits(isNarrow(block.shape) ? 16 : ZFP_MAX_PREC);
    if (!isNarrow(block.shape)) return Wide::compress(block);
    const size_t count = block.input_size / 2;
    const uint8_t* wide = roomFor(count);
    for (size_t i = 0; i < count; ++i)
      numbers_[i] = uint32_t{block.input[2 * i]} << 16 | uint32_t{block.input[2 * i + 1]} << 24;
    return Wide::compress({wide, count * 4, block.output, block.output_capacity, widened(block.shape)});
  }

  size_t decompress(const Block& block) {
    Wide::keepTopBits(isNarrow(block.shape) ? 16 : ZFP_MAX_PREC);
    if (!isNarrow(block.shape)) return Wide::decompress(block);
    const size_t count = block.output_capacity / 2;
    uint8_t* wide = roomFor(count);
    Wide::decompress({block.input, block.input_size, wide, count * 4, widened(block.shape)});
    for (size_t i = 0; i < count; ++i) std::memcpy(block.output + 2 * i, wide + 4 * i + 2, 2);
    return block.output_capacity;
  }

 private:
  static bool isNarrow(packscope_shape shape) { return shape.element == PACKSCOPE_INT16; }
  static packscope_shape widened(packscope_shape shape) {
    shape.element = PACKSCOPE_INT32;
    return shape;
  }
  uint8_t* roomFor(size_t count) {
    numbers_.resize(std::max(numbers_.size(), count + PACKSCOPE_INPUT_SLACK / 4));
    return reinterpret_cast<uint8_t*>(numbers_.data());
  }

  std::vector<uint32_t> numbers_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  const unsigned version = zfp_library_version;
  return describe<WithRemainder<With16Bits<WithBound<WithChoice<Zfp>>>>>({
      .library = "zfp",
      .version = dotted(version >> 12, version >> 8 & 15, version >> 4 & 15),
      .summary = "Reversible mode, or accuracy mode within an error bound, without a header, in up to three "
                 "dimensions; one row of float32 by "
                 "default, remainder stored",
      .family = family::numeric,
      .marker = 27,
      .roughSpeed = {40},
      .parameters = {planesParameter},
      .elementTypes =
          elementSet(PACKSCOPE_INT16, PACKSCOPE_INT32, PACKSCOPE_INT64, PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64),
      .flags = PACKSCOPE_TAKES_ERROR_BOUND,
  });
}
