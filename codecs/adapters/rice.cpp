// Needs: PACKAGE libcfitsio-dev CONDA cfitsio HEADER fitsio2.h LINK cfitsio
#include <fitsio.h>
extern "C" {
#include <fitsio2.h>
}

#include <cmath>

#include "codecs/support/number_view.h"
#include "codecs/support/with_remainder.h"

namespace {

constexpr size_t defaultSampleBytes = 2;

class Rice {
 public:
  explicit Rice(const Settings& settings) : blockSamples_(1 << settings.values[0]) {}
  static size_t usable(size_t size, packscope_shape shape) {
    return size - size % bytesPerSample(shape, defaultSampleBytes);
  }

  // The encoder overruns a short output, so this is generous: noise grows by a few bits a block.
  static size_t bound(size_t size) { return size + size / 4 + 64; }

  size_t compress(const Block& block) const {
    const auto encode = [&]<class Sample>(int (*code)(Sample*, int, unsigned char*, int, int)) {
      return code(inputAs<Sample>(block), block.input_size / sizeof(Sample), block.output,
                  bound(block.input_size), blockSamples_);
    };
    const size_t bytes = bytesPerSample(block.shape, defaultSampleBytes);
    const int written = bytes == 1   ? encode(fits_rcomp_byte)
                        : bytes == 2 ? encode(fits_rcomp_short)
                                     : encode(fits_rcomp);
    require(written > 0, "CFITSIO could not compress the block");
    return written;
  }

  size_t decompress(const Block& block) const {
    const auto decode = [&]<class Sample>(int (*code)(unsigned char*, int, Sample*, int, int)) {
      return code(inputAs<unsigned char>(block), block.input_size, outputAs<Sample>(block),
                  block.output_capacity / sizeof(Sample), blockSamples_);
    };
    const size_t bytes = bytesPerSample(block.shape, defaultSampleBytes);
    const int status = bytes == 1   ? decode(fits_rdecomp_byte)
                       : bytes == 2 ? decode(fits_rdecomp_short)
                                    : decode(fits_rdecomp);
    require(status == 0, "damaged Rice stream");
    return block.output_capacity;
  }

 private:
  int blockSamples_;
};

std::string runningVersion() {
  float packed = 0;  // 4.2.1 is 4.0201.
  const unsigned digits = std::lround(ffvers(&packed) * 10'000);
  return dotted(digits / 10'000, digits / 100 % 100, digits % 100);
}

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Rice>>({
      .library = "cfitsio",
      .version = runningVersion(),
      .summary = "Rice coding of differences, as in a FITS tile; 16-bit samples by default, remainder stored",
      .family = family::numeric,
      .marker = 33,
      .roughSpeed = {150},
      .parameters = {{"block", "Samples in a block, as a power of two", 4, 5, 5, nullptr}},
      .maxInput = 1ULL << 30,  // The bound has to fit in an int.
      .elementTypes = integersTo32Bits,
  });
}
