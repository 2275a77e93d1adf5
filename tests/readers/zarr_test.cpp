#include <blosc.h>
#include <packscope/tensor.h>
#include <zstd.h>

#include "tests/support/contents_test.h"

class Zarr : public ContentsTest {
 protected:
  void writeVersion2(const std::string& rest) const {
    scratch.write("z/.zgroup", R"({"zarr_format": 2})");
    scratch.write("z/g/a/.zarray",
                  R"({"zarr_format": 2, "shape": [3, 3], "chunks": [2, 2], "fill_value": 7, )" + rest + '}');
  }

  // Of an array of one chunk.
  std::string decoded(const std::string& type, int count, const std::string& filter,
                      const std::string& chunk) const {
    scratch.write(
        "one/.zarray",
        fmt::format(
            R"({{"zarr_format": 2, "shape": [{0}], "chunks": [{0}], "dtype": "{1}", "filters": [{{{2}}}]}})",
            count, type, filter));
    scratch.write("one/0", chunk);
    return valuesOf("one");
  }

  static std::string blosc(const std::string& bytes) {
    std::string frame(bytes.size() + BLOSC_MAX_OVERHEAD, '\0');
    frame.resize(
        blosc_compress_ctx(5, 1, 2, bytes.size(), bytes.data(), frame.data(), frame.size(), "lz4", 0, 1));
    return frame;
  }

  static std::string zstd(const std::string& bytes) {
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1));
    return frame;
  }
};

TEST_F(Zarr, Version2ComesInCOrderWithoutTheChunksThatAreAbsent) {
  writeVersion2(
      R"("dtype": ">i2", "order": "F", "dimension_separator": "/", "compressor": {"id": "blosc", "cname": "lz4", "clevel": 5, "shuffle": 1})");
  const std::string first = blosc(swapped(packed<int16_t>({1, 4, 2, 5}), 2));
  const std::string last = blosc(swapped(packed<int16_t>({9, 0, 0, 0}), 2));
  scratch.write("z/g/a/0/0", first);
  scratch.write("z/g/a/1/1", last);
  EXPECT_THAT(itemsOf("z"), ElementsAre("g/a int16 3x3 fill 7"));
  EXPECT_EQ(list("z")->items[0].storedAs, "shuffle+blosc:lz4:5 in chunks of 2x2, big-endian, 2 of 4 written");
  EXPECT_EQ(open("z").storedBytes, first.size() + last.size());
  EXPECT_EQ(valuesOf("z"), packed<int16_t>({1, 2, 4, 5, 9}));
  // A chunk of another shape that meets them has the fill value where nothing was written.
  EXPECT_EQ(bytesOf(open("z", "*", "3x1")), packed<int16_t>({1, 4, 7, 2, 5, 7, 7, 7, 9}));
  EXPECT_THAT(itemsOf(""), ElementsAre("text bytes ", "z/g/a int16 3x3 fill 7"));

  scratch.write("z/g/a/1/1", last.substr(0, last.size() - 1));
  EXPECT_REFUSED(open("z"), "the chunk '1/1': blosc finds it cut short");
}

TEST_F(Zarr, Version3FindsChunksInShards) {
  scratch.write(
      "z/zarr.json",
      R"({"zarr_format": 3, "node_type": "array", "shape": [6], "data_type": "float32", "fill_value": "Infinity",
    "attributes": {"missing": NaN}, "chunk_grid": {"configuration": {"chunk_shape": [4]}}, "chunk_key_encoding": {"name": "default"},
    "codecs": [{"name": "sharding_indexed", "configuration": {"chunk_shape": [2], "codecs": [{"name": "bytes"}, {"name": "zstd"}]}}]})");
  const std::string chunk = zstd(packed<float>({1, 2}));
  scratch.write("z/c/0", chunk + packed<uint64_t>({UINT64_MAX, UINT64_MAX, 0, chunk.size()}));
  EXPECT_THAT(itemsOf("z"), ElementsAre("z float32 6 fill inf"));
  EXPECT_EQ(valuesOf("z"), packed<float>({1, 2}));
  scratch.write("z/.zarray", R"({"zarr_format": 2, "shape": [6], "chunks": [6], "dtype": "<f4"})");
  scratch.write("z/0", counting<float>(6));
  EXPECT_EQ(valuesOf("z"), packed<float>({1, 2})) << "a migrated array counts once";
}

