#include <rapidcheck.h>

#include "core/base/table.h"
#include "core/base/units.h"
#include "core/os/output_files.h"
#include "tests/support/core_test.h"

TEST(Units, SizesTakeDecimalAndBinaryUnitsInAnyCase) {
  EXPECT_EQ(parseSize("4096"), 4096);
  EXPECT_EQ(parseSize("64KiB"), 65536);
  EXPECT_EQ(parseSize(" 64 kib "), 65536);
  EXPECT_EQ(parseSize("1.5MB"), 1'500'000);
}

TEST(Units, AmbiguousAndImpossibleAmountsAreRefusedWithTheCause) {
  EXPECT_REFUSED(parseSize("64K"), "ambiguous");
  EXPECT_REFUSED(parseSize("1,5MB"), "comma");
  EXPECT_REFUSED(parseSize("-1"), "negative");
  EXPECT_REFUSED(parseSize("nan"), "number");
  EXPECT_REFUSED(parseSize("1e30"), "too large");
  EXPECT_REFUSED(parseDuration("10"), "unit");
}

TEST(Units, DurationsTakeTheirUnits) {
  EXPECT_DOUBLE_EQ(parseDuration("50us").count(), 50e-6);
  EXPECT_DOUBLE_EQ(parseDuration("2 min").count(), 120);
  EXPECT_DOUBLE_EQ(parseDuration("0").count(), 0);
}

TEST(Units, ExactSizesReadBack) {
  EXPECT_TRUE(rc::check([](uint32_t count, uint8_t shift) {
    const uint64_t bytes = uint64_t{count} << (shift % 21);
    RC_ASSERT(parseSize(formatExactSize(bytes)) == bytes);
  }));
}

TEST(Units, NumbersKeepThreeDigits) {
  EXPECT_EQ(formatNumber(12345.6), "12,346");
  EXPECT_EQ(formatNumber(9.996), "10.0");
  EXPECT_EQ(formatNumber(0.012345), "0.0123");
  EXPECT_EQ(formatBytes(999'700), "1.00 MB");
}

TEST(Csv, TextCannotBecomeAFormulaButNumbersStayNumbers) {
  EXPECT_EQ(toCsv({{"a", "b", "c", "d", "e"}, {{"=1+1", "-x", "@y", "+z", -5}}}),
            "a,b,c,d,e\n'=1+1,'-x,'@y,'+z,-5\n");
}

TEST(Csv, AwkwardNamesSurvive) {
  const std::string name = "a,\"b\";\n<i>数据";
  EXPECT_EQ(parseCsv(toCsv({{"name", "n"}, {{name, 1.5}}})).at(0), (CsvRow{{"name", name}, {"n", "1.5"}}));
}

TEST(Files, WritingKeepsALinkAndLeavesNoDraft) {
  const Scratch scratch;
  std::filesystem::create_symlink(scratch.write("real", "old"), scratch.path("link"));
  writeFileAtomically(scratch.path("link"), "new");
  EXPECT_EQ(contentOf(scratch.path("real")), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 2);
}

TEST(Files, AFailedWriteNamesTheFile) {
  const Scratch scratch;
  EXPECT_REFUSED(writeFileAtomically(scratch.path("no/such.csv"), "x"), "no/such.csv");
  EXPECT_REFUSED(writeFileAtomically(scratch.path(), "x"), "folder");
}
