#include <tiffio.h>

#include "tests/support/contents_test.h"

class Tiff : public ContentsTest {
 protected:
  static void addRow(TIFF* tiff, std::string pixels) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, static_cast<uint32_t>(pixels.size()));
    for (const int tag : {TIFFTAG_IMAGELENGTH, TIFFTAG_PHOTOMETRIC}) TIFFSetField(tiff, tag, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFWriteScanline(tiff, pixels.data(), 0);
    TIFFWriteDirectory(tiff);
  }
};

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

TEST_F(Tiff, EachLevelOfAPyramidIsAStack) {
  TIFF* tiff = TIFFOpen(scratch.path("f").c_str(), "w");
  for (const char* page : {"abcd,ab,a", "efgh,ef,e"}) {
    TIFFSetField(tiff, TIFFTAG_SUBIFD, 2, std::array<uint64_t, 2>{}.data());
    for (const std::string& level : split(page, ',')) addRow(tiff, level);
  }
  TIFFClose(tiff);
  EXPECT_THAT(itemsOf("f"), ElementsAre("0 uint8 2x1x4", "1 uint8 2x1x2", "2 uint8 2x1x1"));
  EXPECT_EQ(valuesOf("f"), "abcdefghabefae");
}

TEST_F(Tiff, AStackOfImageJMayHaveOneDirectory) {
  TIFF* tiff = TIFFOpen(scratch.path("f").c_str(), "w");
  TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.5\nimages=3\n");
  addRow(tiff, "abcd");
  TIFFClose(tiff);
  // The planes start with the first strip, whatever follows it.
  EXPECT_THAT(itemsOf("f"), ElementsAre("f uint8 3x1x4"));
  EXPECT_EQ(valuesOf("f"), contentOf(scratch.path("f")).substr(8, 12));
}

TEST_F(Tiff, AGeoTiffHasTheCoordinatesOfItsPixelsMiddles) {
  TIFF* tiff = TIFFOpen(scratch.path("f").c_str(), "w");
  std::string name = "GeoTIFF";
  for (const auto& [tag, type] :
       {std::pair{33550U, TIFF_DOUBLE}, {33922U, TIFF_DOUBLE}, {34735U, TIFF_SHORT}}) {
    const TIFFFieldInfo field{tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, 1, 1, name.data()};
    TIFFMergeFieldInfo(tiff, &field, 1);
  }
  TIFFSetField(tiff, 33550, 3, std::array{2.0, 4.0, 0.0}.data());
  TIFFSetField(tiff, 33922, 6, std::array{0.0, 0.0, 0.0, 10.0, 50.0, 0.0}.data());
  TIFFSetField(tiff, 34735, 8, std::array<uint16_t, 8>{1, 1, 0, 1, 1024, 0, 1, 2}.data());
  for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, 3},
                                   {TIFFTAG_IMAGELENGTH, 2},
                                   {TIFFTAG_BITSPERSAMPLE, 8},
                                   {TIFFTAG_PHOTOMETRIC, 1}})
    TIFFSetField(tiff, tag, value);
  TIFFWriteEncodedStrip(tiff, 0, std::string("abcdef").data(), 6);
  TIFFClose(tiff);
  EXPECT_THAT(axesOf(sliceOf("f", "*")), ElementsAre("lat (°N): 48 to 44, north", "lon (°E): 11 to 15"));
}
