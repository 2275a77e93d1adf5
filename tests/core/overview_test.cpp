#include "core/words/overview.h"

#include "core/transfer/study.h"
#include "tests/support/core_test.h"

namespace {

Row rowOf(const DatasetPtr& dataset, const char* spec, uint64_t bytes, double seconds) {
  return scriptedRow(dataset, spec, bytes, std::vector(3, seconds));
}

Overview overviewFor(const std::vector<Row>& rows, const ErrorBound& allows = {}) {
  return overviewOf({rows}, resultsOn({}, rows), {}, 0, allows);
}

DatasetPtr megabyteCalled(const std::string& name, std::optional<uint64_t> storedBytes) {
  Dataset dataset = *datasetOf(std::string(1'000'000, 'a'), name);
  dataset.storedBytes = storedBytes;
  return std::make_shared<const Dataset>(std::move(dataset));
}

TEST(Overview, ItsSentenceIsAnAnswerForEveryKindOfInput) {
  const DatasetPtr log = megabyteCalled("log", 1'000'000);
  const DatasetPtr traffic = megabyteCalled("traffic", {});
  const std::vector<std::pair<std::vector<Row>, std::string>> cases{
      {{rowOf(log, "xz:6", 200'000, 0.2), rowOf(log, "zstd:3", 300'000, 0.004),
        rowOf(log, "lz4", 600'000, 0.001)},
       "xz 6 would save 80% of log: 200 kB against 1.00 MB. zstd 3 would save 70%, and compresses 50 times "
       "as fast."},
      {{rowOf(traffic, "tensor", 250'000, 0.001), rowOf(traffic, "lz4", 500'000, 0.001)},
       "tensor would save 75% of traffic: 250 kB against 1.00 MB. The winner is Packscope's own codec; the "
       "best other, lz4, would save "
       "50%."},
      {{rowOf(traffic, "lz4", 990'000, 0.001)},
       "Compressing gains little on traffic. The smallest here, lz4, gives 990 kB against 1.00 MB."},
      {{rowOf(megabyteCalled("log.gz", 400'000), "xz:6", 200'000, 0.2)},
       "xz 6 would save 50% of log.gz as it is stored now: 200 kB against 400 kB."},
      {{rowOf(log, "lz4", 500'000, 0.001), rowOf(traffic, "lz4", 300'000, 0.001)},
       "lz4 would save 60% of the 2 datasets: 800 kB against 2.00 MB."},
      {{Row{{log, specs("lz4")[0]}}}, "No codec has a result for log yet."}};
  for (const auto& [rows, sentence] : cases) EXPECT_EQ(overviewFor(rows).sentence, sentence);
}

TEST(Overview, ItsCardsKnowTheirWinnersAndSayWhenTheyLeaveLossyRowsOut) {
  const DatasetPtr field = megabyteCalled("field", 1'000'000);
  std::vector<Row> rows{rowOf(field, "zstd:3", 500'000, 0.004), rowOf(field, "lz4", 600'000, 0.001)};
  EXPECT_EQ(overviewFor(rows).headlines.at(0).title, "Smallest");
  EXPECT_EQ(overviewFor(rows).headlines.at(0).row.value().id(), rows[0].id());
  EXPECT_EQ(overviewFor(rows).headlines.at(1).row.value().id(), rows[1].id());

  const ErrorBound bound = ErrorBound::parse("1%");
  rows.emplace_back(rowOf(field, "tensor:2", 100'000, 0.002)).bound = bound;
  for (const Headline& line : overviewFor(rows).headlines)
    EXPECT_TRUE(line.title.ends_with(", lossless")) << line.title;
  const Overview allowed = overviewFor(rows, bound);
  EXPECT_EQ(allowed.headlines.at(0).title, "Smallest, lossy");
  EXPECT_EQ(allowed.headlines.at(0).row.value().id(), rows[2].id());
  EXPECT_EQ(allowed.sentence,
            "Within 1% of the range, tensor 2 ±1% would save 90% of field: 100 kB against 1.00 MB. Without "
            "loss, zstd 3 would save 50%.");
}

}  // namespace
