// Needs: CONDA hdf5plugin FILTER
#include <bit>

#include "codecs/support/filter_codec.h"

namespace {

struct Sz3 {
  static constexpr int id = 32024;
  static constexpr const char* files = "lib*[sS][zZ]3*.so";
  // It interpolates along every dimension that it is told of, however rough.
  static constexpr double mostBitsLostAcrossPlanes = 0.6;

  // The absolute mode, then the bound of each of four modes, the high word first.
  static Hdf5Filter::Values valuesFor(double tolerance) {
    const auto bits = std::bit_cast<uint64_t>(tolerance);
    return {0, static_cast<unsigned>(bits >> 32), static_cast<unsigned>(bits), 0, 0, 0, 0, 0, 0};
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describeFilter<Sz3>({
      .library = "SZ3",
      .version = {},
      .summary =
          "Interpolation within an error bound, through its HDF5 filter; zstd takes what has to stay exact",
      .family = family::numeric,
      .marker = 50,
      .roughSpeed = {80},
  });
}
