#include <rapidcheck.h>

#include "core/explain/data_study.h"
#include "core/words/cost_words.h"
#include "tests/support/contents_test.h"

using testing::Each;
using testing::Ge;
using testing::StartsWith;

namespace {

std::vector<DatasetItem> itemsCalled(const std::vector<std::string>& names) {
  std::vector<DatasetItem> items;
  for (const std::string& name : names)
    items.push_back({{.name = name, .dimensions = {1}, .bytes = items.size() + 1}});
  return items;
}

std::vector<std::string> labelsIn(const ItemTree& tree, size_t node) {
  std::vector<std::string> labels;
  for (const size_t child : tree[node].children) labels.push_back(tree[child].label());
  return labels;
}

class CostMaps : public ContentsTest {
 protected:
  DatasetPtr opened(const std::string& name, uint64_t sampleBytes = wholeInput) const {
    return std::make_shared<const Dataset>(open(name, "*", "", sampleBytes));
  }

  static DataStudy examined(const DatasetPtr& dataset, std::string_view specText, const DataFocus& focus = {},
                            uint64_t chunkBytes = 0) {
    DataStudy study(dataset, survey(dataset, specText, chunkBytes), focus, nullptr);
    study.examine({});
    return study;
  }

  // The left half of each of its planes is noise, and the right half zeros.
  DatasetPtr halfNoise(bool isFortranOrder) const {
    constexpr size_t side = 128;
    std::string bytes = noise(5 * side * side);
    for (size_t i = 0; i < bytes.size(); ++i) {
      if ((isFortranOrder ? i / (5 * side) : i % side) >= side / 2) bytes[i] = 0;
    }
    scratch.write("half.npy", npy("'|u1'", "(5, 128, 128)", bytes, 1, isFortranOrder));
    return opened("half.npy");
  }
};

}  // namespace

TEST(ItemTree, GroupsLayersAndLeavesOutWhatAllShare) {
  const ItemTree tree(itemsCalled({"model.a.0.weight", "model.a.0.bias", "model.a.1.weight", "model.head"}));
  EXPECT_THAT(labelsIn(tree, ItemTree::root), ElementsAre("a", "head"));
  const size_t layers = *tree.find("model.a.");
  EXPECT_THAT(labelsIn(tree, layers), ElementsAre("0", "1.weight"));
  EXPECT_THAT(tree.itemsOf(layers), ElementsAre(0, 1, 2));
  EXPECT_EQ(tree[layers].bytes, 6);
}

