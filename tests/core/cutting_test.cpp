#include <rapidcheck.h>

#include "core/analysis/slice.h"
#include "tests/support/contents_test.h"

using Cuttings = ContentsTest;

TEST_F(Cuttings, ChunksHaveTheirShapeAndAreShortAtTheEdges) {
  scratch.write("a.npy", npy("'|u1'", "(2, 2, 5)", "abcdefghijABCDEFGHIJ"));
  const Dataset tiles = open("a.npy", "*", "2x3");
  EXPECT_EQ(bytesOf(tiles), "abcfghdeijABCFGHDEIJ");
  EXPECT_EQ(tiles.messages.size(), 4);
  EXPECT_EQ(bytesOf(open("a.npy", "*", "9x9x1x9")), "abcdeABCDEfghijFGHIJ");
  scratch.write("f.npy", npy("'|u1'", "(2, 3)", "adbecf", 1, true));
  EXPECT_EQ(bytesOf(open("f.npy", "*", "1x3")), "abcdef");
  EXPECT_REFUSED(open("text", "*", "2x3"), "no array to cut");
  EXPECT_REFUSED(open("a.npy", "*", "lines"), "no text to cut");
}

TEST_F(Cuttings, AFormatsChunksArePaddedAndInCOrder) {
  using namespace std::string_literals;
  scratch.write("a.npy", npy("'|u1'", "(3, 5)", "abcdefghijklmno"));
  EXPECT_EQ(bytesOf(open("a.npy", "*", "2x3 as zarr")), "abcfghde\0ij\0klm\0\0\0no\0\0\0\0"s);
  EXPECT_EQ(bytesOf(open("a.npy", "*", "4 B as zarr")), "abcde\0fghij\0klmno\0"s);
  EXPECT_EQ(open("a.npy", "*", "as zarr").messages.size(), 1);
  EXPECT_REFUSED(open("a.npy", "*", "as netcdf"), "no array of 4 KiB or more");
  scratch.write("f.npy", npy("'|u1'", "(2, 3)", "adbecf", 1, true));
  EXPECT_EQ(bytesOf(open("f.npy", "*", "2x2 as zarr")), "abdec\0f\0"s);
  for (const char* text : {"as HDF5", "2x3 as Zarr", "64 KiB as netCDF", "whole as Zarr", "1 MiB as Parquet"})
    EXPECT_EQ(parseCutting(text).text(), text);
}

TEST_F(Cuttings, AreReadAsPeopleTypeThem) {
  for (const char* text : {"17x16", " 17 X 16", "17×16", "17*16"})
    EXPECT_EQ(parseCutting(text).text(), "17x16");
  EXPECT_EQ(parseCutting("100Lines").text(), "100 lines");
  for (const char* text : {"17x0", "17x", "-1x4", "0 lines", "4x99999999999"})
    EXPECT_REFUSED(parseCutting(text), "neither");
}

TEST_F(Cuttings, LinesKeepTheirEndings) {
  const auto sizes = [&](const std::string& text, const char* cutting) {
    scratch.write("log", text);
    std::vector<uint64_t> all;
    for (const Message& message : open("log", "*", cutting).messages) all.push_back(message.bytes);
    return all;
  };
  EXPECT_THAT(sizes("a\nbb\r\n\nlast", "lines"), ElementsAre(2, 4, 1, 4));
  EXPECT_THAT(sizes("a\nbb\r\n\nlast", "3 lines"), ElementsAre(7, 4));
  EXPECT_THAT(sizes("a\rbb\r", "lines"), ElementsAre(2, 3));
}

TEST_F(Cuttings, ASampleHasWholeLinesAndWholeChunks) {
  std::string log;
  for (int line = 0; line < 100'000; ++line) log += fmt::format("<{:08}>\n", line);
  scratch.write("log", log);
  const Dataset lines = open("log", "*", "lines", 64 * KiB);
  EXPECT_THAT(shapesOf(lines), testing::Each("11 bytes 0 0"));
  EXPECT_THAT(bytesOf(lines), AllOf(testing::StartsWith("<00000000>\n"), HasSubstr("<00099")));
  EXPECT_NEAR(lines.storedBytes.value(), 64 * KiB, KiB);

  scratch.write("a.npy", npy("'<f4'", "(400, 1000)", noise(1'600'000)));
  const Dataset chunks = open("a.npy", "*", "100x25", 100'000);
  EXPECT_THAT(shapesOf(chunks), AllOf(testing::Each("10000 float32 1 25"), testing::SizeIs(10)));
}

TEST(Box, AnyStretchOfAnArrayIsItsBoxesInOrder) {
  EXPECT_TRUE(rc::check([] {
    const auto sides =
        *rc::gen::container<Dimensions>(*rc::gen::inRange<size_t>(1, 5), rc::gen::inRange<uint64_t>(1, 6));
    const uint64_t all = arrayBytes(sides, 1);
    uint64_t next = *rc::gen::inRange<uint64_t>(0, all);
    const uint64_t end = *rc::gen::inRange<uint64_t>(next + 1, all + 1);
    const std::vector<Box> boxes = boxesOf(sides, next, end - next);
    RC_ASSERT(boxes.size() <= 2 * sides.size());
    for (const Box& box : boxes) {
      forEachRun(box, Box::whole(sides), box, [&](uint64_t from, uint64_t /*to*/, uint64_t count) {
        RC_ASSERT(from == std::exchange(next, next + count));
      });
    }
    RC_ASSERT(next == end);
  }));
}

TEST_F(Cuttings, ASliceRunsAcrossTheLongDimensionsInEitherOrder) {
  scratch.write("c.npy", npy("'<i2'", "(2, 5, 6, 3)", counting<int16_t>(180)));
  EXPECT_EQ(Slice::planesOf(list("c.npy")->items[0]), 6);
  const Slice slice(*list("c.npy"), 0, 4);
  EXPECT_EQ(slice.position, "[1, :, :, 1]");
  EXPECT_EQ(slice.values.at(6 + 2), 90 + 18 + 6 + 1);
  scratch.write("f.npy", npy("'<f2'", "(2, 3)", packed<uint16_t>({0, 0x4200, 0x3C00, 0x4400, 0x4000, 0xC500}),
                             1, true));
  EXPECT_THAT(Slice(*list("f.npy"), 0, 0).values, ElementsAre(0, 1, 2, 3, 4, -5));
}
