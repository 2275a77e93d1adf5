#include <cfloat>

#include "codecs/filters/floats.h"
#include "core/analysis/frontier.h"
#include "core/codecs/presets.h"
#include "core/datasets/dataset_builder.h"
#include "core/runs/run_file.h"
#include "core/runs/run_source.h"
#include "core/tables/result_tables.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "core/worker/worker.h"
#include "tests/support/contents_test.h"

namespace {

std::vector<double> waves(size_t count, double height = 1) {
  std::vector<double> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = height * std::sin(static_cast<double>(i) / 50);
  return values;
}

// A message for each list. `fill` is declared unless it is NaN.
DatasetPtr floatsOf(const std::vector<std::vector<double>>& lists, uint32_t element = PACKSCOPE_FLOAT32,
                    double fill = NAN, uint32_t width = 0) {
  return filters::withFormatOf(element, [&]<class Format>(Format) {
    packscope_array array{0, !std::isnan(fill), {}, 0, 0, {}, {}};
    const auto fillBits = Format::nearestTo(fill);
    std::memcpy(array.fill, &fillBits, sizeof fillBits);
    std::string bytes;
    std::vector<Message> messages;
    for (const std::vector<double>& values : lists) {
      for (const double value : values) bytes += packed(std::vector{Format::nearestTo(value)});
      messages.push_back({values.size() * Format::bytes, Shape(element, width ? 1 : 0, width).in(array)});
    }
    return std::make_shared<const Dataset>(datasetFromMemory(
        "floats", {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()}, messages));
  });
}

Row surveyWithin(const DatasetPtr& data, std::string_view spec, std::string_view bound,
                 uint64_t chunkBytes = 0) {
  return measure({{data, specs(spec).at(0), chunkBytes, 0, ErrorBound::parse(bound)}}, {Seconds(0)}).at(0);
}

std::vector<std::string> lossySpecs() {
  std::vector<std::string> texts{"round+shuffle+zstd:1"};
  for (const Spec& spec : boundedSpecs(catalog())) {
    if (spec.text != "faulty") texts.push_back(spec.text);
  }
  return texts;
}

std::vector<std::string> namesOfRows(const auto& keys) { return distinct(keys, &RowKey::name); }

}  // namespace

TEST(ErrorBound, IsReadAsPeopleTypeIt) {
  for (const auto& [typed, text] : {std::pair{"0.01", "0.01"},
                                    {"1e-3", "0.001"},
                                    {" 1 %", "1%"},
                                    {"0.10%", "0.1%"},
                                    {"200", "200"},
                                    {"0.1%, pr = 1e-8,T*=0%", "0.1%,pr=1e-08,T*=0"},
                                    {"0,a=1%", "a=1%"}})
    EXPECT_EQ(ErrorBound::parse(typed).text(), text);
  for (const char* wrong : {"", "%", "nan", "inf", "1e999", "1%%", "1,5%", "a=1,2", "=1"})
    EXPECT_REFUSED(ErrorBound::parse(wrong), "not an error bound");
  for (const char* wrong : {"0", "-0", "-1", "0%", "a=0"})
    EXPECT_REFUSED(ErrorBound::parse(wrong), "above 0");
  EXPECT_REFUSED(ErrorBound::parse("200%"), "leave nothing");
  EXPECT_EQ(ErrorBound::parse("50%").forRange(2.0L * DBL_MAX), DBL_MAX);
}

TEST(ErrorBound, AddsRowsOnlyWhereItCanBeTaken) {
  const std::vector<Spec> chosen =
      specs("tensor,tensor:2,shuffle+tensor:2,prev+tensor:2,Round+lz4,round+zstd:3,zstd");
  const std::vector<ErrorBound> bounds{ErrorBound::parse("1%")};
  EXPECT_THAT(namesOfRows(planBounds(planRows({floatsOf({{1}})}, chosen, 0), bounds)),
              ElementsAre("tensor", "tensor:2", "tensor:2 ±1%", "shuffle+tensor:2", "prev+tensor:2", "lz4",
                          "round+lz4 ±1%", "round+zstd:3 ±1%", "zstd"));
  EXPECT_FALSE(hasLossyRows(planBounds(planRows({datasetOf("bytes")}, chosen, 0), bounds)));
  EXPECT_THAT(survey(floatsOf({{1}}), "round+lz4")[0].problem, HasSubstr("needs an error bound"));
}

