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
