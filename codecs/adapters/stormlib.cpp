// Needs: PACKAGE libstorm-dev HEADER StormLib.h LINK storm
#include <StormLib.h>

#include "codecs/support/adapter.h"

namespace {

// SCompImplode and SCompExplode fail on what does not shrink. These calls store it.
struct Stormlib {
  static size_t bound(size_t size) { return size + 1; }
  static size_t compress(const Block& block) {
    int written = static_cast<int>(block.output_capacity);
    require(SCompCompress(block.output, &written, inputAs(block), static_cast<int>(block.input_size),
                          MPQ_COMPRESSION_PKWARE, 0, 0),
            "StormLib could not compress the block");
    return written;
  }
  static size_t decompress(const Block& block) {
    require(block.input_size == block.output_capacity || block.input[0] == MPQ_COMPRESSION_PKWARE,
            "damaged MPQ method byte");
    int written = static_cast<int>(block.output_capacity);
    require(SCompDecompress(block.output, &written, inputAs(block), static_cast<int>(block.input_size)),
            "damaged PKWARE stream");
    return written;
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Stormlib>({
      .library = "stormlib",
      .version = STORMLIB_VERSION_STRING,
      .summary = "PKWARE DCL implode as an MPQ sector: after a method byte, or stored if it does not shrink",
      .family = family::general,
      .marker = 26,
      .roughSpeed = {15},
      .maxInput = INT32_MAX - 1,
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}
