#include <hdf5.h>
#include <zstd.h>

#include "tests/support/contents_test.h"

class Hdf5 : public ContentsTest {
 protected:
  // This process needs no plug-ins, and one of Debian's leaks when it is loaded.
  static void SetUpTestSuite() { H5PLset_loading_state(0); }

  // `setUp` gets the creation properties. Whatever is left open goes with `close`.
  hid_t add(
      const char* name, hid_t type, const std::vector<hsize_t>& sizes, const void* data,
      const std::function<void(hid_t)>& setUp = [](hid_t) {}) const {
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    setUp(creation);
    const hid_t dataset =
        H5Dcreate2(file, name, type, H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr),
                   links, creation, H5P_DEFAULT);
    if (data) H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
    return dataset;
  }
  static auto inChunks(const std::vector<hsize_t>& chunk, H5Z_filter_t filter = H5Z_FILTER_NONE) {
    return [=](hid_t creation) {
      H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data());
      if (filter == H5Z_FILTER_DEFLATE) H5Pset_deflate(creation, 1);
      if (filter > H5Z_FILTER_RESERVED) H5Pset_filter(creation, filter, H5Z_FLAG_OPTIONAL, 0, nullptr);
    };
  }
  static void putChunk(hid_t dataset, const std::vector<hsize_t>& start, const std::string& stored) {
    ASSERT_GE(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, start.data(), stored.size(), stored.data()), 0);
  }
  static void close() { H5close(); }

  const hid_t file = H5Fcreate(scratch.path("f").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
};

TEST_F(Hdf5, DatasetsArriveLittleEndianOnceEach) {
  const std::string values = counting<uint16_t>(5 * 20 * 30);
  add("g/t", H5T_STD_U16BE, {5, 20, 30}, swapped(values, 2).data(), [](hid_t creation) {
    const uint16_t fill = 258;
    H5Pset_chunk(creation, 3, std::array<hsize_t, 3>{2, 8, 8}.data());
    H5Pset_shuffle(creation);
    H5Pset_deflate(creation, 4);
    H5Pset_fill_value(creation, H5T_NATIVE_UINT16, &fill);
  });
  add("scalar", H5T_IEEE_F64LE, {}, "12345678");
  add("empty", H5T_IEEE_F64LE, {0, 3}, nullptr);
  const hid_t text = H5Tcopy(H5T_C_S1);
  H5Tset_size(text, H5T_VARIABLE);
  add("words", text, {2}, std::array{"ab", "cde"}.data());
  H5Lcreate_hard(file, "g/t", file, "twin", H5P_DEFAULT, H5P_DEFAULT);
  H5Lcreate_soft("/g", file, "g/loop", H5P_DEFAULT, H5P_DEFAULT);
  close();
  EXPECT_THAT(itemsOf("f"), ElementsAre("g/t uint16 5x20x30 fill 258", "scalar float64 ", "words bytes 2"));
  EXPECT_EQ(list("f")->items[0].storedAs, "shuffle+deflate:4 in chunks of 2x8x8, big-endian");
  EXPECT_EQ(valuesOf("f"), values + "12345678abcde");
  expectLikeNpy("f", "/g/t", npy("'<u2'", "(5, 20, 30)", values), "3x7x16");
  expectRefusedIfCut("f", 1);
}

TEST_F(Hdf5, NothingOutsideTheFileIsRead) {
  add("own", H5T_STD_I8LE, {2}, "ab");
  add("stored", H5T_STD_I8LE, {9}, nullptr,
      [&](hid_t creation) { H5Pset_external(creation, scratch.path("text").c_str(), 0, 9); });
  add("virtual", H5T_STD_I8LE, {2}, nullptr, [](hid_t creation) {
    const hid_t space = H5Screate_simple(1, std::array<hsize_t, 1>{2}.data(), nullptr);
    H5Pset_virtual(creation, space, "other", "/own", space);
  });
  H5Lcreate_external("other", "/own", file, "link", H5P_DEFAULT, H5P_DEFAULT);
  close();
  std::filesystem::copy(scratch.path("f"), scratch.path("other"));
  EXPECT_EQ(valuesOf("f"), "ab");
  EXPECT_THAT(list("f")->notes,
              ElementsAre(HasSubstr("'link' is left out"), HasSubstr("'stored'"), HasSubstr("'virtual'")));
}

