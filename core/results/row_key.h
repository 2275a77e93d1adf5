#pragma once

#include <algorithm>
#include <functional>
#include <set>

#include "core/codecs/spec.h"
#include "core/datasets/dataset.h"
#include "core/results/error_bound.h"

namespace packscope {

constexpr unsigned mostThreads = 256;
// With fewer for each thread, waiting for the last chunk looks like poor scaling.
constexpr uint64_t chunksForAnEvenShare = 8;

// What a row measures. Each member after the spec has an entry in rowDimensions(). The cutting comes with
// the dataset, since it decides which bytes a sample takes.
struct RowKey {
  DatasetPtr dataset;
  Spec spec;
  uint64_t chunkBytes = 0;
  unsigned contexts = 0;  // At work at once, each on a thread. 0 if that was not asked for, which is one too.
  ErrorBound bound{};

  const RowKey& key() const { return *this; }
  RowKey with(DatasetPtr other) const { return changed(&RowKey::dataset, std::move(other)); }
  RowKey with(Spec other) const { return changed(&RowKey::spec, std::move(other)); }
  RowKey inChunksOf(uint64_t bytes) const { return changed(&RowKey::chunkBytes, bytes); }
  RowKey onThreads(unsigned count) const { return changed(&RowKey::contexts, count); }
  RowKey within(ErrorBound other) const { return changed(&RowKey::bound, std::move(other)); }

  bool isOf(const DatasetPtr& other) const { return isSameDataset(dataset, other); }
  bool isLossy() const { return static_cast<bool>(bound); }
  unsigned contextCount() const { return std::max(contexts, 1U); }
  bool usesBase() const { return spec.steps.usesEarlier && dataset->base; }
  bool isSequential() const { return spec.steps.areSequential(usesBase()); }

  // All but the configuration. Rows under the same conditions are rivals.
  RowKey conditions() const { return with(Spec()); }
  // The same however the configuration was spelt.
  RowKey canonical() const;

  // The spec's text and its label, each with the bound of a lossy row: "tensor 2 ±0.1%".
  std::string name() const;
  std::string label() const;
  // Tells it from the other rows of its run, for a view's selection.
  std::string id() const;

  // By the dataset's identity, the spec's text and the dimensions.
  std::weak_ordering operator<=>(const RowKey& other) const;
  bool operator==(const RowKey& other) const { return std::is_eq(*this <=> other); }

 private:
  template <class Value>
  RowKey changed(Value RowKey::*member, Value value) const {
    RowKey key = *this;
    key.*member = std::move(value);
    return key;
  }
};

// Each spec on each dataset, dataset by dataset.
std::vector<RowKey> planRows(const std::vector<DatasetPtr>& datasets, const std::vector<Spec>& specs,
                             uint64_t chunkBytes);
// The same at each chunk size in turn.
std::vector<RowKey> planSweep(const std::vector<DatasetPtr>& datasets, const std::vector<Spec>& specs,
                              const std::vector<uint64_t>& chunkSizes);

// Each key on each number of threads in turn.
std::vector<RowKey> planThreads(const std::vector<RowKey>& keys, const std::vector<unsigned>& counts);

// Each key and after it, if its spec takes one, a lossy row for each bound that reaches its dataset.
// The lossless row of round+zstd is zstd's, and sz3 has none.
std::vector<RowKey> planBounds(const std::vector<RowKey>& keys, const std::vector<ErrorBound>& bounds);

// What `of` gives for keys, rows or results, each value once and in the order of its first.
template <class Keys, class Of>
auto distinct(const Keys& keys, Of of) {
  std::vector<std::decay_t<decltype(std::invoke(of, keys[0]))>> values;
  std::set<typename decltype(values)::value_type> seen;
  for (const auto& key : keys) {
    if (seen.insert(std::invoke(of, key)).second) values.push_back(std::invoke(of, key));
  }
  return values;
}

std::vector<DatasetPtr> datasetsOf(const auto& keys) { return distinct(keys, &RowKey::dataset); }
std::vector<CodecPtr> codecsOf(const auto& keys) {
  return distinct(keys, [](const RowKey& key) { return key.spec.codec; });
}
bool hasSeveralInputs(const auto& keys) {
  return distinct(keys, [](const RowKey& key) { return key.dataset->name; }).size() > 1;
}
bool hasLossyRows(const auto& keys) { return std::ranges::any_of(keys, &RowKey::isLossy); }
bool hasSeveralChunkSizes(const auto& keys) { return distinct(keys, &RowKey::chunkBytes).size() > 1; }

}  // namespace packscope
