#include "core/runs/run.h"

#include <fmt/chrono.h>

namespace packscope {

std::string timeText(std::time_t time) { return fmt::format("{:%FT%TZ}", fmt::gmtime(time)); }

StoredRun::StoredRun(std::shared_ptr<const ResultStore> store, std::vector<RowKey> keys)
    : store_(std::move(store)), keys_(std::make_shared<const std::vector<RowKey>>(std::move(keys))) {}

StoredRun::StoredRun(const std::shared_ptr<ResultStore>& store, Run run)
    : store_(store), withoutRows_(std::move(run)) {
  keys_.reset(new auto(distinct(withoutRows_.rows, &RowKey::key)), [store](const std::vector<RowKey>* keys) {
    store->forget(*keys);
    delete keys;
  });
  for (Row& row : std::exchange(withoutRows_.rows, {})) store->put(std::move(row));
}

Run StoredRun::read() const {
  Run run = withoutRows_;
  run.rows = store_->rowsOf(*keys_);
  return run;
}

}  // namespace packscope
