#include "core/runs/merge.h"

#include <numeric>

#include "core/runs/resumed_run.h"
#include "core/runs/run_file.h"
#include "tests/support/core_test.h"

namespace {

using SavedRun = packscope::Run;

class Merging : public testing::Test {
 protected:
  Row rowOf(const char* spec, size_t place = 0, const std::vector<double>& seconds = {1, 1, 1}) const {
    Row row = scriptedRow(datasetOf("abcdef"), spec, 3, seconds);
    row.place = place;
    return row;
  }
  SavedRun shardOf(unsigned index, unsigned count, std::vector<Row> rows, const Machine& machine) const {
    return {.rows = std::move(rows), .machine = machine, .shards = {{index, count, 7}}};
  }
  SavedRun reopened(const SavedRun& run) const {
    return readRunFile(scratch.write("run.json", toJsonText(run).json));
  }
  static std::vector<std::string> labelsOf(const SavedRun& run) {
    std::vector<std::string> labels;
    for (const Row& row : run.rows) labels.push_back(row.spec.text + '/' + row.dataset->siteName());
    return labels;
  }

  const Machine zen{"EPYC", 8, 1, "Linux", "AMD 25 1"};
  const Machine laterZen{"EPYC", 8, 1, "Linux", "AMD 25 17"};
  const Machine xeon{"Xeon", 4, 1, "Linux", "Intel 6 85"};
  const Scratch scratch;
};

Plan planOf(const char* text, const std::optional<Spec>& baseline = {}) {
  return Plan(planSweep({datasetOf(prose(3'000'000), "large"), datasetOf(prose(1000), "small")}, specs(text),
                        {0, 4096}),
              baseline);
}

}  // namespace

TEST(Shards, AreDisjointCompleteAndFair) {
  const Plan plan = planOf("zstd:1..19,xz:0..9,lz4,memcpy");
  std::vector<size_t> all(plan.keys().size());
  std::iota(all.begin(), all.end(), 0);
  for (const unsigned count : {1, 2, 7, 500}) {
    std::vector<size_t> seen;
    std::vector<uint64_t> costs;
    for (const std::vector<size_t>& shard : plan.shards(count)) {
      seen.insert(seen.end(), shard.begin(), shard.end());
      costs.push_back(0);
      for (const size_t row : shard) costs.back() += plan.costOf(row);
    }
    std::ranges::sort(seen);
    EXPECT_EQ(seen, all);
    EXPECT_TRUE(count == 500 || std::ranges::max(costs) < 1.02 * std::ranges::min(costs)) << count;
  }
  EXPECT_EQ(plan.hash(), planOf("zstd:1..19,xz:0..9,lz4,memcpy").hash());
  EXPECT_NE(plan.hash(), planOf("zstd:1..19,xz:0..9,snappy,memcpy").hash());
}

TEST(Shards, EachHasTheBaselineOfItsRows) {
  const Spec baseline = specs("lz4")[0];
  const Plan plan = planOf("lz4,zstd:1..5", baseline);
  for (const std::vector<size_t>& shard : plan.shards(6)) {
    std::set<RowKey> keys;
    for (const size_t row : shard) keys.insert(plan.keys()[row]);
    EXPECT_GE(keys.size(), 2);
    for (const RowKey& key : keys) EXPECT_TRUE(keys.contains(key.with(baseline)));
  }
}

