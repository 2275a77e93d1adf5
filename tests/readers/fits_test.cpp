#include <fitsio.h>

#include "tests/support/contents_test.h"

using Fits = ContentsTest;

TEST_F(Fits, ImagesComeAsStoredAndTablesByColumn) {
  fitsfile* file = nullptr;
  int status = 0;
  std::array<long, 2> sides{30, 20};
  std::string pixels = counting<uint16_t>(600);
  fits_create_diskfile(&file, scratch.path("f[1]").c_str(), &status);
  for (const int compression : {0, RICE_1}) {
    fits_set_compression_type(file, compression, &status);
    fits_create_img(file, USHORT_IMG, 2, sides.data(), &status);
    fits_write_img(file, TUSHORT, 1, 600, pixels.data(), &status);
  }
  std::array<std::string, 4> words{"id", "at", "1J", "2E"};
  std::array<char*, 4> texts{words[0].data(), words[1].data(), words[2].data(), words[3].data()};
  fits_create_tbl(file, BINARY_TBL, 3, 2, texts.data(), &texts[2], nullptr, "STARS", &status);
  fits_write_col(file, TINT, 1, 1, 1, 3, counting<int32_t>(3).data(), &status);
  fits_write_col(file, TFLOAT, 2, 1, 1, 6, counting<float>(6).data(), &status);
  fits_close_file(file, &status);
  ASSERT_EQ(status, 0);

  EXPECT_THAT(itemsOf("f[1]"), ElementsAre("PRIMARY int16 20x30", "HDU1 int16 20x30", "STARS/id int32 3",
                                           "STARS/at float32 3x2"));
  // BZERO is 32768, and is not applied.
  for (const char* image : {"PRIMARY", "HDU1"})
    expectLikeNpy("f[1]", image, npy("'<i2'", "(20, 30)", counting<int16_t>(600, INT16_MIN)), "7x7");
  EXPECT_EQ(valuesOf("f[1]", "STARS/*"), counting<int32_t>(3) + counting<float>(6));
  expectRefusedIfCut("f[1]", 2880 - 10);
}

TEST_F(Fits, GroupsAndCellsHaveTheirShapesAndDamageIsRefused) {
  fitsfile* file = nullptr;
  int status = 0;
  fits_create_diskfile(&file, scratch.path("f").c_str(), &status);
  fits_write_grphdr(file, TRUE, SHORT_IMG, 3, std::array<long, 3>{0, 3, 1}.data(), 1, 2, TRUE, &status);
  for (int16_t group = 1; group <= 2; ++group) {
    fits_write_grppar_sht(file, group, 1, 1, &group, &status);
    fits_write_img_sht(file, group, 1, 3, std::array<int16_t, 3>{7, 8, group}.data(), &status);
  }
  std::array<std::string, 3> words{"at", "7E", "m"};
  std::array<char*, 3> texts{words[0].data(), words[1].data(), words[2].data()};
  fits_create_tbl(file, BINARY_TBL, 2, 1, texts.data(), &texts[1], &texts[2], "T", &status);
  fits_write_key_str(file, "TDIM1", "(3,2)", nullptr, &status);
  fits_write_col(file, TFLOAT, 1, 1, 1, 6, counting<float>(6).data(), &status);
  fits_write_col(file, TFLOAT, 1, 2, 1, 6, counting<float>(6, 6).data(), &status);
  fits_write_chksum(file, &status);
  fits_close_file(file, &status);
  ASSERT_EQ(status, 0);

  EXPECT_THAT(itemsOf("f"),
              ElementsAre("PRIMARY int16 2x1x3", "PRIMARY/parameters int16 2x1", "T/at float32 2x2x3"));
  EXPECT_EQ(valuesOf("f", "PRIMARY*"), packed<int16_t>({7, 8, 1, 7, 8, 2, 1, 2}));
  expectLikeNpy("f", "T/at", npy("'<f4'", "(2, 2, 3)", counting<float>(12)), "2x1x2");
  EXPECT_EQ(meaningsOf("f").back().unit, "m");

  std::string bytes = contentOf(scratch.path("f"));
  EXPECT_REFUSED(load("unwritten", bytes + std::string(2 * 2880, '\0')), "zeros where a header should be");
  bytes[bytes.size() - 2875] ^= 1;
  EXPECT_REFUSED(load("flipped", bytes), "checksum is wrong");
  EXPECT_TRUE(load("edited", replaced(bytes, {{"'m  ", "'km "}})).isOpened);
  EXPECT_THAT(list("edited")->notes, ElementsAre(HasSubstr("'T' is not verified")));
}

TEST_F(Fits, AnImageHasItsWorldCoordinatesUnlessItIsTurned) {
  const auto axesWith = [&](const std::vector<std::string>& cards) {
    fitsfile* file = nullptr;
    int status = 0;
    std::filesystem::remove(scratch.path("f"));
    fits_create_diskfile(&file, scratch.path("f").c_str(), &status);
    fits_create_img(file, FLOAT_IMG, 2, std::array<long, 2>{5, 7}.data(), &status);
    for (const char* card : {"CRPIX1  = 3", "CRPIX2  = 1", "CDELT1  = -2", "CDELT2  = 0.5D0", "CRVAL2  = 10"})
      fits_write_record(file, card, &status);
    for (const std::string& card : cards) fits_write_record(file, card.c_str(), &status);
    fits_write_img(file, TFLOAT, 1, 35, counting<float>(35).data(), &status);
    fits_close_file(file, &status);
    return axesOf(sliceOf("f", "*"));
  };
  EXPECT_THAT(
      axesWith({"CTYPE1  = 'HPLN-TAN'", "CTYPE2  = 'HPLT-TAN'", "CUNIT1  = 'arcsec'", "CUNIT2  = 'arcsec'"}),
      ElementsAre("HPLT (arcsec): 10 to 13, north", "HPLN (arcsec): 4 to -4, left"));
  EXPECT_THAT(axesWith({"CTYPE1  = 'RA---TAN'", "CTYPE2  = 'DEC--TAN'"}),
              ElementsAre("DEC offset (deg): 0 to 3, north", "RA offset (deg): 4 to -4, left"));
  EXPECT_THAT(axesWith({"CROTA2  = 30"}), ElementsAre(", north", ""));
}