TEST(ErrorBound, HoldsForEveryKindOfFloatAndLeavesWhatIsNoValueOutOfTheRange) {
  std::vector<double> values = waves(6001);
  std::fill_n(&values[100], 300, -9984);
  for (const auto& [at, value] : {std::pair{0, NAN}, {7, INFINITY}, {8, -INFINITY}, {6000, NAN}})
    values[at] = value;
  for (const uint32_t element :
       {PACKSCOPE_FLOAT16, PACKSCOPE_BFLOAT16, PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64}) {
    const DatasetPtr data = floatsOf({values}, element, -9984, 314);
    for (const std::string& spec : lossySpecs()) {
      SCOPED_TRACE(fmt::format("{} on element {}", spec, element));
      const Row row = surveyWithin(data, spec, "2%");
      ASSERT_TRUE(isMeasured(row.status)) << row.problem;
      EXPECT_GT(row.distortion.maxError, 0);
      EXPECT_LE(row.distortion.maxError, 0.04);
      EXPECT_EQ(row.distortion.values, 6001 - 304);
      EXPECT_GT(resultOf(row).ratio(), 1.5);
    }
  }
}

TEST(ErrorBound, ConstantEmptyTinyAndHugeValuesAreKept) {
  for (const std::string& spec : lossySpecs()) {
    SCOPED_TRACE(spec);
    const Row flat =
        surveyWithin(floatsOf({std::vector(999, 0.3), std::vector<double>(50, NAN)}), spec, "10%");
    EXPECT_TRUE(isMeasured(flat.status)) << flat.problem;
    EXPECT_EQ(flat.distortion.psnrDb(), HUGE_VAL);
    for (const auto& [element, height] : {std::pair{PACKSCOPE_FLOAT64, DBL_MAX},
                                          {PACKSCOPE_FLOAT64, 1e-315},
                                          {PACKSCOPE_FLOAT32, FLT_MAX},
                                          {PACKSCOPE_FLOAT32, 1e-41},
                                          {PACKSCOPE_FLOAT16, 65504}}) {
      const Row row = surveyWithin(floatsOf({waves(2000, height)}, element, NAN, 100), spec, "1%");
      // zfp's own scaling overflows at either end.
      if (spec == "zfp" && row.problem.starts_with("it broke the error bound")) continue;
      if (row.spec.codec->needsBound() && row.problem.ends_with("at the limits of their type")) continue;
      ASSERT_TRUE(isMeasured(row.status)) << height << ": " << row.problem;
      EXPECT_LE(row.distortion.maxShare, 0.01001);
      EXPECT_GE(row.distortion.psnrDb(), 40);
    }
  }
}

TEST(ErrorBound, APercentageIsOfTheWholeItemHoweverItIsCut) {
  const Scratch scratch;
  const std::string file = scratch.write(
      "a.safetensors",
      safetensors(entry("wide", "F32", "[10,100]", 0, 4000) + ',' + entry("ids", "I32", "[1000]", 4000, 8000),
                  counting<float>(1000) + counting<int32_t>(1000)));
  for (const auto& [cutting, chunkBytes] : {std::pair{"whole", 0}, {"whole", 400}, {"2x50", 0}}) {
    const auto data =
        std::make_shared<const Dataset>(loadDataset(file, {.cuttings = {parseCutting(cutting)}}));
    // Within 9.99, they go to multiples of 16.
    const Distortion moved = surveyWithin(data, "round+lz4", "1%", chunkBytes).distortion;
    EXPECT_EQ(std::pair(moved.maxError, moved.values), std::pair(8.0, uint64_t{1000}));
    EXPECT_NEAR(moved.psnrDb().value(), 20 * std::log10(999 / std::sqrt(21.5)), 0.05);
  }
  // Without items, each message has its own range.
  EXPECT_LE(surveyWithin(floatsOf({waves(500), waves(500, 1000)}), "round+lz4", "1%").distortion.maxShare,
            0.01);
  EXPECT_THAT(surveyWithin(floatsOf({waves(500)}), "round+lz4", "1%", 1001).problem,
              HasSubstr("multiple of 4 bytes"));
}

