// Needs: PACKAGE libucl-dev HEADER ucl/ucl.h LINK ucl
#include <ucl/ucl.h>

#include "codecs/support/adapter.h"

namespace {

struct Format {
  decltype(&ucl_nrv2b_99_compress) encode;
  decltype(&ucl_nrv2b_decompress_safe_8) decode;
};

constexpr Format formats[] = {{ucl_nrv2b_99_compress, ucl_nrv2b_decompress_safe_8},
                              {ucl_nrv2d_99_compress, ucl_nrv2d_decompress_safe_8},
                              {ucl_nrv2e_99_compress, ucl_nrv2e_decompress_safe_8}};

class Ucl {
 public:
  explicit Ucl(const Settings& settings) : level_(settings.level), format_(formats[settings.values[0]]) {
    static const int started = ucl_init();
    require(started == UCL_E_OK, "UCL could not start");
  }
  static size_t bound(size_t size) { return size + size / 8 + 256; }
  size_t compress(const Block& block) const {
    ucl_uint written = 0;
    require(format_.encode(block.input, block.input_size, block.output, &written, nullptr, level_, nullptr,
                           nullptr) == UCL_E_OK,
            "UCL could not compress the block");
    return written;
  }
  size_t decompress(const Block& block) const {
    ucl_uint written = block.output_capacity;
    require(format_.decode(block.input, block.input_size, block.output, &written, nullptr) == UCL_E_OK,
            "damaged UCL block");
    return written;
  }

 private:
  int level_;
  Format format_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Ucl>({
      .library = "ucl",
      .version = ucl_version_string(),
      .summary = "Raw NRV2B, NRV2D or NRV2E",
      .family = family::general,
      .marker = 17,
      .roughSpeed = {25, 1},
      .levels = {1, 10, 7},
      .parameters = {{"mode", "Format", 0, 2, 0, "nrv2b|nrv2d|nrv2e"}},
      .maxInput = INT32_MAX,
  });
}
