#include "core/measuring/plan.h"

#include <fmt/format.h>

#include <cmath>
#include <queue>

#include "core/base/hash.h"
#include "core/measuring/schedule.h"

namespace packscope {

Plan::Plan(std::vector<RowKey> keys, const std::optional<Spec>& baseline)
    : keys_(std::move(keys)), partners_(partnersOf(keys_, baseline)) {}

// Whole numbers, since the last bit of a power differs between machines.
uint64_t Plan::costOf(size_t index) const {
  Seconds cost = roughSurveyCost(keys_[index]) + roughRefineCost(keys_[index]);
  if (const auto partner = partners_.find(index); partner != partners_.end())
    cost += roughRefineCost(keys_[partner->second]);
  return std::llround(std::min(cost.count(), 1e6) * 1e6);
}

uint64_t Plan::hash() const {
  std::string text;
  for (size_t i = 0; i < keys_.size(); ++i) {
    const RowKey& key = keys_[i];
    text += fmt::format("{}\n{}\n{}\n{} {} {} {}\n", key.dataset->name, key.dataset->cutting.text(),
                        key.name(), key.dataset->hash, key.chunkBytes, key.contexts, costOf(i));
  }
  return xxh3(text);
}

std::vector<std::vector<size_t>> Plan::shards(unsigned count) const {
  std::vector<bool> isPartner(keys_.size());
  for (const auto& [row, partner] : partners_) isPartner[partner] = true;
  using Weighed = std::pair<uint64_t, size_t>;
  std::vector<Weighed> longestFirst;
  for (size_t i = 0; i < keys_.size(); ++i) {
    if (!isPartner[i]) longestFirst.emplace_back(costOf(i), i);
  }
  std::ranges::stable_sort(longestFirst, std::greater(), &Weighed::first);
  std::priority_queue<Weighed, std::vector<Weighed>, std::greater<>> lightest;
  for (size_t i = 0; i < count; ++i) lightest.emplace(0, i);
  std::vector<std::vector<size_t>> shards(count);
  for (const auto& [cost, row] : longestFirst) {
    const auto [load, shard] = lightest.top();
    lightest.pop();
    lightest.emplace(load + cost, shard);
    shards[shard].push_back(row);
  }
  for (std::vector<size_t>& shard : shards) shard = withPartners(std::move(shard));
  return shards;
}

std::vector<size_t> Plan::withPartners(std::vector<size_t> indices) const {
  for (size_t i = 0; i < indices.size(); ++i) {
    if (const auto partner = partners_.find(indices[i]); partner != partners_.end())
      indices.push_back(partner->second);
  }
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

}  // namespace packscope
