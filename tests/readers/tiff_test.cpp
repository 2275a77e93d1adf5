#include <tiffio.h>

#include "tests/support/contents_test.h"

using Tiff = ContentsTest;

TEST_F(Tiff, PagesOfOneKindAreAStackInStripsOrTiles) {
  constexpr uint32_t height = 20;
  constexpr uint32_t width = 40;
  const std::string values = counting<int16_t>(2 * height * width);
  for (const bool isTiled : {false, true}) {
    TIFF* tiff = TIFFOpen(scratch.path("f").c_str(), isTiled ? "w8l" : "wb");
    for (size_t page = 0; page < 2; ++page) {
      for (const auto& [tag, value] : {std::pair<int, uint32_t>{TIFFTAG_IMAGEWIDTH, width},
                                       {TIFFTAG_IMAGELENGTH, height},
                                       {TIFFTAG_BITSPERSAMPLE, 16},
                                       {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT},
                                       {TIFFTAG_PHOTOMETRIC, 1},
                                       {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
                                       {isTiled ? TIFFTAG_TILEWIDTH : TIFFTAG_ROWSPERSTRIP, 16},
                                       {isTiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16}})
        TIFFSetField(tiff, tag, value);
      std::string rows = values.substr(page * height * width * 2, size_t{height} * width * 2) +
                         std::string(32 * width * 2, '\0');
      for (uint32_t y = 0; !isTiled && y < height; ++y) TIFFWriteScanline(tiff, &rows[y * width * 2], y);
      for (uint32_t tile = 0; isTiled && tile < 6; ++tile) {
        std::string pixels;
        for (uint32_t y = 0; y < 16; ++y)
          pixels += rows.substr(((tile / 3 * 16 + y) * width + tile % 3 * 16) * 2, 32);
        TIFFWriteEncodedTile(tiff, tile, pixels.data(), std::ssize(pixels));
      }
      TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    EXPECT_THAT(itemsOf("f"), ElementsAre("f int16 2x20x40"));
    expectLikeNpy("f", "*", npy("'<i2'", "(2, 20, 40)", values), "2x9x9");
    expectRefusedIfCut("f", 300);
  }
}