TEST(ErrorBound, EachItemGetsItsOwnAndCoordinatesNone) {
  const ErrorBound bound = ErrorBound::parse("1%,T*=0,Tmax=2,l*=5,lev=0.5");
  const auto boundOf = [&](const char* name, Meaning::Role role = {}, const char* type = "float32") {
    return bound.forItem(
        {{.name = name, .type = type, .meaning = {role}}, 0, 0, 0, {}, {}, false, {100, 400}});
  };
  EXPECT_THAT((std::vector{boundOf("pr"), boundOf("Tmin"), boundOf("1990.nc/Tmin"), boundOf("Tmax"),
                           boundOf("pr", {}, "int32")}),
              ElementsAre(3, 0, 0, 2, 0));
  using enum Meaning::Role;
  EXPECT_THAT((std::vector{boundOf("x", Coordinate), boundOf("qc", Flags), boundOf("lon", Coordinate),
                           boundOf("lev", Coordinate)}),
              ElementsAre(0, 0, 0, 0.5));
}

TEST(ErrorBound, RoundingGoesWithTheOtherSteps) {
  const DatasetPtr data = floatsOf(std::vector(200, waves(100)));
  const uint64_t alone = surveyWithin(data, "round+zstd", "0.001").compressedBytes;
  for (const char* spec : {"prev+round+zstd", "round+dict2KiB+zstd", "round+shuffle+stream+zstd"}) {
    const Row row = surveyWithin(data, spec, "0.001");
    EXPECT_TRUE(isMeasured(row.status)) << spec << row.problem;
    EXPECT_LT(row.compressedBytes, alone / 4) << spec;
  }
  // Rounding uses the bound up, so the codec gets none.
  EXPECT_TRUE(isMeasured(surveyWithin(data, "round+faulty:fault=overshoot", "0.001").status));
}

TEST(ErrorBound, ARowThatBreaksItFails) {
  const Row past = surveyWithin(floatsOf({{1, 2, 3}}), "faulty:fault=overshoot", "0.5");
  EXPECT_EQ(past.status, Status::Failed);
  EXPECT_THAT(past.problem, HasSubstr("1 came back as 1.75, which is 0.25 too far"));
  EXPECT_THAT(surveyWithin(floatsOf({{NAN, 2, 3, 4}}), "faulty:fault=nan", "9").problem,
              HasSubstr("bit for bit"));
  EXPECT_THAT(surveyWithin(floatsOf({{-1, 2, 3, 4}}, PACKSCOPE_FLOAT32, -1), "faulty:fault=nan", "9").problem,
              HasSubstr("-1 has to come back"));
  EXPECT_EQ(surveyWithin(datasetOf(prose(100)), "faulty:fault=wrong", "9").status, Status::Failed);
}

