#include "core/results/result_store.h"

namespace packscope {

RowPtr ResultStore::find(const RowKey& key) const {
  const std::lock_guard lock(mutex_);
  const auto found = rows_.find(key);
  if (found == rows_.end()) return std::make_shared<const Row>(Row{key});
  if (found->second->dataset == key.dataset) return found->second;
  const auto retitled = std::make_shared<Row>(*found->second);
  retitled->dataset = key.dataset;
  return retitled;
}

std::vector<RowPtr> ResultStore::findAll(const std::vector<RowKey>& keys) const {
  std::vector<RowPtr> rows;
  for (const RowKey& key : keys) rows.push_back(find(key));
  return rows;
}

std::vector<Row> ResultStore::rowsOf(const std::vector<RowKey>& keys) const {
  std::vector<Row> rows;
  rows.reserve(keys.size());
  for (const RowKey& key : keys) rows.push_back(*find(key));
  return rows;
}

std::vector<RowKey> ResultStore::keys() const {
  const std::lock_guard lock(mutex_);
  std::vector<RowKey> all;
  for (const auto& [key, row] : rows_) all.push_back(key);
  return all;
}

void ResultStore::put(Row row) {
  const auto kept = std::make_shared<const Row>(std::move(row));
  const std::lock_guard lock(mutex_);
  rows_.insert_or_assign(kept->key(), kept);
}

RowPtr ResultStore::update(const RowKey& key, const std::function<void(Row&)>& change,
                           const std::stop_token& stop) {
  const std::lock_guard lock(mutex_);
  const auto found = rows_.find(key);
  const auto row = std::make_shared<Row>(found == rows_.end() ? Row{key} : *found->second);
  row->dataset = key.dataset;
  if (stop.stop_requested()) return row;
  change(*row);
  return rows_[key] = row;
}

void ResultStore::forget(const std::vector<RowKey>& keys) {
  const std::lock_guard lock(mutex_);
  for (const RowKey& key : keys) rows_.erase(key);
}

void ResultStore::forget(const DatasetPtr& dataset) {
  const std::lock_guard lock(mutex_);
  for (auto row = rows_.lower_bound({dataset, {}}); row != rows_.end() && row->first.isOf(dataset);)
    row = rows_.erase(row);
}

}  // namespace packscope
