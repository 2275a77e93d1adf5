#include <png.h>
#include <zlib.h>

#include "tests/support/contents_test.h"

using Png = ContentsTest;

// With no `rows`, the header is followed by an empty chunk of data.
static std::string png(uint32_t width, uint32_t height, int depth, int colour, std::string rows,
                       int interlace = PNG_INTERLACE_NONE) {
  std::string file;
  png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(writer);
  png_set_write_fn(
      writer, &file,
      [](png_structp from, png_bytep bytes, size_t size) {
        static_cast<std::string*>(png_get_io_ptr(from))->append(bytes, bytes + size);
      },
      [](png_structp) {});
  png_set_IHDR(writer, info, width, height, depth, colour, interlace, 0, 0);
  const png_color palette[]{{'a', 'b', 'c'}, {'x', 'y', 'z'}};
  if (colour == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(writer, info, palette, 2);
  png_write_info(writer, info);
  if (rows.empty()) {
    png_write_chunk(writer, reinterpret_cast<png_const_bytep>("IDAT"), nullptr, 0);
  } else {
    for (int pass = png_set_interlace_handling(writer); pass > 0; --pass) {
      for (size_t y = 0; y < height; ++y)
        png_write_row(writer, reinterpret_cast<png_bytep>(&rows[y * rows.size() / height]));
    }
    png_write_end(writer, info);
  }
  png_destroy_write_struct(&writer, &info);
  return file;
}

TEST_F(Png, PngKeepsItsChannelsAndDepth) {
  const Dataset deep = load("a.PNG", png(9, 5, 16, PNG_COLOR_TYPE_RGBA, noise(360), PNG_INTERLACE_ADAM7));
  EXPECT_EQ(bytesOf(deep), swapped(noise(360), 2));
  EXPECT_THAT(shapesOf(deep), ElementsAre("360 int16 4 9"));
  EXPECT_EQ(deep.description, "A PNG image: uint16, 5 × 9 × 4, stored as PNG.");
  EXPECT_EQ(bytesOf(load("a.png", png(9, 5, 8, PNG_COLOR_TYPE_GA, noise(90)))), noise(90));
  EXPECT_EQ(bytesOf(load("a.png", png(2, 1, 1, PNG_COLOR_TYPE_PALETTE, "\x80"))), "xyzabc");
  EXPECT_EQ(bytesOf(load("misnamed.jpg", png(2, 1, 4, PNG_COLOR_TYPE_GRAY, "\x34"))), "\x33\x44");
}

TEST_F(Png, ASampleOfImagesIsASampleOfTheirPixels) {
  const Scratch plain;
  std::filesystem::remove(scratch.path("text"));
  for (unsigned i = 0; i < 20; ++i) {
    scratch.write(fmt::format("{}.png", i), png(50, 50, 8, PNG_COLOR_TYPE_RGB, noise(7500, i)));
    plain.write(fmt::format("{}.raw", i), noise(7500, i));
  }
  const Dataset dataset = loadDataset(scratch.path(), {16 * KiB});
  EXPECT_EQ(dataset.hash, loadDataset(plain.path(), {16 * KiB}).hash);
}

TEST_F(Png, RefusesBadPngs) {
  EXPECT_REFUSED(load("a.png", png(20'000, 20'000, 8, PNG_COLOR_TYPE_RGB, "")),
                 "limit of 100,000,000 pixels");
  EXPECT_REFUSED(load("a.png", png(9'000, 9'000, 8, PNG_COLOR_TYPE_RGB, "")), "bytes can hold");
  EXPECT_REFUSED(load("a.png", png(20, 20, 8, PNG_COLOR_TYPE_GRAY, noise(400)).substr(0, 200)),
                 "a.png: the PNG is cut short");
  EXPECT_REFUSED(load("a.png", prose(100)), "Not a PNG");
}

TEST_F(Png, EachFrameOfAnAnimationIsAnItem) {
  const auto field = [](uint32_t number) { return swapped(lengthField(number, 4), 4); };
  const auto chunk = [&](const std::string& body) {
    return field(body.size() - 4) + body +
           field(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
  };
  std::string file = png(3, 1, 8, PNG_COLOR_TYPE_GRAY, "abc");
  const std::string other = png(1, 2, 8, PNG_COLOR_TYPE_GRAY, "de");
  const size_t pixels = other.find("IDAT") + 4;
  file.insert(file.find("IEND") - 4,
              chunk("fcTL" + field(0) + field(1) + field(2) + std::string(14, '\0')) +
                  chunk("fdAT" + field(1) + other.substr(pixels, other.size() - 16 - pixels)));
  file.insert(file.find("IDAT") - 4, chunk("acTL" + field(1) + field(0)));
  const Dataset frames = load("a.png", file + "more");
  EXPECT_EQ(bytesOf(frames), "abcde");
  EXPECT_EQ(frames.storedBytes, file.size());
  EXPECT_THAT(list("a.png")->notes, ElementsAre(HasSubstr("4 bytes after its end")));
}
