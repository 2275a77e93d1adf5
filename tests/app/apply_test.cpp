#include <random>

#include "core/rewriting/folder_job.h"
#include "core/rewriting/pieces.h"
#include "core/rewriting/read_times.h"
#include "tests/support/contents_test.h"
#include "tests/support/slurm_cluster.h"

namespace {

class Applying : public ContentsTest {
 protected:
  // A Zarr 2 array of waves with a little noise, in raw chunks of one map each.
  void writeArray(const std::string& name, size_t maps = 24, size_t side = 64, unsigned seed = 1) const {
    std::filesystem::create_directories(scratch.path(name));
    scratch.write(
        name + "/.zarray",
        fmt::format(
            R"({{"zarr_format": 2, "shape": [{0}, {1}, {1}], "chunks": [1, {1}, {1}], "dtype": "<f4",)"
            R"("compressor": null, "filters": null, "fill_value": "NaN", "order": "C"}})",
            maps, side));
    std::mt19937 random(seed);
    std::vector<float> values(side * side);
    for (size_t map = 0; map < maps; ++map) {
      for (size_t i = 0; i < values.size(); ++i)
        values[i] = 280 + 20 * std::sin(static_cast<float>(i + map) / 90) +
                    static_cast<float>(random() % 4096) / 65536;
      scratch.write(fmt::format("{}/{}.0.0", name, map), packed(values));
    }
  }

  void writeStore(const std::string& name, unsigned seed = 1) const {
    writeArray(name + "/t", 24, 64, seed);
    writeArray(name + "/pr", 8, 40, seed + 100);
    scratch.write(name + "/.zgroup", R"({"zarr_format": 2})");
  }

  void writeArchive() const {
    for (unsigned i = 1; i <= 3; ++i) writeStore(fmt::format("archive/y{}.zarr", i), i);
    scratch.write("archive/README", "Three years.");
  }

  std::map<std::string, CsvRow> applied(const std::string& arguments) const {
    const Finished finished = run("apply --csv - " + arguments);
    EXPECT_EQ(finished.status, 0) << finished.errors;
    std::map<std::string, CsvRow> rows;
    for (const CsvRow& row : parseCsv(finished.output)) rows[row.at("item")] = row;
    return rows;
  }

  float furthestBetween(const std::string& one, const std::string& other, const std::string& item) const {
    const std::string before = valuesOf(one, item);
    const std::string after = valuesOf(other, item);
    float furthest = before.size() == after.size() ? 0 : HUGE_VALF;
    for (size_t i = 0; i < std::min(before.size(), after.size()); i += sizeof(float)) {
      std::array<float, 2> pair{};
      std::memcpy(pair.data(), &before[i], sizeof(float));
      std::memcpy(&pair[1], &after[i], sizeof(float));
      furthest = std::max(furthest, std::abs(pair[0] - pair[1]));
    }
    return furthest;
  }

  std::string entries() const { return runCommand("ls -A", scratch).output; }
  uint64_t bytesOfFile(const std::string& name) const {
    return stampOf(scratch.path(name)).value_or(FileStamp()).bytes;
  }
};

}  // namespace

TEST_F(Applying, AdviceEndsWithACommandThatKeepsItsPromise) {
  writeStore("it's.zarr");
  const std::optional<FileStamp> before = stampOf(scratch.path("it's.zarr"));
  const Finished advice = run("recommend \"it's.zarr\" --error 'pr=0.01' --plan plan.json");
  ASSERT_EQ(advice.status, 0) << advice.errors;
  EXPECT_THAT(advice.output, HasSubstr("A stock Zarr library reads it"));
  const Finished written = runCommand(split(trimmed(advice.output), '\n').back(), scratch);
  EXPECT_EQ(written.status, 0) << written.errors;

  const FilePlan plan = planInput(scratch.path("it's.zarr"), readPlanFile(scratch.path("plan.json")), {});
  EXPECT_EQ(plan.total.intervalBytes, 0);
  EXPECT_NEAR(bytesOfFile("it's.packed.zarr"), plan.total.bytes, plan.total.bytes / 100.0);
  EXPECT_LT(plan.total.bytes, plan.total.storedBytes * 0.7);
  EXPECT_EQ(furthestBetween("it's.zarr", "it's.packed.zarr", "t"), 0);
  EXPECT_THAT(furthestBetween("it's.zarr", "it's.packed.zarr", "pr"),
              AllOf(testing::Gt(0), testing::Le(0.01)));
  EXPECT_THAT(contentOf(scratch.path("it's.packed.zarr/pr/.zattrs")), HasSubstr("packscope_error_bound"));
  EXPECT_EQ(stampOf(scratch.path("it's.zarr")), before);
}

