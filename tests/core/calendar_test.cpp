#include "core/analysis/calendar.h"

#include "tests/support/core_test.h"

// The dates are those that cftime gives.
TEST(Calendar, CountsAsTheFileDoes) {
  EXPECT_EQ(dateOf(17182.5, "days since 1970-01-01"), "2017-01-16 12:00");
  EXPECT_EQ(dateOf(562236818.98, "seconds since 2000-01-01T12:00:00Z"), "2017-10-25 20:53:39");
  EXPECT_EQ(dateOf(-36, "hours since 2000-3-1 12:00:0.0 UTC"), "2000-02-29");
  EXPECT_EQ(dateOf(-36, "hours since 2000-3-1 12:00, noleap"), "2000-02-28");
  EXPECT_EQ(dateOf(-61, "days since 2001-03-01, all_leap"), "2000-12-31");
  EXPECT_EQ(dateOf(3659, "days since 0001-01-01, 360_day"), "0011-02-30");
  EXPECT_EQ(dateOf(730119, "days since 0001-01-01, proleptic_gregorian"), "2000-01-01");
}

TEST(Calendar, GivesNoDateThatMightBeWrong) {
  for (const char* unit : {"days since 1-1-1", "days since 2000-01-01, julian", "months since 2000-01-01",
                           "days since 2000-13-01, noleap", "days since 2000-01-01 00:00 -6",
                           "days since the start of it", "hPa", ""})
    EXPECT_EQ(dateOf(1, unit), std::nullopt) << unit;
  EXPECT_EQ(dateOf(1e30, "days since 2000-01-01"), std::nullopt);
}