TEST(ErrorBound, AWorkerGivesAStretchAsItComesBack) {
  const RowKey key{floatsOf({{0, 1.3, 2.6}, {3.1, 4.4, 5.8}}), specs("round+prev+lz4")[0], 8, 0,
                   ErrorBound::parse("0.5")};
  const SharedBytes room(16);
  const FilePlace output = room.open();
  EXPECT_EQ(Worker().restore(key, {4, 16}, output, {}, {}).size(), 2U);
  std::vector<uint8_t> bytes(16);
  readAt(output.file, output.offset, bytes, "");
  EXPECT_EQ(std::string(bytes.begin(), bytes.end()), packed<float>({1, 3, 3, 4}));
  EXPECT_REFUSED(Worker().restore(key, {20, 8}, output, {}, {}), "not among the measured bytes");
  std::stop_source stopped;
  stopped.request_stop();
  EXPECT_REFUSED(
      Worker().restore(key.with(specs("faulty:fault=hang")[0]), {0, 4}, output, {}, stopped.get_token()),
      "stopped");
}

TEST(ErrorBound, LossyRowsAreNoRivalsOfLosslessOnes) {
  const DatasetPtr floats = floatsOf({waves(250)});
  const DatasetPtr text = datasetOf(prose(1000));
  Row lossy = scriptedRow(floats, "tensor:2", 10, {1, 1, 1});
  lossy.bound = ErrorBound::parse("1%");
  const std::vector<Result> results = resultsOf({scriptedRow(floats, "tensor:2", 500, {9, 9, 9}), lossy,
                                                 scriptedRow(text, "tensor:2", 300, {9, 9, 9})});
  EXPECT_THAT(onFrontier(results, Metric::Ratio, Metric::CompressSpeed), ElementsAre(true, true, true));
  EXPECT_FALSE(hasLossyRows(HeatMap(results, Metric::Ratio, false).columns));
  const std::vector<Result> sums = totals(results);
  EXPECT_EQ(std::pair(sums.at(0).compressedBytes, sums.at(1).compressedBytes),
            (std::pair<uint64_t, uint64_t>(800, 10)));
  EXPECT_THAT(noteOn(sums[1]), HasSubstr("leaves out 1 dataset without floats"));
  EXPECT_THAT(toCsv(paperTable(results)), AllOf(HasSubstr("tensor 2 ±1%"), HasSubstr("PSNR")));
}

TEST(ErrorBound, TheLossyRowsOfASavedRunOpenAndCompare) {
  const std::string path = sourceFolder() / "tests/samples/run-with-lossy-rows.json";
  const packscope::Run run = loadRun(path);
  EXPECT_THAT(namesOfRows(run.rows), ElementsAre("zstd", "memcpy", "round+zstd ±1%", "round+zstd ±0.25"));
  EXPECT_EQ(run.rows[2].distortion.maxError, 8);
  EXPECT_THAT(captionOf(run), HasSubstr("lossy within 1% of the range"));
  const Comparison same(run, {{run.rows[3], run.rows[0]}});
  EXPECT_THAT(distinct(same.matches,
                       [](const Match& match) { return std::pair(match.before.name(), match.isAbsent); }),
              testing::IsSupersetOf(
                  {std::pair<std::string, bool>("round+zstd ±1%", true), {"round+zstd ±0.25", false}}));
}

TEST(TensorLevels, TheNameAloneIsLevel1AndMatchesRunsFromBeforeLevels) {
  const std::vector<Row> rows = survey(datasetOf(prose(999)), "tensor,tensor:1,tensor:2,tensor:checksum=on");
  const std::vector<CsvRow> table = parseCsv(toCsv(benchTable(resultsOf(rows))));
  EXPECT_THAT(distinct(table, [](const CsvRow& row) { return row.at("spec") + '|' + row.at("level"); }),
              ElementsAre("tensor|", "tensor:1|1", "tensor:2|2", "tensor:checksum=on|"));
  EXPECT_GT(rows[3].compressedBytes, rows[0].compressedBytes);
  const packscope::Run old = loadRun(sourceFolder() / "tests/samples/run-of-the-traces.json");
  const Row& before = *std::ranges::find(old.rows, "tensor", &RowKey::name);
  for (const Row& now : std::span(rows).first(2))
    EXPECT_EQ(now.with(before.dataset).inChunksOf(before.chunkBytes).canonical(), before.canonical());
}
