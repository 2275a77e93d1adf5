// Needs: PACKAGE libzfp-dev CONDA zfp HEADER zfp.h LINK zfp
#include <zfp.h>

#include "codecs/support/number_view.h"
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
  explicit Zfp(const Settings&) { zfp_stream_set_reversible(zfp_); }
  static size_t usable(size_t size, packscope_shape shape) { return gridOf(size, shape).bytes(); }

  // Rows and columns are padded to multiples of four.
  static size_t bound(size_t size) { return size + size / 2 + 1024; }

  size_t compress(const Block& block) {
    const NumberGrid grid = view(block.input_size, block.shape);
    require(zfp_stream_maximum_size(zfp_, field_) * grid.channels <= block.output_capacity,
            "zfp could overrun the output");
    return eachChannel(zfp_compress, grid, inputAs(block), block.output, block.output_capacity);
  }

  size_t decompress(const Block& block) {
    const NumberGrid grid = view(block.output_capacity, block.shape);
    require(eachChannel(zfp_decompress, grid, outputAs(block), inputAs(block), block.input_size) ==
                block.input_size,
            "damaged zfp stream");
    return grid.bytes();
  }

 private:
  NumberGrid view(size_t size, packscope_shape shape) {
    const NumberGrid grid = gridOf(size, shape);
    zfp_field_set_type(field_, typeOf(shape));
    if (grid.rows == 1) {
      zfp_field_set_size_1d(field_, grid.width);
      zfp_field_set_stride_1d(field_, 0);  // Contiguous.
    } else {
      zfp_field_set_size_2d(field_, grid.width, grid.rows);
      zfp_field_set_stride_2d(field_, grid.channels, grid.channels * grid.width);
    }
    return grid;
  }

  // Returns the length of the stream.
  template <class Code>
  size_t eachChannel(Code code, const NumberGrid& grid, char* numbers, void* stream, size_t streamBytes) {
    const Handle<bitstream, stream_close> bits(stream_open(stream, streamBytes));
    zfp_stream_set_bit_stream(zfp_, bits);
    size_t length = 0;
    for (size_t channel = 0; channel < grid.channels; ++channel) {
      zfp_field_set_pointer(field_, numbers + channel * grid.elementBytes);
      length = code(zfp_, field_);
      require(length > 0, "zfp refused the array");
    }
    return length;
  }

  Handle<zfp_stream, zfp_stream_close> zfp_{zfp_stream_open(nullptr)};
  Handle<zfp_field, zfp_field_free> field_{zfp_field_alloc()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  const unsigned version = zfp_library_version;
  return describe<WithRemainder<Zfp>>({
      .library = "zfp",
      .version = dotted(version >> 12, version >> 8 & 15, version >> 4 & 15),
      .summary = "Reversible mode without a header; one row of float32 by default, remainder stored",
      .family = family::numeric,
      .marker = 27,
      .roughSpeed = {40},
      .elementTypes = elementSet(PACKSCOPE_INT32, PACKSCOPE_INT64, PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64),
  });
}
