#include <netcdf.h>

#include "tests/support/contents_test.h"

using NetCdf = ContentsTest;

TEST_F(NetCdf, EveryVersionGivesTheSameVariablesWithoutScaling) {
  const std::string values = counting<int16_t>(3 * 5 * 7);
  for (const int version : {0, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4}) {
    int file = 0;
    std::array<int, 3> axes{};
    std::array<int, 3> ids{};
    const int16_t fill = -9;
    const float scale = 0.5;
    ASSERT_EQ(nc_create(scratch.path("f").c_str(), version, &file), NC_NOERR);
    nc_def_dim(file, "time", NC_UNLIMITED, &axes[0]);
    nc_def_dim(file, "y", 5, &axes[1]);
    nc_def_dim(file, "x", 7, &axes[2]);
    nc_def_var(file, "name", NC_CHAR, 1, &axes[1], &ids[0]);
    nc_def_var(file, "t", NC_SHORT, 3, axes.data(), &ids[1]);
    nc_def_var(file, "time", NC_INT, 1, axes.data(), &ids[2]);
    nc_put_att_short(file, ids[1], "_FillValue", NC_SHORT, 1, &fill);
    nc_put_att_short(file, ids[2], "_FillValue", NC_INT, 1, &fill);
    nc_put_att_float(file, ids[1], "scale_factor", NC_FLOAT, 1, &scale);
    nc__enddef(file, 100, 4, 0, 4);
    const std::array<size_t, 3> start{};
    const std::array<size_t, 3> sizes{3, 5, 7};
    nc_put_var(file, ids[0], "hello");
    nc_put_vara(file, ids[1], start.data(), sizes.data(), values.data());
    nc_put_vara(file, ids[2], start.data(), sizes.data(), counting<int32_t>(3).data());
    nc_close(file);
    EXPECT_THAT(itemsOf("f"), ElementsAre("name bytes 5", "t int16 3x5x7 fill -9", "time int32 3 fill -9"));
    EXPECT_EQ(valuesOf("f"), "hello" + values + counting<int32_t>(3));
    expectLikeNpy("f", "t", npy("'<i2'", "(3, 5, 7)", values), "2x4");
    expectRefusedIfCut("f", 1);
  }
}

TEST_F(NetCdf, AVectorAlongTheAxisOfAFieldIsACoordinate) {
  int file = 0;
  int id = 0;
  std::array<int, 3> axes{};
  ASSERT_EQ(nc_create(scratch.path("f").c_str(), 0, &file), NC_NOERR);
  for (int i = 0; i < 3; ++i) nc_def_dim(file, std::array{"lev", "y", "x"}[i], 2 + i, &axes[i]);
  nc_def_var(file, "T", NC_FLOAT, 3, axes.data(), &id);
  for (const char* name : {"lev", "hyam"}) nc_def_var(file, name, NC_FLOAT, 1, &axes[0], &id);
  nc_def_var(file, "mean", NC_FLOAT, 1, &axes[1], &id);
  nc_close(file);

  const auto has = [](Meaning::Role role) { return testing::Field(&Meaning::role, role); };
  using enum Meaning::Role;
  EXPECT_THAT(meaningsOf("f"), ElementsAre(has(Values), has(Coordinate), has(Coordinate), has(Values)));
}

