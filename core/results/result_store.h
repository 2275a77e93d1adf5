#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <stop_token>

#include "core/results/row.h"

namespace packscope {

using RowPtr = std::shared_ptr<const Row>;

// The one owner of rows. Sources write to it: the engine, other machines, the window's last results. Views
// read from it by key, and cannot tell them apart. Any thread may do either.
class ResultStore {
 public:
  // A row that no source has given is pending. It has the key's dataset, and so that one's title.
  RowPtr find(const RowKey& key) const;
  std::vector<RowPtr> findAll(const std::vector<RowKey>& keys) const;
  std::vector<Row> rowsOf(const std::vector<RowKey>& keys) const;
  std::vector<RowKey> keys() const;

  void put(Row row);
  // After a stop it changes nothing, so that a source which was abandoned cannot undo what came since.
  RowPtr update(const RowKey& key, const std::function<void(Row&)>& change, const std::stop_token& stop = {});

  void forget(const std::vector<RowKey>& keys);
  void forget(const DatasetPtr& dataset);

 private:
  mutable std::mutex mutex_;
  std::map<RowKey, RowPtr> rows_;  // A row is replaced and never changed, so a reader's stays whole.
};

}  // namespace packscope