TEST_F(Merging, GivesThePlansOrderAndNamesWhatIsMissing) {
  SavedRun cut = shardOf(4, 5, {rowOf("xz", 2)}, zen);
  cut.isUnfinished = cut.shards[0].isUnfinished = true;
  const MergedRun some = mergeRuns({shardOf(1, 5, {rowOf("lz4", 1), rowOf("zstd", 4)}, zen), cut});
  EXPECT_THAT(some.warnings, ElementsAre("shards 2-3, 5 of 5 are missing", "shard 4 of 5 is unfinished"));
  EXPECT_TRUE(some.run.isUnfinished);

  const MergedRun all =
      mergeRuns({shardOf(5, 5, {rowOf("zlib", 3)}, zen), reopened(some.run), shardOf(2, 5, {}, xeon),
                 shardOf(3, 5, {}, zen), shardOf(4, 5, {rowOf("xz", 2)}, zen)});
  EXPECT_THAT(all.warnings, ElementsAre());
  EXPECT_THAT(labelsOf(all.run), ElementsAre("lz4/", "xz/", "zlib/", "zstd/"));
  EXPECT_EQ(all.run.datasets().size(), 1);
  EXPECT_EQ(all.run.machine, zen);
  EXPECT_FALSE(all.run.isUnfinished);
}

TEST_F(Merging, TellsOfDifferentPlans) {
  SavedRun other = shardOf(1, 1, {rowOf("xz", 1)}, zen);
  other.shards[0].plan = 8;
  const MergedRun merged =
      mergeRuns({shardOf(1, 1, {rowOf("lz4", 1), rowOf("zstd", 2)}, zen), other}, {"a", "b"});
  EXPECT_THAT(merged.warnings, ElementsAre(HasSubstr("a and b are shards of different plans")));
  EXPECT_THAT(labelsOf(merged.run), ElementsAre("lz4/", "zstd/", "xz/"));
}

TEST_F(Merging, KeepsTheBetterOfTwoAndPoolsNothing) {
  Row later = rowOf("lz4", 0, {4, 4, 4, 4});
  later.surveyedAt += 100;
  const std::vector<Row> worseToBetter{{later.key(), Status::Cancelled},
                                       {later.key(), Status::Failed},
                                       rowOf("lz4", 0, {2}),
                                       rowOf("lz4", 0, {3, 3, 3, 3}),
                                       later};
  for (size_t i = 1; i < worseToBetter.size(); ++i) {
    const SavedRun worse{{worseToBetter[i - 1]}};
    const SavedRun better{{worseToBetter[i]}};
    for (const MergedRun& merged : {mergeRuns({worse, better}), mergeRuns({better, worse})}) {
      ASSERT_EQ(merged.run.rows.size(), 1);
      const Row& kept = merged.run.rows[0];
      EXPECT_EQ(
          std::tuple(kept.status, kept.samples.taken(), kept.survey.compress),
          std::tuple(better.rows[0].status, better.rows[0].samples.taken(), better.rows[0].survey.compress));
    }
  }
}

TEST_F(Merging, RefusesOtherBytesAndLzbenchsRows) {
  const auto with = [&](const Row& row) { mergeRuns({{{rowOf("lz4")}}, {{row}}}, {"a", "b"}); };
  EXPECT_REFUSED(with(scriptedRow(datasetOf("abcdeX"), "xz", 3, {1})),
                 "a and b measured different bytes as data: its contents");
  EXPECT_REFUSED(with(scriptedRow(datasetOf("abc"), "xz", 3, {1})), "6 bytes in one and 3");
  Row imported = rowOf("xz");
  imported.isImported = true;
  EXPECT_REFUSED(with(imported), "b is lzbench's");
}

TEST_F(Merging, KeepsKindsOfCpuApart) {
  Row unreached{rowOf("zstd").key(), Status::Cancelled};
  unreached.place = 3;
  const MergedRun two = mergeRuns({shardOf(1, 2, {rowOf("lz4", 1), unreached}, zen),
                                   shardOf(2, 2, {rowOf("lz4", 1), rowOf("zstd", 3)}, xeon)});
  EXPECT_THAT(two.warnings, ElementsAre(HasSubstr("2 kinds of CPU")));
  EXPECT_THAT(labelsOf(two.run), ElementsAre("lz4/EPYC", "lz4/Xeon", "zstd/Xeon"));

  const SavedRun three =
      reopened(mergeRuns({reopened(two.run), {{rowOf("xz")}, laterZen}, {{rowOf("zlib")}, zen}}).run);
  EXPECT_THAT(labelsOf(three), ElementsAre("lz4/EPYC (AMD 25 1)", "lz4/Xeon", "zstd/Xeon",
                                           "xz/EPYC (AMD 25 17)", "zlib/EPYC (AMD 25 1)"));
  EXPECT_EQ(three.rows[0].dataset->title, "data on EPYC (AMD 25 1)");
  EXPECT_EQ(three.machineFor(*three.rows[1].dataset), xeon);
}