TEST_F(Applying, ChunksFollowTheWayOfReading) {
  writeArray("in.zarr", 400, 48);
  const auto planFor = [&](std::vector<std::string> shapes) {
    return planInput(scratch.path("in.zarr"), {.readShapes = std::move(shapes)}, {}).items.at(0);
  };
  const ItemPlan forSeries = planFor({"series"});
  EXPECT_GE(forSeries.chunk[0], 200);
  EXPECT_LT(forSeries.promise.readSeconds.at(0) * 10, forSeries.stored.readSeconds.at(0));
  EXPECT_THAT(planFor({"maps"}).chunk, ElementsAre(testing::Le(25), 48, 48));
  const ItemPlan forBoth = planFor({"maps", "series"});
  ASSERT_GT(forBoth.trade.size(), 2);
  EXPECT_GT(forBoth.trade.front().readSeconds[1], forBoth.trade.back().readSeconds[1]);

  applied("in.zarr -o out.zarr --read-shape 'Time series'");
  EXPECT_GE(list("out.zarr")->items.at(0).storedChunk.at(0), 200);
  EXPECT_EQ(valuesOf("out.zarr"), valuesOf("in.zarr"));
}

TEST_F(Applying, ALargeArrayIsTurnedThroughAScratchFileAndKeepsItsInterval) {
  writeArray("in.zarr", 130, 250);
  ASSERT_FALSE(PieceShapes(list("in.zarr")->items.at(0), {130, 7, 9}).staged.empty());
  for (const auto& [name, item] : applied("in.zarr -o out.zarr -c shuffle+zlib:1 --chunk 130x7x9")) {
    if (name == "(the rest)") continue;
    const double promised = std::stod(item.at("promised_bytes"));
    EXPECT_NEAR(std::stod(item.at("written_bytes")), promised,
                promised * std::stod(item.at("promised_interval_pct")) / 100);
  }
  EXPECT_THAT(list("out.zarr")->items.at(0).storedChunk, ElementsAre(130, 7, 9));
  EXPECT_TRUE(valuesOf("out.zarr") == valuesOf("in.zarr"));
}

TEST_F(Applying, AnEditedPlanIsFollowedAndASlipIsNamed) {
  writeStore("in.zarr");
  const auto write = [&](std::string_view items) {
    scratch.write("plan.json", fmt::format("\xEF\xBB\xBF{{\"format\": 1,\r\n\"items\": [{}]}}\r\n", items));
  };
  write(
      R"({"name": "/t", "spec": "Shuffle+ZLIB:2", "chunk": [6, 32, 32], "error": 0.5}, {"name": "pr", "spec": "stored"})");
  auto rows = applied("in.zarr -o out.zarr --plan plan.json");
  EXPECT_EQ(rows["t"]["spec"] + ' ' + rows["t"]["chunk"] + ' ' + rows["t"]["error_bound"],
            "round+shuffle+zlib:2 6x32x32 0.5");
  EXPECT_EQ(contentOf(scratch.path("out.zarr/pr/3.0.0")), contentOf(scratch.path("in.zarr/pr/3.0.0")));

  for (const auto& [items, cause] : std::map<std::string, std::string>{
           {R"({"name": "t", "eror": 1})", "did you mean 'error'"},
           {R"({"name": "T2", "error": 1})", "names 'T2', which the input lacks"},
           {R"({"name": "t", "chunk": "6x0"})", "whole numbers above 0"},
           {R"({"name": "t", "spec": "brotli"})", "cannot be written with 'brotli'"},
           {R"({"name": "t"}, {"name": "t"})", "twice"}}) {
    write(items);
    EXPECT_THAT(run("apply in.zarr -o other.zarr --plan plan.json").errors, HasSubstr(cause));
  }
  write(R"({"name": "t"}, {"name": "pr"})");
  EXPECT_THAT(run("apply in.zarr -o other.zarr --plan plan.json --error 1%,prr=0").errors, HasSubstr("prr"));
  EXPECT_EQ(entries(), "in.zarr\nout.zarr\nplan.json\ntext\n");
}

TEST_F(Applying, ReadsThePlanOfFormat1) {
  const std::filesystem::path sample = sourceFolder() / "tests/samples/plan-format-1.json";
  const FilePlan plan = readPlanFile(sample);
  EXPECT_EQ(toJsonText(plan), contentOf(sample));
  EXPECT_THAT(plan.readShapes, ElementsAre("maps", "series"));
  EXPECT_EQ(plan.items.at(0).bound.value_or(ErrorBound()).text(), "0.1%");
}

