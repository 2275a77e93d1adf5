#include <fmt/format.h>

#include <cstdio>

#include <jpeglib.h>
#include <png.h>

#include "core/datasets/loader.h"
#include "tests/support/core_test.h"

namespace {

std::string lengthField(uint64_t value, int bytes) {
  std::string field;
  for (int i = 0; i < bytes; ++i) field += static_cast<char>(value >> (8 * i));
  return field;
}

std::string npy(std::string_view descr, std::string_view shape, const std::string& data, char version = 1,
                bool fortran = false) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}  \n", descr,
                                         fortran ? "True" : "False", shape);
  return std::string("\x93NUMPY") + version + '\0' + lengthField(header.size(), version == 1 ? 2 : 4) +
         header + data;
}

std::string entry(std::string_view name, std::string_view dtype, std::string_view shape, uint64_t start,
                  uint64_t end) {
  return fmt::format(R"("{}":{{"dtype":"{}","shape":{},"data_offsets":[{},{}]}})", name, dtype, shape, start,
                     end);
}

std::string safetensors(const std::string& entries, const std::string& data) {
  return lengthField(entries.size() + 2, 8) + '{' + entries + '}' + data;
}

std::string swapped(std::string bytes, size_t width) {
  for (size_t i = 0; i < bytes.size(); i += width) std::reverse(&bytes[i], &bytes[i] + width);
  return bytes;
}

// "bytes type channels width" for each message.
std::vector<std::string> shapesOf(const Dataset& dataset) {
  std::vector<std::string> shapes;
  for (const Message& message : dataset.messages) {
    shapes.push_back(fmt::format("{} {} {} {}", message.bytes,
                                 nameOf(static_cast<packscope_element>(message.shape.element)),
                                 message.shape.channels, message.shape.width));
  }
  return shapes;
}

class TypedData : public testing::Test {
 protected:
  Dataset load(const std::string& name, std::string_view content, const LoadOptions& options = {}) const {
    return loadDataset(scratch.write(name, content), options);
  }

  const Scratch scratch;
};

TEST_F(TypedData, OpensEveryNpyVersion) {
  for (const char version : {'\1', '\2', '\3'}) {
    const Dataset dataset = load("a.NPY", npy("'<f4'", "(3, 5)", noise(60), version));
    EXPECT_EQ(bytesOf(dataset), noise(60));
    EXPECT_THAT(shapesOf(dataset), ElementsAre("60 float32 1 5"));
    EXPECT_EQ(dataset.description, "1 tensor: float32, 3 × 5.");
  }
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "()", noise(4), 4)), "a.npy: it has NumPy format 4");
}

TEST_F(TypedData, NpyTypesAndOrdersGiveTheirShapes) {
  const auto shape = [&](const std::string& file) { return shapesOf(load("a.npy", file)).at(0); };
  EXPECT_EQ(shape(npy("'<f8'", "()", noise(8))), "8 float64 0 0");
  EXPECT_EQ(shape(npy("'<u2'", "(3L, 5L)", noise(30), 1, true)), "30 int16 1 3");
  EXPECT_EQ(shape(npy("'|u1'", "(2, 7, 3)", noise(42))), "42 int8 3 7");
  EXPECT_EQ(shape(npy("'<M8[ns]'", "(2,)", noise(16))), "16 int64 0 0");
  EXPECT_EQ(shape(npy("'<U3'", "(2,)", noise(24))), "24 bytes 0 0");
  EXPECT_EQ(shape(npy("[('a', '<f4', (2,)), ('b', [('c', '|b1')])]", "(2,)", noise(18))), "18 bytes 0 0");
}

