// The default rows go by the data, and our own codec never wins without its rival being named.
#include "core/analysis/error_sweep.h"
#include "core/analysis/heat_map.h"
#include "core/analysis/suited_specs.h"
#include "core/recommend/search.h"
#include "core/words/advice_words.h"
#include "core/words/analysis_words.h"
#include "core/words/error_words.h"
#include "core/words/result_words.h"
#include "core/words/transfer_words.h"
#include "tests/support/contents_test.h"

namespace {

using testing::Contains;
using testing::Each;
using testing::IsSupersetOf;

template <class Number>
std::string noisyWave(size_t count) {
  const std::string jitter = noise(count);
  std::vector<Number> values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = static_cast<Number>(9000 * std::sin(static_cast<double>(i) / 300) + jitter[i] / 7.1);
  return packed(values);
}

class SuitedSpecs : public ContentsTest {
 protected:
  DatasetPtr file(const std::string& name, const std::string& content,
                  const std::string& cutting = "") const {
    scratch.write(name, content);
    return std::make_shared<const Dataset>(open(name, "*", cutting));
  }
  DatasetPtr floats() const { return file("f.npy", npy("'<f4'", "(100, 100)", noisyWave<float>(10'000))); }
  DatasetPtr picture() const { return file("p.npy", npy("'|u1'", "(64, 64, 3)", noise(64 * 64 * 3))); }
  DatasetPtr sound() const { return file("s.npy", npy("'<i2'", "(9000,)", noisyWave<int16_t>(9000))); }
  DatasetPtr lines() const { return file("log", records(500), "lines"); }
  DatasetPtr text() const { return file("text", prose(900'000)); }

  static std::vector<std::string> rowsFor(const std::vector<DatasetPtr>& datasets, bool withinBounds = false,
                                          uint64_t chunkBytes = 0) {
    return textsOf(suitedSpecs({datasets, chunkBytes}, catalog(), SpecsFor::Chart, withinBounds));
  }
  static std::vector<std::string> stepsFor(const DatasetPtr& dataset) {
    return distinct(suitedSteps({{dataset}, 0}), &Steps::text);
  }
};

}  // namespace

TEST_F(SuitedSpecs, EachKindOfDataGetsItsOwnRivalsAndNoOthers) {
  if (skippedWithout("blosc") || skippedWithout("fpzip") || skippedWithout("png") || skippedWithout("flac"))
    return;
  EXPECT_THAT(rowsFor({floats()}),
              AllOf(IsSupersetOf({"shuffle+zstd:1", "blosc:5:inner=lz4", "fpzip", "tensor:2"}),
                    Not(Contains("png:6")), Not(Contains("rice"))));
  EXPECT_THAT(rowsFor({picture()}), AllOf(Contains("png:6"), Not(Contains("fpzip"))));
  EXPECT_THAT(rowsFor({sound()}), AllOf(Contains("flac:5"), Not(Contains("png:6"))));
  EXPECT_THAT(rowsFor({lines()}),
              AllOf(IsSupersetOf({"dict+zstd:3", "stream+zstd:3"}), Each(Not(HasSubstr("shuffle")))));
  EXPECT_THAT(rowsFor({text()}), AllOf(Contains("zstd:19"), Each(Not(HasSubstr("+")))));
  EXPECT_THAT(rowsFor({text()}, false, KiB), Contains("dict+zstd:3"));
}

TEST_F(SuitedSpecs, NumbersWithoutATypeAreShuffledByTheirWidth) {
  EXPECT_THAT(stepsFor(file("a", noisyWave<int16_t>(50'000))), ElementsAre("shuffle2"));
  EXPECT_THAT(stepsFor(file("b", noisyWave<float>(50'000))), ElementsAre("shuffle4"));
  EXPECT_THAT(rowsFor({file("c", noisyWave<double>(50'000))}), Contains("shuffle8+zstd:1"));
  EXPECT_THAT(stepsFor(file("d", noise(200'000))), ElementsAre());
  EXPECT_THAT(stepsFor(lines()), ElementsAre("dict", "stream"));
}

TEST_F(SuitedSpecs, SeveralKindsShareAShortListInWhichEachHasItsBest) {
  const std::vector<std::string> rows = rowsFor({floats(), picture(), sound(), lines(), text()});
  EXPECT_THAT(rows, IsSupersetOf({"shuffle+zstd:1", "delta+zstd:1", "dict+zstd:3", "tensor:2", "xz:6"}));
  EXPECT_LE(rows.size(), 30);
}

TEST_F(SuitedSpecs, OnlyABoundAndFloatsBringLossyOnes) {
  EXPECT_THAT(rowsFor({floats()}, true), Contains("round+shuffle+zstd:3"));
  EXPECT_THAT(rowsFor({floats()}), Each(Not(testing::AnyOf(HasSubstr("round"), "sz3"))));
  EXPECT_EQ(rowsFor({sound()}, true), rowsFor({sound()}));
}

TEST_F(SuitedSpecs, TheCommandLineMeasuresThemUnlessOthersAreNamed) {
  const auto specsIn = [&](const std::string& arguments) {
    const Finished finished = run(arguments + " --time 0 --csv -");
    EXPECT_EQ(finished.status, 0) << finished.errors;
    return distinct(parseCsv(finished.output), [](const CsvRow& row) { return row.at("spec"); });
  };
  floats();
  lines();
  EXPECT_THAT(specsIn("bench f.npy"), Contains("shuffle+zstd:1"));
  EXPECT_THAT(specsIn("bench log --records lines -c lz4hc:2 --preset auto"),
              IsSupersetOf({"dict+zstd:3", "lz4hc:2"}));
  EXPECT_THAT(specsIn("transfer f.npy --link 1gbe"), AllOf(Contains("shuffle+lz4"), Not(Contains("xz:6"))));
  EXPECT_THAT(specsIn("bench f.npy --preset Quick"), Each(Not(HasSubstr("shuffle"))));
}

TEST(WithoutOurCode, EveryVerdictThatWeWinNamesTheBestOfTheOthers) {
  const DatasetPtr data = datasetOf(prose(1'000'000));
  const auto verdicts = [&](uint64_t ourBytes, double ourSeconds) {
    const std::vector<double> ours(3, ourSeconds);
    std::vector<Row> rows{scriptedRow(data, "tensor", ourBytes, ours, ourSeconds),
                          scriptedRow(data, "prev+lz4", ourBytes + 20'000, {0.5, 0.5, 0.5}, 0.5),
                          scriptedRow(data, "zstd:1", 400'000, {0.004, 0.004, 0.004}),
                          scriptedRow(data, "snappy", 800'000, {0.008, 0.008, 0.008})};
    const std::vector<Result> results = resultsOf(rows);
    const Recommendation found({{customLink(1e7, 0)}}, {data, rows});
    const ErrorBound bound = ErrorBound::parse("1%");
    for (Row& row : rows) row.bound = bound;
    return std::vector{toText(headlines(leadersOf(results))),
                       verdictOn(HeatMap(results, Metric::Ratio, false)), verdictOn(found.study),
                       adviceOn(found), verdictOn(ErrorSweep(resultsOf(rows)).gainWithin(bound).value())};
  };
  EXPECT_THAT(verdicts(100'000, 0.001),
              Each(testing::ContainsRegex("Packscope's own codec; .*best other[:,] zstd 1,")));
  EXPECT_THAT(verdicts(100'000, 0.001)[0],
              HasSubstr("ratio 10.0 (Packscope's own codec; best other: zstd 1, ratio 2.50)"));
  EXPECT_THAT(verdicts(900'000, 0.5), Each(Not(HasSubstr("own codec"))));
}
