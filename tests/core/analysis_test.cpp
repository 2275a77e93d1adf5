#include <rapidcheck.h>

#include "core/analysis/frontier.h"
#include "core/words/result_words.h"
#include "tests/support/core_test.h"

namespace {

std::vector<Headline> headlinesOf(const std::vector<Result>& results) {
  return headlines(leadersOf(results));
}

Result resultWith(std::string_view spec, uint64_t bytes, const std::vector<double>& seconds) {
  static const DatasetPtr dataset = datasetOf(prose(1000));
  return resultOf(scriptedRow(dataset, spec, bytes, seconds));
}

}  // namespace

TEST(Totals, AreBytesOverTimeAndNeverAMeanOfRatios) {
  const std::vector<Result> total =
      totals(resultsOf({scriptedRow(datasetOf(prose(1000), "a"), "lz4", 10, {1, 1, 1}),
                        scriptedRow(datasetOf(prose(3000), "b"), "lz4", 1990, {3})}));
  ASSERT_EQ(total.size(), 1);
  EXPECT_DOUBLE_EQ(total[0].ratio(), 2);
  EXPECT_DOUBLE_EQ(valueOf(total[0], Metric::CompressSpeed)->median, 0.001);
  EXPECT_EQ(total[0].status, Status::Provisional);
}

TEST(Totals, HaveNoFiguresWhileADatasetHasNone) {
  const Row missing{{datasetOf("b", "b"), specs("lz4")[0]}, Status::Failed, "crashed"};
  const Row fine = scriptedRow(datasetOf("a", "a"), "lz4", 1, {1});
  for (const auto& rows : {std::vector{fine, missing}, {missing, fine}}) {
    const Result total = totals(resultsOf(rows))[0];
    EXPECT_FALSE(valueOf(total, Metric::Ratio));
    EXPECT_EQ(noteOn(total), "b: crashed");
  }
}

TEST(Frontier, HoldsExactlyTheResultsThatNothingBeats) {
  const Result model = resultWith("lz4", 1, {1});
  EXPECT_TRUE(rc::check([&](const std::vector<std::pair<uint8_t, uint8_t>>& costs) {
    std::vector<Result> results(costs.size(), model);
    for (size_t i = 0; i < costs.size(); ++i) {
      results[i].compressedBytes = costs[i].first + 1;
      results[i].compressSeconds = {costs[i].second + 1.0};
    }
    const std::vector<bool> flags = onFrontier(results, Metric::Ratio, Metric::CompressSpeed);
    for (size_t i = 0; i < costs.size(); ++i) {
      const auto beats = [&](auto other) {
        return other.first <= costs[i].first && other.second <= costs[i].second && other != costs[i];
      };
      RC_ASSERT(flags[i] == std::ranges::none_of(costs, beats));
    }
  }));
}

TEST(Frontier, KeepsATieAndNeverRanksAFailure) {
  Result failed = resultWith("xz", 1, {0.001});
  failed.status = Status::Failed;
  EXPECT_THAT(onFrontier({resultWith("lz4", 500, {0.9, 1, 1.1}), resultWith("snappy", 500, {1.02}), failed},
                         Metric::Ratio, Metric::CompressSpeed),
              ElementsAre(true, true, false));
}

TEST(Verdicts, NameTiesAndLeaveOutTheLimit) {
  const auto lines = headlinesOf({resultWith("memcpy", 1000, {0.001}), resultWith("lz4", 500, {0.9, 1, 1.1}),
                                  resultWith("snappy", 600, {1.02}), resultWith("xz:6", 200, {9})});
  EXPECT_EQ(lines.at(0).winner, "xz 6");
  EXPECT_EQ(lines.at(1).winner, "lz4 and snappy (a tie)");
}

TEST(Verdicts, SayWhenCompressionLoses) {
  EXPECT_THAT(headlinesOf({resultWith("lz4", 1010, {1})}).at(0).value, HasSubstr("nothing shrinks"));
}

TEST(Verdicts, CompareTwoResults) {
  EXPECT_EQ(compareInWords(resultWith("zstd:3", 420, {2.8, 2.8, 2.8}), resultWith("lz4", 500, {1, 1, 1})),
            "zstd 3 is 16% smaller than lz4, takes 2.8 times as long to compress and is too close to call in "
            "decompression speed.");
}

TEST(Verdicts, AFirstVaguePairDoesNotUndoWhatTheFiguresShow) {
  Result slow = resultWith("zstd:3", 420, {2.8, 2.8, 2.8});
  for (const Estimate vague : {Estimate{.median = 0.4, .interval = 9}, {.median = 0.4, .isSingle = true}}) {
    slow.paired = {"lz4", vague, vague};
    EXPECT_THAT(compareInWords(slow, resultWith("lz4", 500, {1, 1, 1})), HasSubstr("2.8 times as long"));
  }
}

TEST(Verdicts, ACodecThatDoesNotShrinkTheDataIsNotTheFastest) {
  const DatasetPtr data = datasetOf(noise(1000));
  const Row idle = scriptedRow(data, "lz4", 1004, {1, 1, 1});
  EXPECT_EQ(headlinesOf(resultsOf({idle, scriptedRow(data, "zstd:1", 800, {5, 5, 5})})).at(1).winner,
            "zstd 1");
  EXPECT_EQ(headlinesOf(resultsOf({idle})).at(1).winner, "lz4");
}

TEST(Totals, ACodecThatADatasetLacksHasNoTotal) {
  const DatasetPtr a = datasetOf("aaaa", "a");
  const auto sums = totals(resultsOf({scriptedRow(a, "lz4", 2, {1}), scriptedRow(a, "xz", 1, {1}),
                                      scriptedRow(datasetOf("bbbb", "b"), "lz4", 2, {1})}));
  EXPECT_TRUE(sums.at(0).measured());
  EXPECT_FALSE(sums.at(1).measured());
}