TEST_F(Merging, EachRowKeepsItsLibrarysVersion) {
  Row newer = rowOf("zstd:2");
  CodecInfo codec = *newer.spec.codec;
  codec.version = "9.9";
  newer.spec.codec = std::make_shared<const CodecInfo>(codec);
  const MergedRun merged = mergeRuns({{{rowOf("zstd:1")}}, {{newer}}});
  EXPECT_THAT(merged.warnings, ElementsAre(HasSubstr("and 9.9")));
  const SavedRun opened = reopened(merged.run);
  EXPECT_NE(opened.rows.at(0).spec.codec->version, "9.9");
  EXPECT_EQ(opened.rows.at(1).spec.codec->version, "9.9");
}

TEST_F(Merging, ResumingMeasuresOnlyWhatIsMissing) {
  const Plan plan(planRows({datasetOf("abcdef")}, specs("lz4,zstd:3,xz,zlib,snappy"), 0));
  SavedRun earlier{{rowOf("lz4"),
                    rowOf("zstd", 0, {1}),
                    {rowOf("xz").key(), Status::Timeout},
                    {rowOf("zlib").key(), Status::Unsupported},
                    rowOf("brotli")}};
  const auto missing = [&] {
    const ResumedRun resumed(plan, {}, reopened(earlier));
    return distinct(resumed.toMeasure(), &RowKey::name);
  };
  EXPECT_THAT(missing(), ElementsAre("xz", "snappy"));
  earlier.isUnfinished = true;
  EXPECT_THAT(missing(), ElementsAre("zstd:3", "xz", "snappy"));
  EXPECT_THAT(labelsOf(ResumedRun(plan, {}, earlier).read(false).run),
              ElementsAre("lz4/", "zstd:3/", "xz/", "zlib/", "snappy/", "brotli/"));

  earlier.machine = xeon;
  EXPECT_THAT(missing(), ElementsAre("xz", "snappy"));
  const SavedRun mixed = ResumedRun(plan, {}, earlier).read(false).run;
  EXPECT_EQ(mixed.machineFor(*mixed.rows.at(1).dataset), xeon);
  EXPECT_EQ(mixed.machineFor(*mixed.rows.at(2).dataset), thisMachine());

  CodecInfo older = *earlier.rows[0].spec.codec;
  older.version = "0.1";
  earlier.rows[0].spec.codec = std::make_shared<const CodecInfo>(older);
  EXPECT_THAT(missing(), ElementsAre("lz4", "xz", "snappy"));
  earlier.rows[1].recordPair({.timing = {1, 1}}, earlier.rows[0].spec, {.timing = {2, 2}});
  EXPECT_THAT(missing(), ElementsAre("lz4", "zstd:3", "xz", "snappy"));
}

TEST_F(Merging, RowsThatTellNoBuildAreTrustedOnlyOfInstalledCodecs) {
  SavedRun released{{rowOf("lz4"), rowOf("runs")}};
  for (Row& row : released.rows) {
    CodecInfo codec = *row.spec.codec;
    codec.buildHash = 0;
    row.spec.codec = std::make_shared<const CodecInfo>(codec);
  }
  const Plan plan(planRows({datasetOf("abcdef")}, specs("lz4,runs"), 0));
  EXPECT_THAT(distinct(ResumedRun(plan, {}, reopened(released)).toMeasure(), &RowKey::name),
              ElementsAre("runs"));
}
