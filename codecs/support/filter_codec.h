// Makes a codec of an HDF5 filter that keeps floats within a tolerance. `Traits` has
//   static constexpr int id                                 the filter's
//   static constexpr const char* files                      a shell pattern for its library's name
//   static constexpr double mostBitsLostAcrossPlanes        see FieldLayout; beyond it, planes go as rows
//   static Hdf5Filter::Values valuesFor(double tolerance)
#pragma once

#include <zstd.h>

#include <limits>

#include "codecs/filters/filters.h"
#include "codecs/support/field_layout.h"
#include "codecs/support/hdf5_filter.h"
#include "codecs/support/number_volume.h"
#include "codecs/support/with_bound.h"
#include "codecs/support/with_remainder.h"

// What may not move, such as coordinates and integers, would get a lossless filter in the user's file.
class ExactBlocks {
 public:
  static size_t bound(size_t size) { return ZSTD_compressBound(size); }

  size_t compress(const Block& block) {
    shuffled_.resize(block.input_size);
    packscope::filters::shuffle(bytesPerElement(block.shape, 1), block.input, block.input_size,
                                shuffled_.data());
    const size_t size = ZSTD_compressCCtx(encoder_, block.output, block.output_capacity, shuffled_.data(),
                                          shuffled_.size(), ZSTD_CLEVEL_DEFAULT);
    require(!ZSTD_isError(size), ZSTD_getErrorName(size));
    return size;
  }

  size_t decompress(const Block& block) {
    shuffled_.resize(block.output_capacity);
    require(ZSTD_decompressDCtx(decoder_, shuffled_.data(), shuffled_.size(), block.input,
                                block.input_size) == shuffled_.size(),
            "damaged zstd frame");
    packscope::filters::unshuffle(bytesPerElement(block.shape, 1), shuffled_.data(), shuffled_.size(),
                                  block.output);
    return shuffled_.size();
  }

 private:
  Handle<ZSTD_CCtx, ZSTD_freeCCtx> encoder_{ZSTD_createCCtx()};
  Handle<ZSTD_DCtx, ZSTD_freeDCtx> decoder_{ZSTD_createDCtx()};
  std::vector<uint8_t> shuffled_;
};

template <class Traits>
class FilterCoder {
 public:
  explicit FilterCoder(const Settings& settings)
      : planes_(static_cast<Planes>(settings.values[0])), largestBlock_(settings.largest_block) {}

  static size_t usable(size_t size, packscope_shape shape) {
    return errorBoundOf(shape) > 0 ? size - size % bytesPerElement(shape, 1) : size;
  }
  static size_t bound(size_t size) { return 1 + ExactBlocks::bound(size); }

  size_t compress(const Block& block) {
    if (errorBoundOf(block.shape) > 0) {
      const size_t size =
          block.shape.element == PACKSCOPE_FLOAT64 ? filter<double>(block) : filter<float>(block);
      if (size) return size;
    }
    block.output[0] = Exact;
    return 1 + exact_.compress(
                   {block.input, block.input_size, block.output + 1, block.output_capacity - 1, block.shape});
  }

  size_t decompress(const Block& block) {
    require(block.input_size > 1, "the block is cut short");
    if (block.input[0] == Exact)
      return exact_.decompress(
          {block.input + 1, block.input_size - 1, block.output, block.output_capacity, block.shape});
    block.shape.element == PACKSCOPE_FLOAT64 ? unfilter<double>(block) : unfilter<float>(block);
    return block.output_capacity;
  }

  const char* remark() const { return remark_.empty() ? nullptr : remark_.c_str(); }

 protected:
  void setTolerance(double tolerance) { tolerance_ = tolerance; }

 private:
  enum Way : uint8_t { Exact, AsRows, AsPlanes };  // The first byte.

  // The filters' streams hold their tolerance, so any will do to decode them.
  static constexpr double anyTolerance = 1;

  // Null if the filter refuses those sides.
  template <class Float>
  const Hdf5Filter::Values* valuesFor(const std::vector<uint64_t>& sides, double tolerance) {
    return sides.empty() ? nullptr : filter_.valuesFor({sizeof(Float), sides, Traits::valuesFor(tolerance)});
  }

  // Planes that are too few for the filter go as rows.
  template <class Float>
  bool takesAsPlanes(const Block& block) {
    const FieldLayout layout(block.input_size / sizeof(Float), block.shape, true);
    if (planes_ == Planes::Off || !valuesFor<Float>(layout.sides(true), anyTolerance)) return false;
    return planes_ == Planes::On ||
           layout.bitsLostAcrossPlanes<Float>(block.input, tolerance_) <= Traits::mostBitsLostAcrossPlanes;
  }

