#include "core/analysis/promising_steps.h"
#include "core/codecs/earlier_messages.h"
#include "core/datasets/dataset_builder.h"
#include "core/datasets/inputs.h"
#include "core/datasets/loader.h"
#include "core/recommend/search.h"
#include "core/transfer/study.h"
#include "tests/support/core_test.h"

namespace {

std::span<const uint8_t> spanOf(const std::string& text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

DatasetPtr messagesOf(const std::string& bytes, std::vector<Message> messages) {
  return std::make_shared<const Dataset>(datasetFromMemory("data", spanOf(bytes), std::move(messages)));
}

DatasetPtr linesOf(const std::string& text) {
  const Scratch scratch;
  return std::make_shared<const Dataset>(
      loadDataset(scratch.write("lines", text), {.cuttings = {{.linesPerMessage = 1}}}));
}

double ratioOf(const Row& row) { return isMeasured(row.status) ? resultOf(row).ratio() : 0; }

std::vector<std::string> promisedFor(const Dataset& dataset) {
  std::vector<std::string> names;
  for (const Steps& steps : promisingSteps(dataset, 0)) names.push_back(steps.text());
  return names;
}

}  // namespace

TEST(Steps, AreTypedInAnyOrderAndSpeltInOne) {
  const Spec spec = specs(" DICT16KiB + Shuffle4+zstd:1").at(0);
  EXPECT_EQ(spec.text, "dict16KiB+shuffle4+zstd:1");
  EXPECT_EQ(spec.canonicalText(), "shuffle4+dict16KiB+zstd:1");
  EXPECT_EQ(specs("dict64kib+lz4")[0].canonicalText(), "dict+lz4");
  EXPECT_REFUSED(specs("dict+stream+zstd"), "take no dictionary");
  EXPECT_REFUSED(specs("prev+prev+zstd"), "twice");
  EXPECT_REFUSED(specs("dict1GiB+zstd"), "16 MiB");
  EXPECT_REFUSED(specs("straem+zstd"), "did you mean 'stream'");
  EXPECT_REFUSED(specs("+zstd"), "no step");
}

TEST(Steps, RecordsMayHaveAnyWidth) {
  std::string bytes = noise(100);
  for (int i = 0; i < 3000; ++i)
    bytes += fmt::format("{:c}{}", static_cast<char>(i), noise(2, i)) + "records";
  const std::vector<Row> rows = survey(datasetOf(bytes + "end"), "lz4,shuffle10+lz4,bytedelta10+lz4");
  EXPECT_GT(ratioOf(rows[1]), 1.5 * ratioOf(rows[0]));
  EXPECT_GT(ratioOf(rows[2]), 1.5 * ratioOf(rows[0]));
  for (const char* wrong : {"shuffle4097+lz4", "shuffle010+lz4", "bytedelta+lz4"})
    EXPECT_REFUSED(specs(wrong), "unknown filter");
}

TEST(Steps, NarrowGivesEachMessageItsOwnType) {
  std::vector<double> values;
  for (int i = 0; i < 1000; ++i) values.push_back(i % 200);
  for (int i = 0; i < 1000; ++i) values.push_back(i % 7 ? (i - 500) / 100.0 : i % 2 ? NAN : -0.0);
  for (int i = 0; i < 1000; ++i) values.push_back(std::sqrt(i));
  const DatasetPtr dataset = messagesOf({reinterpret_cast<const char*>(values.data()), 24'000},
                                        std::vector<Message>(3, {8000, PACKSCOPE_FLOAT64}));
  const std::vector<Row> rows = survey(dataset, "narrow+memcpy,narrow+shuffle+zstd,narrow+tensor:2");
  EXPECT_NEAR(ratioOf(rows[0]), 24.0 / (1 + 2 + 8), 0.01);
  EXPECT_GT(ratioOf(rows[1]), ratioOf(rows[0]));
  EXPECT_GT(ratioOf(rows[2]), ratioOf(rows[0]));
  EXPECT_GT(ratioOf(survey(dataset, "narrow+memcpy", 1001)[0]), 0.99);
  EXPECT_REFUSED(specs("narrow+prev+zstd"), "neither prev+ nor dict+");
}

TEST(Steps, ADictionaryAndAStreamPayOnRecords) {
  const DatasetPtr lines = linesOf(records(1000));
  const std::vector<Row> rows =
      survey(lines, "zstd,dict4KiB+zstd,dict+lz4,dict+zlib,stream+zstd,stream+xz:0,dict+snappy");
  for (const Row& row : std::span(rows).subspan(1, 5))
    EXPECT_GT(ratioOf(row), 2 * ratioOf(rows[0])) << row.spec.text;
  EXPECT_THAT(rows[1].setup.bytes, AllOf(testing::Gt(100), testing::Le(4 * KiB)));
  EXPECT_GT(rows[1].setup.trainingSeconds, 0);
  EXPECT_EQ(rows[4].setup.bytes, 0);
  EXPECT_EQ(rows[6].status, Status::Unsupported);
  EXPECT_THAT(rows[6].problem, HasSubstr("takes no dictionary"));
  EXPECT_THAT(promisedFor(*lines), ElementsAre("dict", "stream"));
}

// The dictionary could hold all of them.
TEST(Steps, NoMessageIsMeasuredWithADictionaryThatSawIt) {
  const DatasetPtr random = messagesOf(noise(40'000), std::vector<Message>(200, {200}));
  for (const Row& row : survey(random, "dict+zstd,dict+lz4hc"))
    EXPECT_THAT(ratioOf(row), AllOf(testing::Gt(0.8), testing::Le(1))) << row.problem;
  EXPECT_THAT(promisedFor(*random), ElementsAre());
  EXPECT_THAT(survey(datasetOf(prose(9000)), "dict+zstd")[0].problem, HasSubstr("trained on 1 message"));
}

TEST(Steps, PrevGainsWhereATraceRepeatsItselfAndCostsLittleElsewhere) {
  for (const std::string& name : bundledDatasets()) {
    const DatasetPtr trace = std::make_shared<const Dataset>(loadDataset(name));
    if (!trace->isTrace()) continue;
    const std::vector<Row> rows = survey(trace, "tensor,prev+tensor");
    const bool repeats = name == "embedding-training";
    EXPECT_GT(ratioOf(rows[1]), repeats ? 4.4 : 0.995 * ratioOf(rows[0])) << name;
    EXPECT_EQ(promisedFor(*trace).size(), repeats) << name;
  }
}

TEST(Steps, PrevPicksTheClosestMessageAndForgetsTheOldest) {
  EarlierMessages earlier;
  for (unsigned seed = 1; seed <= 3; ++seed) earlier.keep(spanOf(noise(4096, seed)));
  EXPECT_EQ(earlier.choose(spanOf(noise(4096, 2).replace(9, 50, 50, 'x'))), 2);
  EXPECT_EQ(earlier.choose(spanOf(noise(4096, 4))), 0);
  const std::string large(EarlierMessages::mostBytes - 4096, 'x');
  earlier.keep(spanOf(large));
  EXPECT_EQ(earlier.choose(spanOf(noise(4096, 3))), 1);
  EXPECT_REFUSED(earlier.find(4096, 2), "not there");
}

TEST(Steps, AFilterTakesItsWidthFromEachItem) {
  std::string bytes;
  for (const size_t width : {2, 8}) {
    for (const char letter : noise(20'000)) bytes += letter + std::string(width - 1, '\1');
  }
  const std::vector<Row> rows =
      survey(messagesOf(bytes, {{40'000, PACKSCOPE_INT16}, {160'000, PACKSCOPE_INT64}}),
             "shuffle+lz4,shuffle2+lz4,bitshuffle+lz4,bitshuffle4+lz4");
  EXPECT_GT(ratioOf(rows[0]), 1.2 * ratioOf(rows[1]));
  EXPECT_GT(ratioOf(rows[2]), 1.2 * ratioOf(rows[3]));
}

TEST(Steps, ALinkPaysForADictionaryOnceAndAStreamTakesOneThread) {
  const DatasetPtr lines = linesOf(records(1000));
  const std::vector<Row> rows = survey(lines, "dict+zstd,stream+zstd");
  Route route{.link = customLink(1000, 0), .bus = findBus("none")};
  const auto dictionary = static_cast<double>(rows[0].setup.bytes);
  const auto messages = static_cast<double>(rows[0].compressedBytes);
  const Lane once = Study(lines, 0, rows, route).lanes.at(1);
  EXPECT_EQ(once.wireBytes, dictionary + messages);
  EXPECT_NEAR(once.seconds.median, once.wireBytes / 1000, 0.5);
  route.volumeBytes = 100 * lines->measuredBytes;
  EXPECT_NEAR(once.simulate(route), (dictionary / 100 + messages) / 1000, 0.5);

  const Lane stream = Study(lines, 0, rows, route).lanes.at(2);
  EXPECT_EQ(stream.simulate({.link = customLink(1e12, 0), .threads = 8}),
            stream.simulate({.link = customLink(1e12, 0)}));
}

TEST(Steps, ARecommendationTriesThem) {
  SearchRequest request{linesOf(records(2000)), catalog(), {{.link = customLink(1e4, 0)}}};
  request.specs = specs("zstd,stream+zstd,dict+snappy");
  request.budget = Seconds(2);
  const Recommendation found = recommend(request, {}, {});
  EXPECT_EQ(found.best().spec(), "stream+zstd");
}
