// Needs: PACKAGE zlib1g-dev CONDA zlib HEADER zlib.h LINK z REQUIRED
#include <zlib.h>

#define ZLIB(name) name
#include "codecs/support/zlib_coder.h"

const packscope_codec* packscope_codec_entry() {
  return describe<ZlibCoder<z_stream>>(ZlibCoder<z_stream>::describedAs({
      .library = "zlib",
      .version = zlibVersion(),
      .summary = "Deflate, by default in the zlib format with its Adler-32",
      .family = family::general,
      .marker = 4,
      .roughSpeed = {70, 10},
  }));
}
