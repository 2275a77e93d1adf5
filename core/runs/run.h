#pragma once

#include "core/os/host.h"
#include "core/results/result_store.h"

namespace packscope {

// UTC, in ISO 8601.
std::string timeText(std::time_t time);

// Rows, and where and when they were measured.
struct Run {
  std::vector<Row> rows{};
  Machine machine = thisMachine();
  std::string created = timeText(std::time(nullptr));
  std::string packscopeVersion = PACKSCOPE_VERSION;

  std::vector<DatasetPtr> datasets() const { return datasetsOf(rows); }

  bool isImported() const { return !rows.empty() && rows[0].isImported; }
};

// A run whose rows stay in a store, live or saved. It is cheap to copy, and any thread may read it.
class StoredRun {
 public:
  // As far as this machine has measured `keys` at each reading.
  StoredRun(std::shared_ptr<const ResultStore> store, std::vector<RowKey> keys);
  // Puts the rows into `store`, which forgets them once the last copy of this is gone.
  StoredRun(const std::shared_ptr<ResultStore>& store, Run run);

  const std::vector<RowKey>& keys() const { return *keys_; }
  const std::string& created() const { return withoutRows_.created; }
  Run read() const;

 private:
  std::shared_ptr<const ResultStore> store_;
  std::shared_ptr<const std::vector<RowKey>> keys_;
  Run withoutRows_;
};

}  // namespace packscope