TEST_F(Applying, NeitherTheInputNorAnOutputIsReplacedUnasked) {
  writeStore("in.zarr");
  writeStore("old.zarr", 7);
  const std::string old = valuesOf("old.zarr");
  EXPECT_THAT(run("apply in.zarr -o old.zarr").errors, HasSubstr("--force replaces it"));
  EXPECT_EQ(valuesOf("old.zarr"), old);
  runCommand("ln -s in.zarr link.zarr; mkdir papers; echo >papers/draft", scratch);
  for (const char* output : {"in.zarr", "link.zarr", "in.zarr/t", "."})
    EXPECT_THAT(run(fmt::format("apply in.zarr --force -o {}", output)).errors,
                HasSubstr("would touch the input"));
  EXPECT_THAT(run("apply in.zarr --force -o papers").errors, HasSubstr("a folder with other files"));
  EXPECT_THAT(run("apply text -o new").errors, HasSubstr("only NetCDF, HDF5 and Zarr"));
  applied("in.zarr -o old.zarr --force");
  EXPECT_EQ(valuesOf("old.zarr"), valuesOf("in.zarr"));
}

TEST_F(Applying, AFullDiskOrAKillLeavesNothing) {
  writeArray("in.zarr", 100, 200);
  const Finished full =
      runCommand("trap '' XFSZ; ulimit -f 8; packscope-cli apply in.zarr -o out.zarr -c zlib:1", scratch);
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.errors, HasSubstr("File too large"));
  EXPECT_EQ(entries(), "in.zarr\ntext\n");

  runCommand(
      "packscope-cli apply in.zarr -o out.zarr -c xz:9 & "
      "while kill -0 $! && ! ls .packscope-*.part/draft/*; do sleep 0.01; done; kill -9 $!",
      scratch);
  EXPECT_TRUE(eventually([&] { return entries() == "in.zarr\ntext\n"; })) << entries();
}

TEST_F(Applying, AFolderGoesOnWhereItWasAndItsShardsAddUp) {
  writeArchive();
  scratch.write("archive/y2.zarr/t/5.0.0", "cut");
  const Finished first = run("apply archive -o packed");
  EXPECT_EQ(first.status, 1);
  EXPECT_THAT(first.errors, HasSubstr("y2.zarr"));
  EXPECT_EQ(runCommand("ls -A packed", scratch).output, "README\ny1.zarr\ny3.zarr\n");
  const std::optional<FileStamp> done = stampOf(scratch.path("packed/y1.zarr"));

  writeArchive();
  runCommand("rm -r packed/README packed/y3.zarr", scratch);
  EXPECT_THAT(run("apply archive -o packed").errors, HasSubstr("y1.zarr exists already"));
  EXPECT_EQ(stampOf(scratch.path("packed/y1.zarr")), done);
  EXPECT_THAT(run("apply archive -o packed --force").output, HasSubstr("4 files, 3 of them earlier"));

  for (const char* shard : {"2/2", "1/2"}) applied(fmt::format("archive -o shared --shard {}", shard));
  EXPECT_THAT(run("apply archive -o shared").output, HasSubstr("4 files, 4 of them earlier"));
  for (const char* folder : {"packed", "shared"})
    EXPECT_EQ(valuesOf(fmt::format("{}/y2.zarr", folder)), valuesOf("archive/y2.zarr"));
}

TEST_F(Applying, AJobArrayWritesOnlyWhatIsMissing) {
  const SlurmCluster cluster;
  if (!cluster.whyNot().empty()) GTEST_SKIP() << cluster.whyNot();
  writeArchive();
  const std::string command = "archive -o 'new $(one)' --error 0.01 --slurm 3 --share-nodes";
  EXPECT_EQ(applied(command).size(), 10);
  EXPECT_THAT(furthestBetween("archive/y3.zarr", "new $(one)/y3.zarr", "t"),
              AllOf(testing::Gt(0), testing::Le(0.01)));
  std::filesystem::remove_all(scratch.path("new $(one)/y3.zarr"));
  const Finished again = run("apply " + command);
  EXPECT_THAT(again.errors, HasSubstr("Submitted 1 of 3 shards"));
  EXPECT_THAT(again.output, HasSubstr("4 files, 3 of them earlier"));
}

TEST(StoredNoise, ComesBackAndCostsNoRepeats) {
  if (skippedWithout("libdeflate")) return;
  const std::string repeated = noise(20'000);
  for (const std::string& data :
       {noise(200'000) + prose(50'000), noise(70'000) + repeated + repeated + repeated + repeated}) {
    for (const char* format : {"zlib", "gzip", "raw"}) {
      const std::vector<Row> rows =
          survey(datasetOf(data),
                 fmt::format("libdeflate:4:format={0},libdeflate:4:format={0}:noise=store", format));
      ASSERT_EQ(rows.back().problem, "");
      EXPECT_NEAR(rows.back().compressedBytes, rows[rows.size() - 2].compressedBytes, data.size() / 100.0);
    }
  }
}