TEST_F(Hdf5, AFilterThatWeLackIsNamedAndOtherItemsCanBeSelected) {
  add("fine", H5T_STD_I8LE, {2}, "ab");
  add("odd", H5T_STD_I8LE, {2}, "cd", [](hid_t creation) {
    H5Pset_chunk(creation, 1, std::array<hsize_t, 1>{2}.data());
    H5Pset_filter(creation, 40'000, H5Z_FLAG_OPTIONAL, 0, nullptr);
  });
  close();
  EXPECT_REFUSED(open("f"), "'odd': it needs HDF5's filter 40000");
  EXPECT_EQ(valuesOf("f", "fine"), "ab");
}

TEST_F(Hdf5, ASampleOfDeepChunksTakesWholeOnes) {
  add("deep", H5T_IEEE_F32LE, {1000, 128, 128}, nullptr, [](hid_t creation) {
    H5Pset_chunk(creation, 3, std::array<hsize_t, 3>{1000, 32, 32}.data());
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
  });
  close();
  const Dataset sample = open("f", "*", "", 8 * MiB);
  EXPECT_EQ(sample.totalBytes, 65'536'000);
  EXPECT_THAT(shapesOf(sample), testing::Each("4096000 float32 1 32"));
  EXPECT_LE(sample.messages.size(), 3);
}

TEST_F(Hdf5, ChunksThatWereNeverWrittenAreNotData) {
  const hid_t vast = add("vast", H5T_STD_U8LE, {1'000'000'000, 6}, nullptr, inChunks({1, 4}));
  putChunk(vast, {5, 0}, "abcd");
  putChunk(vast, {5, 4}, "ef--");
  putChunk(vast, {999'999'999, 4}, "gh--");
  const hid_t half = add("half", H5T_STD_U8LE, {400}, nullptr, inChunks({1}));
  for (hsize_t i = 0; i < 400; i += 2) putChunk(half, {i}, "x");
  add("none", H5T_STD_U8LE, {9}, nullptr);
  close();
  EXPECT_THAT(shapesOf(open("f", "vast")), ElementsAre("6 int8 1 6", "2 int8 1 2"));
  EXPECT_EQ(valuesOf("f"), std::string(200, 'x') + "abcdefgh");
  EXPECT_EQ(open("f", "vast", "1x4 as HDF5").totalBytes, 12);
  const Dataset sample = open("f", "half", "", 20);
  EXPECT_EQ(bytesOf(sample), std::string(20, 'x'));
  EXPECT_EQ(sample.storedBytes, 20);
  EXPECT_THAT(list("f")->notes, ElementsAre(HasSubstr("'none' is left out: nothing was ever written")));
}

TEST_F(Hdf5, ASampleIsHeldAgainstItsOwnChunks) {
  const std::string values = std::string(40'000, '\0') + noise(360'000);
  add("a", H5T_STD_U8LE, {100, 4000}, values.data(), inChunks({1, 4000}, H5Z_FILTER_DEFLATE));
  close();
  for (const char* cutting : {"", "1x4000", "2x1000"}) {
    const Dataset sample = open("f", "a", cutting, 4000);
    ASSERT_EQ(bytesOf(sample), std::string(4000, '\0'));
    EXPECT_THAT(*sample.storedBytes, AllOf(testing::Gt(10), testing::Lt(100))) << cutting;
  }
}

TEST_F(Hdf5, TheRecipesPlugInsNeedNotBeInstalled) {
  setenv("HDF5_PLUGIN_PRELOAD", "::", 1);  // The readers then load none.
  const std::string values(12, 'a');
  std::string frame(100, '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), values.data(), values.size(), 1));
  const auto field = [](uint64_t value, int bytes) { return swapped(lengthField(value, bytes), bytes); };
  putChunk(add("zstd", H5T_STD_U8LE, {12}, nullptr, inChunks({12}, 32015)), {0}, frame);
  putChunk(add("lz4", H5T_STD_U8LE, {12}, nullptr, inChunks({12}, 32004)), {0},
           field(12, 8) + field(8, 4) + field(9, 4) + '\x80' + values.substr(4) + field(4, 4) + "aaaa");
  putChunk(add("cut", H5T_STD_U8LE, {12}, nullptr, inChunks({12}, 32015)), {0}, frame.substr(0, 9));
  close();
  EXPECT_EQ(valuesOf("f", "*z*"), values + values);
  EXPECT_REFUSED(open("f", "cut"), "zstd finds it cut short");
  unsetenv("HDF5_PLUGIN_PRELOAD");
}

TEST_F(Hdf5, AChecksumIsVerifiedAtEitherEndOfTheFilters) {
  const std::string values = counting<uint64_t>(30 * 7);
  for (const bool isFirst : {true, false}) {
    const hid_t dataset =
        add(isFirst ? "first" : "last", H5T_STD_U64LE, {30, 7}, values.data(), [=](hid_t creation) {
          inChunks({8, 7})(creation);
          if (isFirst) H5Pset_fletcher32(creation);
          H5Pset_shuffle(creation);
          H5Pset_deflate(creation, 1);
          if (!isFirst) H5Pset_fletcher32(creation);
        });
    // The filters that a chunk has skipped are not undone.
    H5Dwrite_chunk(dataset, H5P_DEFAULT, 0b111, std::array<hsize_t, 2>{}.data(), sizeof(uint64_t) * 8 * 7,
                   values.data());
  }
  const hid_t wrong = add("wrong", H5T_STD_U8LE, {4}, nullptr, [](hid_t creation) {
    inChunks({4})(creation);
    H5Pset_fletcher32(creation);
  });
  putChunk(wrong, {0}, "abcd1234");
  close();
  for (const char* name : {"/first", "/last"})
    expectLikeNpy("f", name, npy("'<u8'", "(30, 7)", values), "5x3");
  EXPECT_REFUSED(open("f", "wrong"), "'wrong': it is cut short or damaged");
#if !H5_VERSION_GE(1, 14, 0)  // Later ones do not say which filter failed.
  EXPECT_REFUSED(open("f", "wrong"), "Fletcher32");
#endif
}

TEST_F(Hdf5, ArraysAsElementsAndDatesKeepTheirTypes) {
  const std::string values = counting<int32_t>(4 * 2 * 3);
  add("a", H5Tarray_create2(H5T_STD_I32BE, 2, std::array<hsize_t, 2>{2, 3}.data()), {4},
      swapped(values, 4).data(), inChunks({3}));
  const hid_t date = H5Tcreate(H5T_OPAQUE, 8);
  H5Tset_tag(date, "NUMPY:<M8[s]");
  add("d", date, {1}, "12345678");
  close();
  EXPECT_THAT(itemsOf("f"), ElementsAre("a int32 4x2x3", "d datetime64[s] 1"));
  expectLikeNpy("f", "a", npy("'<i4'", "(4, 2, 3)", values), "3x1x2");
}

TEST_F(Hdf5, ItIsFoundBehindAUserBlockOfAnySize) {
  add("a", H5T_STD_I8LE, {2}, "ab");
  close();
  EXPECT_EQ(bytesOf(load("behind", std::string(32 * KiB, 'u') + contentOf(scratch.path("f")))), "ab");
}

TEST_F(Hdf5, ManySmallChunksTakeLittleMemory) {
  SKIP_UNDER_A_SANITIZER;
  const hid_t dataset = add("t", H5T_STD_U8LE, {50'000, 16}, nullptr, inChunks({1, 16}));
  for (hsize_t row = 0; row < 50'000; ++row) putChunk(dataset, {row, 0}, "sixteen letters!");
  close();
  // In one request the library would take 330 MB.
  const Finished finished = runCommand("ulimit -d 150000; packscope-cli bench f -c lz4 --time 0", scratch);
  EXPECT_EQ(finished.status, 0) << finished.errors;
}

TEST_F(Hdf5, DimensionScalesAreTheAxesWhereverTheyLie) {
  const hid_t field = add("g/field", H5T_NATIVE_FLOAT, {2, 3}, counting<float>(6).data());
  add("grid/depth", H5T_NATIVE_DOUBLE, {3}, std::array{0.5, 2.0, 8.0}.data());
  // As H5DSattach_scale writes it.
  hobj_ref_t depth = 0;
  H5Rcreate(&depth, file, "grid/depth", H5R_OBJECT, -1);
  const hid_t lists = H5Tvlen_create(H5T_STD_REF_OBJ);
  H5Awrite(
      H5Acreate2(field, "DIMENSION_LIST", lists,
                 H5Screate_simple(1, std::array<hsize_t, 1>{2}.data(), nullptr), H5P_DEFAULT, H5P_DEFAULT),
      lists, std::array{hvl_t{}, hvl_t{1, &depth}}.data());
  close();
  EXPECT_THAT(axesOf(sliceOf("f", "g/field")), ElementsAre("", "depth: 0.5 to 8"));
}