  // Returns 0 if the block is to be kept exactly.
  template <class Float>
  size_t filter(const Block& block) {
    const size_t count = block.input_size / sizeof(Float);
    const bool usesPlanes = takesAsPlanes<Float>(block);
    const FieldLayout layout(count, block.shape, usesPlanes);
    Hdf5Filter::Buffer buffer(layout.filledCount() * sizeof(Float));
    layout.gather(block.input, static_cast<Float*>(buffer.data));

    const double tolerance =
        safeTolerance(std::span(static_cast<const Float*>(buffer.data), layout.filledCount()));
    if (tolerance == 0) return refuse(block, "values or a bound at the limits of their type");
    const std::vector<uint64_t> sides = layout.sides(usesPlanes);
    const Hdf5Filter::Values* values = valuesFor<Float>(sides, tolerance);
    if (!values)
      return refuse(block, sides.size() < 2 ? "floats in a single row" : "floats in so small a shape");

    filter_.apply(Hdf5Filter::Forward, *values, buffer);
    if (buffer.size >= block.input_size) return 0;
    block.output[0] = usesPlanes ? AsPlanes : AsRows;
    std::memcpy(block.output + 1, buffer.data, buffer.size);
    return 1 + buffer.size;
  }

  template <class Float>
  void unfilter(const Block& block) {
    const bool usesPlanes = block.input[0] == AsPlanes;
    const FieldLayout layout(block.output_capacity / sizeof(Float), block.shape, usesPlanes);
    const Hdf5Filter::Values* values = valuesFor<Float>(layout.sides(usesPlanes), anyTolerance);
    require(values, "the block is damaged");
    Hdf5Filter::Buffer buffer(block.input_size - 1);
    std::memcpy(buffer.data, block.input + 1, buffer.size);
    filter_.apply(Hdf5Filter::Reverse, *values, buffer);
    require(buffer.size == layout.filledCount() * sizeof(Float), "the filter gave back another size");
    layout.scatter(static_cast<const Float*>(buffer.data), block.output);
  }

  // A filter may keep its tolerance in doubles, and a value that lands on a marker moves one step on. 0 where
  // the filters' arithmetic would overflow, or be coarser than the bound.
  template <class Float>
  double safeTolerance(std::span<const Float> values) const {
    Float largest = std::numeric_limits<Float>::min();
    for (const Float value : values) largest = std::max(largest, std::abs(value));
    const double reach = largest + tolerance_;
    const double most = sizeof(Float) == 8 ? 0x1p400 : 0x1p120;
    if (reach > most || tolerance_ < std::max(1 / most, reach * 0x1p-44)) return 0;
    const double step = std::ldexp(std::numeric_limits<Float>::epsilon(), std::ilogb(reach));
    return std::max(tolerance_ - 1.5 * step, tolerance_ / 2);
  }

  // A few small arrays are no reason to have no row, but the largest one is.
  size_t refuse(const Block& block, const std::string& what) {
    if (block.input_size >= largestBlock_) throw Unsupported(PACKSCOPE_CODEC_NAME " cannot take " + what);
    remark_ = "zstd keeps some " + what + " exactly";
    return 0;
  }

  Planes planes_;
  size_t largestBlock_;
  double tolerance_ = 0;
  std::string remark_;
  ExactBlocks exact_;
  Hdf5Filter filter_{Hdf5Filter::find(Traits::files), Traits::id};
};

// Fills in what all such codecs share.
template <class Traits>
const packscope_codec* describeFilter(Description description) {
  const std::filesystem::path file = Hdf5Filter::find(Traits::files);
  description.version = Hdf5Filter::versionOf(file);
  description.parameters = {planesParameter};
  description.maxInput = 1ULL << 30;
  description.elementTypes =
      elementSet(PACKSCOPE_FLOAT16, PACKSCOPE_BFLOAT16, PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64);
  description.flags = PACKSCOPE_TAKES_ERROR_BOUND | PACKSCOPE_NEEDS_ERROR_BOUND;
  if (file.empty()) {
    description.flags |= PACKSCOPE_IS_UNAVAILABLE;
    description.summary =
        "its HDF5 filter is neither on HDF5_PLUGIN_PATH nor in the conda environment; it comes in hdf5plugin "
        "(conda-forge)";
  }
  return describe<WithRemainder<WithBound<FilterCoder<Traits>>>>(description);
}
