#include "core/explain/quick_look.h"

#include "core/explain/bound_steps.h"
#include "tests/support/contents_test.h"

namespace {

class QuickLookTest : public ContentsTest {
 protected:
  ArrayPtr rampOf(std::string_view shape, size_t count) const {
    std::vector<float> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = 0.3F * static_cast<float>(i);
    const auto dataset =
        std::make_shared<const Dataset>(load("ramp.npy", npy("'<f4'", shape, packed(values))));
    return std::make_shared<const MeasuredArray>(dataset, largestArraysOf(*dataset).at(0));
  }
};

}  // namespace

TEST_F(QuickLookTest, TakesAsMuchAsTheCodecHasTimeFor) {
  const ArrayPtr array = rampOf("(4, 200, 300)", 240'000);
  const RowKey row{array->dataset, specs("round+lz4")[0], 0, 0, ErrorBound::parse("0.5")};
  const auto slice = std::make_shared<const MeasuredSlice>(array, 2);
  RestoredArray known = restoreArray(row, array, {});
  using enum SliceChange::Source;
  for (const auto& [seconds, source] : {std::pair{0.001, Array}, {0.1, Slice}, {10.0, ThinnedSlice}}) {
    known.took = Seconds(seconds);
    const SliceChange change = QuickLook().at(row.within(ErrorBound::parse("2")), slice, known, {});
    EXPECT_EQ(change.source, source);
    EXPECT_EQ(change.after.size() < 60'000, source == ThinnedSlice);
    EXPECT_EQ(change.after.at(0), 36'000);
    EXPECT_THAT(change.errors.largest, AllOf(testing::Gt(1.5), testing::Le(2)));
    EXPECT_TRUE(std::ranges::all_of(change.after, [](double value) { return std::fmod(value, 4) == 0; }));
  }
}

TEST_F(QuickLookTest, TheSliderMovesOnlyTheBoundOfItsArray) {
  const ArrayPtr array = rampOf("(1001,)", 1001);
  const auto endsFor = [&](const std::string& given) {
    const BoundSteps steps(ErrorBound::parse(given), array->item);
    return steps.at(0).text() + ' ' + steps.at(steps.nearest()).text() + ' ' +
           steps.at(BoundSteps::last).text();
  };
  EXPECT_EQ(endsFor("0.1%,other=3"), "1e-05%,other=3 0.1%,other=3 10%,other=3");
  EXPECT_EQ(endsFor("1%,r*=0.01"), "1%,r*=3.2e-05 1%,r*=0.01 1%,r*=32");
}