TEST_F(Zarr, RefusesFiltersThatWeLackAndChunksThatExpand) {
  writeVersion2(R"("dtype": "<i2", "compressor": {"id": "pickle"})");
  scratch.write("z/g/a/0.0", "x");
  EXPECT_REFUSED(open("z"), "needs the filter 'pickle'");
  writeVersion2(R"("dtype": "<i2", "compressor": {"id": "zstd"})");
  scratch.write("z/g/a/0.0", zstd(std::string(MiB, 'a')));
  EXPECT_REFUSED(open("z"), "too long");
}

TEST_F(Zarr, AttributesSayWhatValuesMeanInBothVersions) {
  const auto writeArray = [&](const std::string& name, const std::string& rest) {
    scratch.write(name + "/zarr.json", R"({"zarr_format": 3, "shape": [1], "data_type": "float32",
      "fill_value": 0, "chunk_grid": {"configuration": {"chunk_shape": [1]}}, )" +
                                           rest + '}');
    scratch.write(name + "/c/0", "1234");
  };
  scratch.write("y/zarr.json", R"({"zarr_format": 3, "node_type": "group"})");
  writeArray("y/g/a", R"("attributes": {"_FillValue": "AAAAAICHw8A=", "coordinates": "b"})");
  writeArray("y/b", R"("attributes": {"units": "m"})");
  writeArray("y/x", R"("dimension_names": ["x"])");
  using enum Meaning::Role;
  EXPECT_THAT(meaningsOf("y"),
              ElementsAre(Meaning{Coordinate, "m"}, Meaning{Values, "", {-9999}}, Meaning{Coordinate}));

  writeVersion2(R"("dtype": "<i2")");
  scratch.write("z/g/a/0.0", "12345678");
  scratch.write("z/g/a/.zattrs", R"({"_ARRAY_DIMENSIONS": ["a", "b"], "missing_value": [7, 8, NaN]})");
  EXPECT_THAT(meaningsOf("z"), ElementsAre(Meaning{Coordinate, "", {8}}));
}

TEST_F(Zarr, FiltersComputeInTheirOwnTypes) {
  EXPECT_EQ(decoded("<f4", 1, R"("id": "delta", "dtype": "|u1")", "\1\1\1\1"), "\1\2\3\4");
  EXPECT_EQ(decoded(">i4", 3, R"("id": "delta", "dtype": ">i4", "astype": "|i1")", "\x7F\x7F\xFF"),
            packed<int32_t>({127, 254, 253}));
  EXPECT_EQ(decoded("<f4", 2,
                    R"("id": "fixedscaleoffset", "dtype": "<f4", "astype": "<i2", "scale": 4, "offset": 100)",
                    packed<int16_t>({-1, 6})),
            packed<float>({99.75, 101.5}));
  EXPECT_EQ(decoded("<f8", 1, R"("id": "quantize", "dtype": "<f8", "astype": "<f4")", packed<float>({0.5})),
            packed<double>({0.5}));
  EXPECT_EQ(decoded("|b1", 3, R"("id": "packbits")", "\5\xA0"), packed<uint8_t>({1, 0, 1}));
  EXPECT_EQ(decoded("<u2", 3, R"("id": "shuffle", "elementsize": 0)", "abcABC"), "aAbBcC");
}

