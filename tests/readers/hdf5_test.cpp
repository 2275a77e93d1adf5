#include <hdf5.h>

#include "tests/support/contents_test.h"

class Hdf5 : public ContentsTest {
 protected:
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
  add("vast", H5T_IEEE_F32LE, {1000, 64'000, 64'000}, nullptr, [](hid_t creation) {
    H5Pset_chunk(creation, 3, std::array<hsize_t, 3>{1000, 32, 32}.data());
  });
  close();
  const Dataset sample = open("f", "*", "", 8 * MiB);
  EXPECT_EQ(sample.totalBytes, 16'384'000'000'000);
  EXPECT_THAT(shapesOf(sample), testing::Each("4096000 float32 1 32"));
  EXPECT_LE(sample.messages.size(), 3);
}
