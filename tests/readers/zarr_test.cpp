#include <blosc.h>
#include <zstd.h>

#include "tests/support/contents_test.h"

class Zarr : public ContentsTest {
 protected:
  void writeVersion2(const std::string& rest) const {
    scratch.write("z/.zgroup", R"({"zarr_format": 2})");
    scratch.write("z/g/a/.zarray",
                  R"({"zarr_format": 2, "shape": [3, 3], "chunks": [2, 2], "fill_value": 7, )" + rest + '}');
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

TEST_F(Zarr, Version2ComesInCOrderWithItsFillWhereAChunkIsAbsent) {
  writeVersion2(
      R"("dtype": ">i2", "order": "F", "dimension_separator": "/", "compressor": {"id": "blosc", "cname": "lz4", "clevel": 5, "shuffle": 1})");
  const std::string first = blosc(swapped(packed<int16_t>({1, 4, 2, 5}), 2));
  const std::string last = blosc(swapped(packed<int16_t>({9, 0, 0, 0}), 2));
  scratch.write("z/g/a/0/0", first);
  scratch.write("z/g/a/1/1", last);
  EXPECT_THAT(itemsOf("z"), ElementsAre("g/a int16 3x3 fill 7"));
  EXPECT_EQ(list("z")->items[0].storedAs, "shuffle+blosc:lz4:5 in chunks of 2x2, big-endian");
  EXPECT_EQ(open("z").storedBytes, first.size() + last.size());
  expectLikeNpy("z", "*", npy("'<i2'", "(3, 3)", packed<int16_t>({1, 2, 7, 4, 5, 7, 7, 7, 9})), "3x1");
  EXPECT_THAT(itemsOf(""), ElementsAre("same.npy int16 3x3", "text bytes ", "z/g/a int16 3x3 fill 7"));
  EXPECT_THAT(run("bench z -c lz4 --time 0").errors, HasSubstr("z is a Zarr store"));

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
  EXPECT_EQ(valuesOf("z"), packed<float>({INFINITY, INFINITY, 1, 2, INFINITY, INFINITY}));
}

TEST_F(Zarr, RefusesFiltersThatWeLackAndChunksThatExpand) {
  writeVersion2(R"("dtype": "<i2", "compressor": {"id": "pickle"})");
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
