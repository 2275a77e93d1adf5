#include "core/runs/run.h"

#include <fmt/chrono.h>

#include "core/recommend/search.h"

namespace packscope {

std::string timeText(std::time_t time) { return fmt::format("{:%FT%TZ}", fmt::gmtime(time)); }

bool isStillSameCodec(const RowKey& saved, const Spec& now) {
  const CodecInfo& before = *saved.spec.codec;
  const CodecInfo& codec = *now.codec;
  return before.version == codec.version && saved.spec.level == now.level &&
         saved.spec.values == now.values &&
         (before.buildHash ? before.buildHash == codec.buildHash
                           : !codec.isPlugin && !codec.isOtherBuild() && !saved.isLossy());
}

std::string Run::onlyBaseline() const {
  std::set<std::string> baselines;
  for (const Row& row : rows) {
    if (!row.baseline.empty() && !row.isPairedWithTwin) baselines.insert(row.baseline);
  }
  return baselines.size() == 1 ? *baselines.begin() : "";
}

Request Run::wholeRequest() const {
  Request whole = requestFor({rows.begin(), rows.end()}, request);
  if (whole.baseline.empty()) whole.baseline = onlyBaseline();
  return whole;
}

std::vector<Run> Run::byMachine() const {
  std::vector<Run> runs;
  std::map<std::string, size_t> places;
  for (const Row& row : rows) {
    const auto [place, isNew] = places.try_emplace(row.dataset->siteName(), runs.size());
    if (isNew) runs.push_back({{}, machineFor(*row.dataset), created, packscopeVersion});
    runs[place->second].rows.push_back(row);
  }
  return runs;
}

Run Run::ofSearch(const SearchRecord& search) const {
  return {.rows = search.findings.rows,
          .machine = machine,
          .created = created,
          .packscopeVersion = packscopeVersion,
          .searches = {std::make_shared<const SearchRecord>(search)},
          .asked = AdviceRequest{search.request.question, search.request.bounds}};
}

StoredRun::StoredRun(std::shared_ptr<const ResultStore> store, std::vector<RowKey> keys, Request request)
    : store_(std::move(store)),
      keys_(std::make_shared<const std::vector<RowKey>>(std::move(keys))),
      withoutRows_{.machine = mainMachineOf(*keys_), .request = std::move(request)} {}

StoredRun::StoredRun(Run run)
    : keys_(std::make_shared<const std::vector<RowKey>>(distinct(run.rows, &RowKey::key))) {
  const auto store = std::make_shared<ResultStore>();
  for (Row& row : std::exchange(run.rows, {})) store->put(std::move(row));
  store_ = store;
  withoutRows_ = std::move(run);
}

std::vector<StoredRun> StoredRun::byMachine() const {
  std::vector<StoredRun> runs;
  for (const std::string& site : distinct(datasetsOf(*keys_), &Dataset::siteName)) {
    std::vector<RowKey> part = *keys_;
    std::erase_if(part, [&](const RowKey& key) { return key.dataset->siteName() != site; });
    StoredRun& run = runs.emplace_back(*this);
    run.withoutRows_.machine = withoutRows_.machineFor(*part[0].dataset);
    run.keys_ = std::make_shared<const std::vector<RowKey>>(std::move(part));
  }
  return runs;
}

StoredRun StoredRun::with(SearchRecords searches) const {
  StoredRun run = *this;
  run.withoutRows_.searches = std::move(searches);
  return run;
}

StoredRun StoredRun::with(AdviceRequest asked) const {
  StoredRun run = *this;
  run.withoutRows_.asked = std::move(asked);
  return run;
}

Run StoredRun::read() const {
  Run run = withoutRows_;
  run.rows = store_->rowsOf(*keys_);
  return run;
}

}  // namespace packscope