TEST_F(Zarr, EveryChecksumIsVerified) {
  const std::string text = "123456789";
  for (const auto& [name, chunk] : {std::pair{"crc32", lengthField(0xCBF43926, 4) + text},
                                    {"adler32", lengthField(0x091E01DE, 4) + text},
                                    {"crc32c", text + lengthField(0xE3069283, 4)},
                                    {"fletcher32", text + lengthField(0x09DF09D5, 4)}}) {
    const std::string filter = fmt::format(R"("id": "{}")", name);
    EXPECT_EQ(decoded("|u1", 9, filter, chunk), text) << name;
    const std::string flipped = replaced(chunk, {{"5", "6"}});
    EXPECT_REFUSED(decoded("|u1", 9, filter, flipped), "checksum is wrong");
  }
}

TEST_F(Zarr, OurOwnCodecIsRead) {
  const std::string values = counting<float>(500);
  std::string chunk(packscope_tensor_bound(values.size()), '\0');
  size_t bytes = 0;
  packscope_tensor_context* context = packscope_tensor_create();
  packscope_tensor_compress(context, values.data(), values.size(), chunk.data(), chunk.size(), &bytes);
  packscope_tensor_destroy(context);
  EXPECT_EQ(decoded("<f4", 500, R"("id": "packscope_tensor", "level": 1)", chunk.substr(0, bytes)), values);
}

TEST_F(Zarr, TextsAreJoinedInOrderWithoutLengthsOrPadding) {
  writeVersion2(R"("dtype": "|O", "filters": [{"id": "vlen-utf8"}])");
  for (const auto& [key, texts] : {std::pair{"0.0", "a,b,d,ee"}, {"0.1", "c,-,f,-"}, {"1.0", "g,,-,-"}}) {
    std::string chunk = lengthField(4, 4);
    for (const std::string& text : split(texts, ',')) chunk += lengthField(text.size(), 4) + text;
    scratch.write(std::string("z/g/a/") + key, chunk);
  }
  EXPECT_EQ(valuesOf("z"), "abcdeefg");
  EXPECT_EQ(decoded("|O", 2, R"("id": "json2")", R"(["ab","c","|O",[2]])"), "abc");
}

TEST_F(Zarr, BothVersionsHaveTheAxesThatXarrayWrites) {
  const auto add = [&](const std::string& name, const char* shape, const char* dimensions, const char* unit,
                       const std::vector<float>& values, const std::string& chunk) {
    scratch.write(
        "2/" + name + "/.zarray",
        fmt::format(R"({{"zarr_format": 2, "shape": [{0}], "chunks": [{0}], "dtype": "<f4"}})", shape));
    scratch.write("2/" + name + "/.zattrs",
                  fmt::format(R"({{"_ARRAY_DIMENSIONS": [{}], "units": "{}"}})", dimensions, unit));
    scratch.write("2/" + name + '/' + chunk, packed(values));
    scratch.write(
        "3/" + name + "/zarr.json",
        fmt::format(R"({{"zarr_format": 3, "node_type": "array", "shape": [{0}], "data_type": "float32",
      "chunk_grid": {{"configuration": {{"chunk_shape": [{0}]}}}}, "chunk_key_encoding": {{"name": "default"}},
      "codecs": [{{"name": "bytes"}}], "dimension_names": [{1}], "attributes": {{"units": "{2}"}}}})",
                    shape, dimensions, unit));
    scratch.write("3/" + name + "/c/" + replaced(chunk, {{".", "/"}}), packed(values));
  };
  scratch.write("2/.zgroup", R"({"zarr_format": 2})");
  scratch.write("3/zarr.json", R"({"zarr_format": 3, "node_type": "group"})");
  add("g/sst", "2, 3", R"("latitude", "station")", "K", {1, 2, 3, 4, 5, 6}, "0.0");
  add("latitude", "2", R"("latitude")", "degrees_north", {-5, 5}, "0");
  add("station", "3", R"("station")", "m", {7, 9, 8}, "0");  // In no order, so it is drawn by its indices.
  for (const char* store : {"2", "3"})
    EXPECT_THAT(axesOf(sliceOf(store, "g/sst")),
                ElementsAre("latitude (°N): -5 to 5, north", "station (index)"))
        << store;
  EXPECT_EQ(axesOf(sliceOf("", "3/g/sst")), axesOf(sliceOf("3", "g/sst")));
}