TEST_F(NetCdf, AttributesSayWhatValuesMeanInEveryVersion) {
  for (const int version : {0, NC_NETCDF4}) {
    int file = 0;
    int axis = 0;
    int id = 0;
    ASSERT_EQ(nc_create(scratch.path("f").c_str(), version, &file), NC_NOERR);
    nc_def_dim(file, "x", 2, &axis);
    const auto define = [&](const char* name, nc_type type, const std::map<std::string, std::string>& texts) {
      nc_def_var(file, name, type, 1, &axis, &id);
      nc_def_var_fill(file, id, NC_NOFILL, nullptr);
      for (const auto& [key, text] : texts) nc_put_att_text(file, id, key.c_str(), text.size(), text.data());
    };
    define("a", NC_FLOAT, {{"units", "K"}, {"coordinates", "c nothing"}});
    nc_put_att_float(file, id, "_FillValue", NC_FLOAT, 1, std::array{-1.0F}.data());
    nc_put_att_double(file, id, "missing_value", NC_DOUBLE, 3, std::array{-1.0, 1e20, -5.0}.data());
    nc_put_att_double(file, id, "valid_range", NC_DOUBLE, 2, std::array{0.0, 400.0}.data());
    define("b", NC_FLOAT, {{"missing_value", "-999.f"}, {"valid_min", "2"}});
    define("c", NC_BYTE, {});
    define("d", NC_BYTE, {{"units", "degrees_east"}});
    define("e", NC_BYTE, {{"flag_meanings", "good bad"}});
    define("f", NC_BYTE, {});
    define("x", NC_BYTE, {{"bounds", "f"}});
    nc_enddef(file);
    for (; id >= 0; --id) nc_put_var_int(file, id, std::array{1, 2}.data());
    nc_close(file);

    using enum Meaning::Role;
    EXPECT_THAT(meaningsOf("f"), ElementsAre(Meaning{Values, "K", {1e20F, -5}, 0, 400},
                                             Meaning{Values, "", {NC_FILL_FLOAT, -999}, 2},
                                             Meaning{Coordinate}, Meaning{Coordinate, "degrees_east"},
                                             Meaning{Flags}, Meaning{Coordinate}, Meaning{Coordinate}))
        << version;
  }
}

TEST_F(NetCdf, ASliceHasItsCoordinatesAndUnpackedValuesInEveryVersion) {
  for (const int version : {0, NC_NETCDF4}) {
    int file = 0;
    std::array<int, 4> axes{};
    std::array<int, 4> ids{};
    ASSERT_EQ(nc_create(scratch.path("f").c_str(), version, &file), NC_NOERR);
    for (int i = 0; i < 4; ++i)
      nc_def_dim(file, std::array{"run", "lev", "lat", "lon"}[i], i < 2 ? 2 : 5, &axes[i]);
    for (int i = 0; i < 4; ++i) {
      nc_def_var(file, std::array{"T", "lev", "lat", "lon"}[i], NC_SHORT, i ? 1 : 4, &axes[i], &ids[i]);
      const std::string unit = std::array{"K", "hPa", "degrees_north", "degrees_east"}[i];
      nc_put_att_text(file, ids[i], "units", unit.size(), unit.data());
    }
    nc_put_att_float(file, ids[0], "scale_factor", NC_FLOAT, 1, std::array{0.5F}.data());
    nc_put_att_float(file, ids[0], "add_offset", NC_FLOAT, 1, std::array{200.0F}.data());
    nc_enddef(file);
    nc_put_var(file, ids[0], counting<int16_t>(100).data());
    nc_put_var_int(file, ids[1], std::array{850, 500}.data());
    nc_put_var_int(file, ids[2], std::array{60, 30, 0, -30, -60}.data());
    nc_put_var(file, ids[3], counting<int16_t>(5, 10).data());
    nc_close(file);

    const Slice slice = sliceOf("f", "T", 3);
    EXPECT_THAT(axesOf(slice), ElementsAre("lat (°N): 60 to -60, north", "lon (°E): 10 to 14")) << version;
    EXPECT_EQ(slice.position, "run[1], lev = 500 hPa");
    EXPECT_EQ(slice.unit, "K");
    EXPECT_EQ(slice.values.at(1), 238);

    // A region keeps its place in the whole.
    const Slice part(*loadDataset(scratch.path("f"), {.regions = {Region::parse("1,1,2:,:2")}}).contents, 0,
                     0);
    EXPECT_THAT(axesOf(part), ElementsAre("lat (°N): 0 to -60, north", "lon (°E): 10 to 11"));
    EXPECT_EQ(part.position, slice.position);
    EXPECT_EQ(part.values.at(0), slice.values.at(10));
  }
}
