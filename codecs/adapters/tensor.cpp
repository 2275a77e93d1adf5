#include <packscope/tensor.h>

#include <array>

#include <bit>

#include "codecs/support/number_view.h"

namespace {

packscope_tensor_type typeOf(packscope_shape shape) {
  const bool isUnsigned = hasSign(shape, PACKSCOPE_UNSIGNED);
  switch (shape.element) {
    // Bytes whose sign is not known are mostly pixels.
    case PACKSCOPE_INT8:
      return hasSign(shape, PACKSCOPE_SIGNED) ? PACKSCOPE_TENSOR_INT8 : PACKSCOPE_TENSOR_UINT8;
    case PACKSCOPE_INT16: return isUnsigned ? PACKSCOPE_TENSOR_UINT16 : PACKSCOPE_TENSOR_INT16;
    case PACKSCOPE_INT32: return isUnsigned ? PACKSCOPE_TENSOR_UINT32 : PACKSCOPE_TENSOR_INT32;
    case PACKSCOPE_INT64: return isUnsigned ? PACKSCOPE_TENSOR_UINT64 : PACKSCOPE_TENSOR_INT64;
    case PACKSCOPE_FLOAT16: return PACKSCOPE_TENSOR_FLOAT16;
    case PACKSCOPE_BFLOAT16: return PACKSCOPE_TENSOR_BFLOAT16;
    case PACKSCOPE_FLOAT32: return PACKSCOPE_TENSOR_FLOAT32;
    case PACKSCOPE_FLOAT64: return PACKSCOPE_TENSOR_FLOAT64;
    default: return PACKSCOPE_TENSOR_BYTES;
  }
}

class Tensor {
 public:
  explicit Tensor(const Settings& settings)
      : level_(settings.level), checksum_(settings.values[0]), isRewritable_(settings.values[1]) {}

  static size_t bound(size_t size) { return packscope_tensor_bound(size); }

  size_t compress(const Block& block) {
    if (level_ == 1 && !checksum_ && !block.base) return run(block, packscope_tensor_compress);
    const packscope_tensor_options options = optionsFor(block);
    if (block.base) return run(block, packscope_tensor_compress_against, &options, block.base);
    if (options.error_bound == 0) return run(block, packscope_tensor_compress_with, &options);
    const auto limits = std::bit_cast<packscope_tensor_limits>(block.shape.array->limits);
    return run(block, packscope_tensor_compress_within, &options, &limits, isRewritable_);
  }

  size_t decompress(const Block& block) const {
    return run(block, packscope_tensor_decompress_against, block.base, block.output_capacity);
  }

 private:
  packscope_tensor_options optionsFor(const Block& block) {
    const auto& [element, channels, width, array] = block.shape;
    packscope_tensor_options options{level_,  checksum_,           typeOf(block.shape),      0,
                                     nullptr, fillOf(block.shape), errorBoundOf(block.shape)};
    if (array && array->dimension_count) {
      options.dimension_count = array->dimension_count;
      options.dimensions = array->dimensions;
    } else if (width) {
      const uint64_t depth = std::max(channels, 1U);
      const uint64_t rows = block.input_size / bytesPerElement(block.shape, 1) / depth / width;
      picture_ = {std::max<uint64_t>(rows, 1), width, depth};
      options.dimension_count = depth > 1 ? 3 : 2;
      options.dimensions = picture_.data();
    }
    return options;
  }

  size_t run(const Block& block, auto direction, auto... options) const {
    size_t written = 0;
    const packscope_tensor_status status = direction(context_, options..., block.input, block.input_size,
                                                     block.output, block.output_capacity, &written);
    require(status == PACKSCOPE_TENSOR_OK, packscope_tensor_status_text(status));
    return written;
  }

  uint32_t level_;
  uint32_t checksum_;
  bool isRewritable_;
  std::array<uint64_t, 3> picture_{};
  Handle<packscope_tensor_context, packscope_tensor_destroy> context_{packscope_tensor_create()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Tensor>({
      .library = "packscope-tensor",
      .version = packscope_tensor_version(),
      .summary = "Picks byte planes, differences, a dictionary or LZ for each block; level 2 also predicts "
                 "numbers from their type and shape, and takes an error bound",
      .family = family::numeric,
      .marker = 9,
      .roughSpeed = {3000, 600},
      .levels = {1, 2, 1},
      .parameters = {{"checksum", "Add a checksum, so that damage is noticed", 0, 1, 0, "off|on"},
                     {"rewritable",
                      "Keep an error bound however often the values are compressed again, as in Zarr", 0, 1,
                      0, "off|on"}},
      .flags = PACKSCOPE_TAKES_ERROR_BOUND | PACKSCOPE_TAKES_BASE | PACKSCOPE_DEFAULT_LEVEL_IS_UNNAMED,
      .lowestBoundedLevel = 2,
  });
}