TEST(ItemTree, HoldsEachItemOnceAndAtMostAHundredInAGroup) {
  EXPECT_TRUE(rc::check([] {
    std::set<std::string> names = *rc::gen::container<std::set<std::string>>(
        rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab./")))));
    std::erase_if(names, [](const std::string& name) { return name.ends_with('/') || name.ends_with('.'); });
    for (int i = *rc::gen::inRange(1, 400); i > 0; --i) names.insert(fmt::format("b/{}", i));
    const ItemTree tree(itemsCalled({names.begin(), names.end()}));
    std::vector<size_t> all(names.size());
    std::iota(all.begin(), all.end(), 0);
    RC_ASSERT(tree.itemsOf(ItemTree::root) == all);
    RC_ASSERT(tree[ItemTree::root].bytes == all.size() * (all.size() + 1) / 2);
    for (const ItemTree::Node& node : tree.nodes()) RC_ASSERT(node.children.size() <= 100U);
    RC_ASSERT(distinct(tree.nodes(), &ItemTree::Node::name).size() == tree.nodes().size());
  }));
}

TEST(Probes, FittingReachesTheMeanAndSparesNoiseAndConstants) {
  std::vector shares{0.0, 0.5, 1.0};
  fitToMean(shares, 0.45);
  EXPECT_THAT(shares, testing::Pointwise(testing::DoubleNear(1e-3), {0.0, 0.35, 1.0}));
  std::vector same{1.0, 1.0};
  fitToMean(same, 0.5);
  EXPECT_THAT(same, Each(0.5));
}

TEST_F(CostMaps, TheSharesOfItemsAddUpToTheRow) {
  scratch.write("in/a", noise(1000));
  scratch.write("in/b", std::string(9000, 'b'));
  const DataStudy study = examined(opened("in"), "zstd", {}, 4000);
  EXPECT_GT(study.shareOf(0, *study.tree->find("a")).value, 1);
  EXPECT_TRUE(study.shareOf(0, ItemTree::root).isMeasured);
  EXPECT_NEAR(study.shareOf(0, ItemTree::root).value * 10'000, study.rows[0].compressedBytes, 0.01);
  EXPECT_THAT(verdictOnItems(study), StartsWith("'b' holds 90% of the bytes. Under zstd its ratio is"));
}

TEST_F(CostMaps, ItemsThatASamplePassesOverAreProbed) {
  for (unsigned i = 0; i < 40; ++i)
    scratch.write(fmt::format("in/{:02}", i), i % 2 ? noise(50'000, i) : prose(50'000));
  const DataStudy study = examined(opened("in", 100'000), "zstd");
  size_t probed = 0;
  for (unsigned i = 0; i < 40; ++i) {
    const DataStudy::Share share = study.shareOf(0, *study.tree->find(fmt::format("{:02}", i)));
    probed += !share.isMeasured;
    EXPECT_EQ(share.value > 0.9, i % 2 == 1) << i;
    EXPECT_GT(share.value, 0);
  }
  EXPECT_GT(probed, 0);
}

TEST_F(CostMaps, AlongAFileEveryMethodFindsTheNoise) {
  using enum CostsAlong::Method;
  scratch.write("file", prose(500'000) + noise(500'000));
  for (const auto& [spec, chunk, method] :
       {std::tuple{"zstd", 0, Stream}, {"snappy", 0, Probes}, {"zstd", 10'000, Messages}}) {
    const DataStudy study = examined(opened("file"), spec, {}, chunk);
    const CostsAlong& along = study.picture->along.value();
    EXPECT_EQ(along.method, method);
    for (size_t i = 0; i < along.parts.size(); ++i) {
      const CostsAlong::Part& part = along.parts[i];
      if (part.offset + part.bytes < 480'000) {
        EXPECT_LT(study.picture->bitsAt(0, i), 5) << spec << i;
      }
      if (part.offset > 520'000) {
        EXPECT_NEAR(study.picture->bitsAt(0, i), 8, 0.3) << spec << i;
      }
    }
    EXPECT_NEAR(along.meanShare(0) * 1e6 / study.rows[0].compressedBytes, 1, 0.05) << spec;
  }
}

TEST_F(CostMaps, OverAnArrayTheNoiseIsWhereItLiesInEitherOrder) {
  for (const bool isFortranOrder : {false, true}) {
    const DataStudy study = examined(halfNoise(isFortranOrder), "zstd", {.slice = 4});
    const CostsOver& over = study.picture->over.value();
    const std::vector<double> costs = study.picture->costs();
    for (size_t row = 0; row < over.height; ++row) {
      EXPECT_NEAR(costs[row * over.width + over.width / 8], 8, 0.5) << isFortranOrder;
      EXPECT_LT(costs[row * over.width + over.width * 7 / 8], 0.5) << isFortranOrder;
    }
  }
}

TEST_F(CostMaps, ADifferenceIsOfTheFirstLessTheSecond) {
  const DataStudy study = examined(halfNoise(false), "memcpy,zstd");
  const std::vector<double> costs = study.picture->costs();
  EXPECT_NEAR(costs.front(), 0, 0.5);
  EXPECT_NEAR(costs.back(), 8, 0.5);
  EXPECT_THAT(verdictOn(*study.picture), HasSubstr("zstd takes about 4."));
}

TEST_F(CostMaps, WithoutTimeAMapIsCoarseButWholeAndIsFinishedLater) {
  const DatasetPtr dataset = halfNoise(false);
  DataStudy study(dataset, survey(dataset, "zstd"), {}, nullptr);
  EXPECT_FALSE(study.isExamined());
  study.examine({TimeSlot::ofNext(Seconds(0))});
  EXPECT_TRUE(study.isCoarse());
  EXPECT_THAT(study.picture->costs(), Each(Ge(0)));
  study.examine({});
  EXPECT_FALSE(study.isCoarse());
  EXPECT_EQ(DataStudy(dataset, study.rows, {}, &study).picture, study.picture);
}

TEST_F(CostMaps, ACodecThatCrashesLeavesAProblemAndNoMap) {
  scratch.write("file", prose(100'000));
  const DataStudy study = examined(opened("file"), "faulty:fault=crash");
  EXPECT_FALSE(study.picture->along);
  EXPECT_THAT(study.picture->problem, HasSubstr("faulty"));
}

TEST_F(CostMaps, AFocusThatDoesNotApplyIsNamed) {
  const DataStudy study = examined(halfNoise(false), "lz4", {.picture = PictureKind::Values});
  EXPECT_REFUSED(study.check({.item = "other"}), "no item or group 'other'");
  EXPECT_REFUSED(study.check({.slice = 5}), "the slices 0 to 4");
}
