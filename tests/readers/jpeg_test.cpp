#include <cstdio>

#include <jpeglib.h>

#include "core/recommend/as_stored.h"
#include "tests/support/contents_test.h"

using Jpeg = ContentsTest;

static std::string greyJpeg(uint32_t width, uint32_t height, int channels) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = width;
  jpeg.image_height = height;
  jpeg.input_components = channels;
  jpeg.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  std::vector<JSAMPLE> row(size_t{width} * channels, 'd');
  for (JSAMPROW start = row.data(); jpeg.next_scanline < height;) jpeg_write_scanlines(&jpeg, &start, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(bytes, bytes + size);
  std::free(bytes);
  return file;
}

TEST_F(Jpeg, JpegOpensAsPixels) {
  const Dataset colour = load("a.JPEG", greyJpeg(21, 10, 3));
  EXPECT_EQ(bytesOf(colour), std::string(630, 'd'));
  EXPECT_THAT(shapesOf(colour), ElementsAre("630 int8 3 21"));
  EXPECT_THAT(shapesOf(load("a.jpg", greyJpeg(21, 10, 1))), ElementsAre("210 int8 1 21"));
}

TEST_F(Jpeg, RefusesBadJpegs) {
  std::string file = greyJpeg(200, 200, 3);
  EXPECT_REFUSED(load("a.jpg", file.substr(0, file.size() - 100)), "a.jpg: the JPEG is cut short");
  const size_t sides = file.find("\xFF\xC0") + 5;
  EXPECT_REFUSED(load("a.jpg", file.replace(sides, 4, "\x04\x04\x04\x04")), "premature end");
  EXPECT_REFUSED(load("a.jpg", file.replace(sides, 4, "\x70\x70\x70\x70")), "limit of 100,000,000 pixels");
}

TEST_F(Jpeg, WhatFollowsItsEndIsNamedAndIsNotThePictures) {
  const std::string picture = greyJpeg(21, 10, 3);
  EXPECT_EQ(load("a.jpg", picture + picture).storedBytes, picture.size());
  EXPECT_THAT(list("a.jpg")->notes, ElementsAre(HasSubstr("bytes after its end")));
}

TEST_F(Jpeg, ItsReaderIsTimedSinceNoCodecDecodesIt) {
  Dataset picture = load("a.jpg", greyJpeg(600, 400, 3));
  EXPECT_TRUE(readersSecondsPerByte(picture, {}));
  picture.contents = nullptr;
  EXPECT_TRUE(readersSecondsPerByte(picture, {}));
  std::filesystem::remove(picture.source);
  EXPECT_FALSE(readersSecondsPerByte(picture, {}));
}
