// Needs: PACKAGE libz-ng-dev CONDA zlib-ng HEADER zlib-ng.h LINK z-ng
#include <zlib-ng.h>

#define ZLIB(name) zng_##name
#include "codecs/support/zlib_coder.h"

const packscope_codec* packscope_codec_entry() {
  return describe<ZlibCoder<zng_stream>>(ZlibCoder<zng_stream>::describedAs({
      .library = "zlib-ng",
      .version = zlibng_version(),
      .summary = "Deflate, by default in the zlib format with its Adler-32",
      .family = family::general,
      .marker = 37,
      .roughSpeed = {120, 15},
  }));
}
