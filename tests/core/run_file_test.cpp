#include "core/runs/run_file.h"

#include "core/base/json.h"
#include "core/runs/run_source.h"
#include "core/tables/result_tables.h"
#include "core/words/run_words.h"
#include "tests/support/core_test.h"

namespace {

std::string sampleRun() { return contentOf(sourceFolder() / "tests/samples/run-format-1.json"); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

// Saving it again has to give the newest format, with all that the file has.
void expectOpensWhole(const std::string& sample) {
  const std::string path = sourceFolder() / "tests/samples" / sample;
  nlohmann::json before = nlohmann::json::parse(contentOf(path));
  nlohmann::json after = nlohmann::json::parse(toJsonText(loadRun(path)).json);
  EXPECT_EQ(std::exchange(after["format"], before["format"]), runFormat);
  for (const nlohmann::json& row : before.value("lossy_rows", nlohmann::json()))
    before["rows"].push_back(row);
  before.erase("lossy_rows");
  after.erase("request");
  for (nlohmann::json& dataset : before["datasets"]) dataset.erase("asked");
  for (nlohmann::json& dataset : after["datasets"]) dataset.erase("input");
  EXPECT_EQ(nlohmann::json::diff(before, after).dump(), "[]") << sample;
}

}  // namespace

TEST(RunFile, AllThatReleasesHaveSavedOpensWhole) {
  for (const char* sample : {"run-format-1.json", "run-format-2.json", "run-shard.json",
                             "run-with-lossy-rows.json", "run-of-release-0.3.json"})
    expectOpensWhole(sample);
}

TEST(RunFile, Format3OpensWithItsRequest) {
  const std::string path = sourceFolder() / "tests/samples/run-format-3.json";
  const packscope::Run run = loadRun(path);
  EXPECT_EQ(toJsonText(run).json, contentOf(path));
  EXPECT_EQ(run.request.engine.timeout.count(), 30);
  EXPECT_EQ(run.rows.at(0).dataset->asked.reading.opening.type, "float32");
  EXPECT_TRUE(hasLossyRows(run.rows));
}

TEST(RunFile, OpensWithEverythingThatWasSaved) {
  const Scratch scratch;
  const DatasetPtr data = datasetOf(prose(1000), "<b>a,\"b\"数据");
  const packscope::Run run{{scriptedRow(data, "zstd:-5:window=20", 400, {0.1, 0.3, 0.2}),
                            {{data, specs("xz")[0], 4096}, Status::Failed, "crashed"}}};
  const packscope::Run opened = loadRun(scratch.write("run.json", toJsonText(run).json));
  EXPECT_EQ(toCsv(benchTable(resultsOf(opened.rows))), toCsv(benchTable(resultsOf(run.rows))));
  EXPECT_EQ(captionOf(opened), captionOf(run));
  EXPECT_EQ(opened.rows[0].dataset->hash, data->hash);
  EXPECT_TRUE(opened.rows[0].spec.codec->module.empty());
}

TEST(RunFile, KeepsArraysStepsThreadsAndABase) {
  Dataset data = *datasetOf(prose(1000));
  data.messages[0].shape =
      Shape(PACKSCOPE_INT16, 1, 10).in({PACKSCOPE_UNSIGNED, 1, {7, 1}, 0, 3, {5, 10, 10}, {}});
  data.base = {"before", 500, 123};
  Row row = scriptedRow(std::make_shared<const Dataset>(data), "prev+shuffle+lz4", 400, {0.1});
  row.contexts = 4;
  row.contextsAtOnce = 2;
  row.setup = {500};
  const Scratch scratch;
  const Row opened = loadRun(scratch.write("run.json", toJsonText(packscope::Run{{row}}).json)).rows.at(0);
  EXPECT_TRUE(opened.dataset->hasSameMessages(data));
  EXPECT_EQ(opened.spec.steps, row.spec.steps);
  EXPECT_EQ(std::tuple(opened.contexts, opened.contextsAtOnce, opened.setup.bytes), std::tuple(4, 2, 500));
}

TEST(RunFile, Format1Opens) {
  const Scratch scratch;
  const packscope::Run run = loadRun(scratch.write("run.json", sampleRun()));
  ASSERT_EQ(run.rows.size(), 3);
  EXPECT_EQ(run.rows[1].spec.text, "zstd:3");
  EXPECT_NEAR(resultOf(run.rows[1]).ratio(), 1.835, 0.001);
  EXPECT_EQ(run.rows[1].dataset->calls.size(), 25);
}

TEST(RunFile, AShardOpens) {
  const std::string path = sourceFolder() / "tests/samples/run-shard.json";
  const packscope::Run run = loadRun(path);
  ASSERT_EQ(run.shards.size(), 1);
  EXPECT_EQ(std::pair(run.shards[0].index, run.shards[0].count), std::pair(2U, 2U));
  EXPECT_GT(run.rows.at(1).place, run.rows[0].place);
  const Scratch scratch;
  EXPECT_REFUSED(loadRun(scratch.write("run.json", replaced(contentOf(path), "\"index\":2", "\"index\":3"))),
                 "no shard 3 of 2");
}

TEST(RunFile, Format2OpensWithItsTwoCpus) {
  const std::string path = sourceFolder() / "tests/samples/run-format-2.json";
  const packscope::Run run = loadRun(path);
  const std::vector<packscope::Run> parts = run.byMachine();
  ASSERT_EQ(parts.size(), 2);
  EXPECT_FALSE(parts[0].machine.hasCpuOf(parts[1].machine));
  EXPECT_THAT(captionOf(run), HasSubstr("zstd 1.5.4, zstd 1.5.7"));
}

TEST(RunFile, SamplesGiveWayBeforeItGrowsTooLarge) {
  std::vector<double> seconds;
  for (int i = 0; i < 99; ++i) seconds.push_back(1 + i * 37 % 99 / 1000.0);
  packscope::Run run{{scriptedRow(datasetOf("abc"), "lz4", 2, seconds)}};
  run.rows[0].samples.setAside = run.rows[0].samples.counted;
  const Scratch scratch;
  size_t bytes = toJsonText(run, 0).json.size();
  for (const auto& [words, samples] :
       {std::pair{"set aside", 99}, {"only 21", 21}, {"only 9", 9}, {"only 3", 3}}) {
    const RunText text = toJsonText(run, 0, bytes - 1);
    bytes = text.json.size();
    EXPECT_THAT(text.notice, HasSubstr(words));
    const Row opened = loadRun(scratch.write("run.json", text.json)).rows.at(0);
    EXPECT_EQ(opened.samples.taken(), samples);
    EXPECT_EQ(opened.compressSeconds().median, run.rows[0].compressSeconds().median);
  }
  EXPECT_REFUSED(toJsonText(run, 0, bytes - 1), "would take more than");
}

TEST(RunFile, DamageIsRefusedWithItsCause) {
  const Scratch scratch;
  const auto load = [&](const std::string& text) { loadRun(scratch.write("run.json", text)); };
  const std::string good = sampleRun();
  EXPECT_REFUSED(load(good.substr(0, good.size() / 2)), "cut short");
  EXPECT_REFUSED(load(""), "empty");
  EXPECT_REFUSED(load(std::string(100'000, '[')), "nested");
  EXPECT_REFUSED(load(R"({"format": 1})"), "not a run");
  EXPECT_REFUSED(load(replaced(good, "\"format\": 1", "\"format\": 4")), "newer version");
  EXPECT_REFUSED(load(replaced(good, "\"compressed_bytes\":", "\"compressed_bytes\":-")), "compressed_bytes");
  EXPECT_REFUSED(load(replaced(good, "\"messages\":[", "\"messages\":[1,")), "do not add up");
  EXPECT_REFUSED(load(replaced(good, "\"rows\"", "\"lines\"")), "'rows'");
  EXPECT_REFUSED(load(replaced(good, "\"level\":", "\"level\":\"high\",\"was\":")), "for level");
}

TEST(RunFile, OtherJsonIsDataToCompress) {
  const Scratch scratch;
  EXPECT_TRUE(looksLikeRun(scratch.write("cut.JSON", sampleRun().substr(0, 100))));
  EXPECT_FALSE(looksLikeRun(scratch.write("data.json", R"({"a": 1})")));
}

TEST(RunFile, ListsOfChunksGiveWayAndSaySo) {
  const Scratch scratch;
  const packscope::Run run{survey(datasetOf(prose(1600)), "lz4,snappy,zstd", 16)};
  EXPECT_EQ(toJsonText(run).notice, "");
  const RunText text = toJsonText(run, 150);
  EXPECT_THAT(text.notice, HasSubstr("2 rows"));
  const packscope::Run opened = loadRun(scratch.write("run.json", text.json));
  EXPECT_EQ(std::ranges::count(opened.rows, nullptr, &Row::chunks), 2);
  EXPECT_EQ(toCsv(benchTable(resultsOf(opened.rows))), toCsv(benchTable(resultsOf(run.rows))));
}

TEST(RunFile, DatasetsThatWereSavedUnderOneNameOpenApart) {
  const Scratch scratch;
  const packscope::Run run{{survey(datasetOf(prose(900), "a\xE8"), "lz4", 100)[0],
                            survey(datasetOf(prose(500), "a\xE9"), "lz4", 100)[0]}};
  const packscope::Run opened = loadRun(scratch.write("run.json", toJsonText(run).json));
  EXPECT_EQ(opened.rows.at(0).dataset->totalBytes, 900);
  EXPECT_EQ(opened.rows.at(1).dataset->totalBytes, 500);
  EXPECT_NE(opened.rows[0].dataset->name, opened.rows[1].dataset->name);
}
