#include "core/results/result_store.h"
#include "core/results/row_dimensions.h"
#include "core/runs/row_json.h"
#include "tests/support/core_test.h"

namespace {

DatasetPtr alteredCopyOf(const DatasetPtr& dataset, const std::function<void(Dataset&)>& alter) {
  Dataset copy = *dataset;
  alter(copy);
  return std::make_shared<const Dataset>(std::move(copy));
}

}  // namespace

TEST(Identity, ARenamedDatasetKeepsItsRowsUnderItsNewTitle) {
  const DatasetPtr data = datasetOf(prose(1000));
  ResultStore store;
  store.put(scriptedRow(data, "lz4", 400, {1e-3}));
  const RowPtr row =
      store.find({alteredCopyOf(data, [](Dataset& copy) { copy.title = "Mine"; }), specs("lz4")[0]});
  EXPECT_EQ(row->compressedBytes, 400);
  EXPECT_EQ(row->dataset->title, "Mine");
}

TEST(Identity, AnotherNameMachineCuttingBaseTypeOrContentIsAnotherDataset) {
  const DatasetPtr data = datasetOf(prose(1000));
  std::set<RowKey> keys{{data, {}}, {datasetOf(prose(1000)), {}}};
  EXPECT_EQ(keys.size(), 1);
  for (const auto& alter : std::vector<std::function<void(Dataset&)>>{
           [](Dataset& copy) { copy.name = "other"; },
           [](Dataset& copy) {
             copy.site = {"node7", thisMachine()};
           },
           [](Dataset& copy) { copy.cutting.linesPerMessage = 1; },
           [](Dataset& copy) {
             copy.base = {"old", 1000, 7};
           },
           [](Dataset& copy) { copy.messages[0].shape = PACKSCOPE_FLOAT32; },
           [](Dataset& copy) { ++copy.hash; }})
    EXPECT_TRUE(keys.insert({alteredCopyOf(data, alter), {}}).second);
}

TEST(Identity, EveryCopyAndEverySavedRowKeepsEachDimension) {
  const RowKey key{datasetOf(prose(1000)), specs("tensor:2")[0], KiB, 2, ErrorBound::parse("1%")};
  const RowKey copied = key.with(key.dataset).with(key.spec).inChunksOf(KiB).onThreads(2).within(key.bound);
  const Row saved = readFields(writeFields(Row{key, Status::Failed}), Row{{key.dataset, key.spec}});
  for (const RowDimension& dimension : rowDimensions()) {
    EXPECT_TRUE(dimension.isSetIn(key)) << dimension.column << " needs a value in this test";
    EXPECT_TRUE(std::is_eq(dimension.compare(key, copied)) && std::is_eq(dimension.compare(key, saved)));
  }
}