TEST_F(TypedData, BigEndianBecomesLittleEvenWhereASampleCutsAnElement) {
  const std::string data = noise(3 * MiB);
  scratch.write("0", "odd");
  for (const uint64_t sample : {wholeInput, uint64_t{50'001}}) {
    scratch.write("a.npy", npy("'<f8'", "(393216,)", data));
    const Dataset little = loadDataset(scratch.path(), {sample});
    scratch.write("a.npy", npy("'>f8'", "(393216,)", swapped(data, 8)));
    const Dataset big = loadDataset(scratch.path(), {sample});
    EXPECT_EQ(big.hash, little.hash);
    EXPECT_THAT(big.description, HasSubstr("Big-endian"));
  }
}

TEST_F(TypedData, RefusesBadNpyHeaders) {
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(1000000000000,)", noise(8))),
                 "promises 4,000,000,000,000 bytes");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(1,)", noise(8))), "but 8 follow");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(4294967296, 4294967296)", "")), "overflows");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(-1,)", "")), "negative");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(0, 3)", "")), "only empty tensors");
  EXPECT_REFUSED(load("a.npy", npy("'|O'", "(1,)", noise(8))), "Python objects");
  EXPECT_REFUSED(load("a.npy", npy("[('a', '|O')]", "(1,)", noise(8))), "Python objects");
  EXPECT_REFUSED(load("a.npy", npy(std::string(50'000, '['), "()", "")), "nested too deeply");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "()" + std::string(MiB, ' '), noise(4), 2)), "limit of 1 MiB");
  EXPECT_REFUSED(load("a.npy", prose(100)), "does not start like");
}

TEST_F(TypedData, SafetensorsGiveAMessageEachInFileOrder) {
  const Dataset dataset =
      load("m.SafeTensors",
           safetensors(R"("__metadata__":{"k":"\"[[[[[[[[[[[[[[[[[[[["},)" + entry("a", "F4", "[6]", 24, 27) +
                           ',' + entry("b", "F32", "[0,9]", 24, 24) + ',' +
                           entry("c", "BF16", "[3,4]", 0, 24) + ',' + entry("d", "U8", "[]", 27, 28),
                       noise(28)));
  EXPECT_EQ(bytesOf(dataset), noise(28));
  EXPECT_THAT(shapesOf(dataset), ElementsAre("24 bfloat16 1 4", "3 bytes 0 0", "1 int8 0 0"));
  EXPECT_THAT(dataset.description,
              AllOf(HasSubstr("3 tensors (1 F4, 1 bfloat16, 1 uint8)"), HasSubstr("'c', bfloat16, 3 × 4")));
}

TEST_F(TypedData, RefusesBadSafetensorsHeaders) {
  const auto open = [&](const std::string& entries) {
    load("m.safetensors", safetensors(entries, noise(8)));
  };
  EXPECT_REFUSED(open(entry("a", "F32", "[3]", 0, 8)), "need 12 bytes");
  EXPECT_REFUSED(open(entry("a", "F32", "[3]", 0, 12)), "only 8 follow");
  EXPECT_REFUSED(open(entry("a", "F32", "[1]", 4, 8)), "cover 4 bytes");
  EXPECT_REFUSED(open(entry("a", "F32", "[1]", 8, 4)), "in that order");
  EXPECT_REFUSED(open(entry("a", "F32", "[-2]", 0, 8)), "whole numbers");
  EXPECT_REFUSED(open(entry("a", "F32", "[4611686018427387906]", 0, 8)), "overflows");
  EXPECT_REFUSED(open(entry("a", "F32", "[1]", 0, 4) + ',' + entry("b", "F32", "[1]", 2, 6)),
                 "'a' and 'b' overlap");
  EXPECT_REFUSED(open("\"a\":" + std::string(100'000, '[')), "nested too deeply");
  EXPECT_REFUSED(open("\"a\":1"), "no dtype");
  EXPECT_REFUSED(load("m.safetensors", lengthField(UINT64_MAX, 8) + "{}"),
                 "m.safetensors: its header claims");
}

TEST_F(TypedData, RefusesTensorFilesCutAnywhere) {
  for (const auto& [name, file] :
       {std::pair{"a.npy", npy("'<f4'", "(2,)", noise(8))},
        std::pair{"a.safetensors", safetensors(entry("a", "F32", "[2]", 0, 8), noise(8))}}) {
    for (size_t size = 0; size < file.size(); ++size) {
      const std::string path = scratch.write(name, file.substr(0, size));
      EXPECT_REFUSED(loadDataset(path), path);
    }
  }
}

TEST_F(TypedData, SamplesAHugeFile) {
  const std::string header = safetensors(entry("a", "F16", "[1048576,8192]", 0, 16 * GiB) + ',' +
                                             entry("b", "I8", "[17179869184]", 16 * GiB, 32 * GiB),
                                         "");
  const std::string path = scratch.write("m.safetensors", header);
  std::filesystem::resize_file(path, header.size() + 32 * GiB);
  const Dataset dataset = loadDataset(path, {MiB});
  EXPECT_EQ(dataset.totalBytes, 32 * GiB);
  EXPECT_THAT(shapesOf(dataset), ElementsAre("524288 float16 1 8192", "524288 int8 0 0"));
}

TEST_F(TypedData, FoldersMixFormats) {
  scratch.write("a.npy", npy("'<i4'", "(2,)", "12345678"));
  scratch.write("b.npy", npy("'<i4'", "(0,)", ""));
  scratch.write("c.safetensors", safetensors(entry("w", "F16", "[1]", 0, 2), "ab"));
  scratch.write("d.txt", "xyz");
  const Dataset dataset = loadDataset(scratch.path());
  EXPECT_EQ(bytesOf(dataset), "12345678abxyz");
  EXPECT_THAT(shapesOf(dataset), ElementsAre("8 int32 0 0", "2 float16 0 0", "3 bytes 0 0"));
  EXPECT_THAT(dataset.description, HasSubstr("4 files, with 2 tensors"));
}

TEST_F(TypedData, ANamedElementReadsAnyFileAsItLies) {
  const Dataset dataset = load("a.npy", "not NumPy", {.element = parseElement("BF16")});
  EXPECT_THAT(shapesOf(dataset), ElementsAre("9 bfloat16 0 0"));
  EXPECT_EQ(dataset.description, "A file, read as plain bfloat16.");
  EXPECT_EQ(bytesOf(loadDataset(scratch.path(), {.element = parseElement("bytes")})), "not NumPy");
  EXPECT_REFUSED(parseElement("float8"), "bfloat16 (bf16)");
  for (int i = PACKSCOPE_UNTYPED; i <= PACKSCOPE_FLOAT64; ++i)
    EXPECT_EQ(parseElement(nameOf(static_cast<packscope_element>(i))), i);
}

// With no `rows`, the header is followed by an empty chunk of data.
std::string png(uint32_t width, uint32_t height, int depth, int colour, std::string rows,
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

TEST_F(TypedData, PngKeepsItsChannelsAndDepth) {
  const Dataset deep = load("a.PNG", png(9, 5, 16, PNG_COLOR_TYPE_RGBA, noise(360), PNG_INTERLACE_ADAM7));
  EXPECT_EQ(bytesOf(deep), swapped(noise(360), 2));
  EXPECT_THAT(shapesOf(deep), ElementsAre("360 int16 4 9"));
  EXPECT_EQ(deep.description, "A PNG image as raw pixels: 9 × 5, 4 channels of 16 bits.");
  EXPECT_EQ(bytesOf(load("a.png", png(9, 5, 8, PNG_COLOR_TYPE_GA, noise(90)))), noise(90));
  EXPECT_EQ(bytesOf(load("a.png", png(2, 1, 1, PNG_COLOR_TYPE_PALETTE, "\x80"))), "xyzabc");
  EXPECT_EQ(bytesOf(load("misnamed.jpg", png(2, 1, 4, PNG_COLOR_TYPE_GRAY, "\x34"))), "\x33\x44");
}

TEST_F(TypedData, ASampleOfImagesIsASampleOfTheirPixels) {
  const Scratch plain;
  for (unsigned i = 0; i < 20; ++i) {
    scratch.write(fmt::format("{}.png", i), png(50, 50, 8, PNG_COLOR_TYPE_RGB, noise(7500, i)));
    plain.write(fmt::format("{}.raw", i), noise(7500, i));
  }
  const Dataset dataset = loadDataset(scratch.path(), {16 * KiB});
  EXPECT_EQ(dataset.hash, loadDataset(plain.path(), {16 * KiB}).hash);
  EXPECT_THAT(dataset.description, HasSubstr("20 images are measured as raw pixels"));
}

TEST_F(TypedData, RefusesBadPngs) {
  EXPECT_REFUSED(load("a.png", png(20'000, 20'000, 8, PNG_COLOR_TYPE_RGB, "")),
                 "limit of 100,000,000 pixels");
  EXPECT_REFUSED(load("a.png", png(9'000, 9'000, 8, PNG_COLOR_TYPE_RGB, "")), "bytes can hold");
  EXPECT_REFUSED(load("a.png", png(20, 20, 8, PNG_COLOR_TYPE_GRAY, noise(400)).substr(0, 200)),
                 "a.png: the PNG is cut short");
  EXPECT_REFUSED(load("a.png", prose(100)), "does not start like");
}

std::string greyJpeg(uint32_t width, uint32_t height, int channels) {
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

TEST_F(TypedData, JpegOpensAsPixels) {
  const Dataset colour = load("a.JPEG", greyJpeg(21, 10, 3));
  EXPECT_EQ(bytesOf(colour), std::string(630, 'd'));
  EXPECT_THAT(shapesOf(colour), ElementsAre("630 int8 3 21"));
  EXPECT_THAT(shapesOf(load("a.jpg", greyJpeg(21, 10, 1))), ElementsAre("210 int8 1 21"));
}

TEST_F(TypedData, RefusesBadJpegs) {
  std::string file = greyJpeg(200, 200, 3);
  EXPECT_REFUSED(load("a.jpg", file.substr(0, file.size() - 100)), "a.jpg: the JPEG is cut short");
  const size_t sides = file.find("\xFF\xC0") + 5;
  EXPECT_REFUSED(load("a.jpg", file.replace(sides, 4, "\x04\x04\x04\x04")), "premature end");
  EXPECT_REFUSED(load("a.jpg", file.replace(sides, 4, "\x70\x70\x70\x70")), "limit of 100,000,000 pixels");
}

}  // namespace
