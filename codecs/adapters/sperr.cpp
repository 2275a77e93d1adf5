// Needs: CONDA hdf5plugin FILTER
#include "codecs/support/filter_codec.h"

namespace {

struct Sperr {
  static constexpr int id = 32028;
  static constexpr const char* files = "lib*[sS][pP][eE][rR][rR].so";
  static constexpr double mostBitsLostAcrossPlanes = HUGE_VAL;

  // One word: the mode for a bound on each value, and the bound's logarithm as a sign and a fixed-point size.
  static Hdf5Filter::Values valuesFor(double tolerance) {
    // Without the swap it takes C's slowest dimension for the fastest, and loses most of its ratio.
    constexpr unsigned swapsDimensions = 1U << 31, boundsEachValue = 3U << 28, isNegative = 1U << 27;
    const double logarithm = std::floor(std::log2(tolerance) * 65536);
    return {swapsDimensions | boundsEachValue | (logarithm < 0 ? isNegative : 0) |
            static_cast<unsigned>(std::abs(logarithm))};
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describeFilter<Sperr>({
      .library = "SPERR",
      .version = {},
      .summary = "Wavelets within an error bound, through its HDF5 filter, for two or more dimensions; zstd "
                 "takes what has to stay exact",
      .family = family::numeric,
      .marker = 51,
      .roughSpeed = {30},
  });
}
