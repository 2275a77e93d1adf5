#include "ui/session/last_results.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"

namespace packscope {
namespace {

// Binds a saved spec to the codec in `catalog`, if that still means the same.
bool takeUpSpec(Spec& spec, const Catalog& catalog) try {
  const std::vector<Spec> now = parseSpecs(spec.text, catalog);
  // A plug-in is often built again under the same version.
  if (now.size() != 1 || now[0].codec->isPlugin || now[0].codec->version != spec.codec->version ||
      now[0].level != spec.level || now[0].values != spec.values)
    return false;
  spec = now[0];
  return true;
} catch (const UsageError&) {
  return false;
}

}  // namespace

Run resultsToKeep(const Workbench& workbench, const std::vector<Row>& first, bool withWaiting) {
  constexpr size_t mostRows = 50'000;
  const std::vector<DatasetPtr> listed = workbench.datasets.loaded();
  std::set<std::tuple<const Dataset*, std::string, uint64_t>> seen;
  Run run;
  for (std::vector<Row> rows : {workbench.measurer.lookUp(first), workbench.measurer.knownRows()}) {
    for (Row& row : rows) {
      const bool isWorthIt =
          row.status != Status::Pending || (withWaiting && workbench.measurer.isMeasuring(row));
      if (!isWorthIt || run.rows.size() == mostRows || std::ranges::count(listed, row.dataset) == 0 ||
          !seen.emplace(row.dataset.get(), row.spec.text, row.chunkBytes).second)
        continue;
      run.rows.push_back(std::move(row));
    }
  }
  return run;
}

void addRowsOfLoadingDatasets(Run& run, const Run& earlier, const Workbench& workbench) {
  const std::set<std::string> loading = workbench.datasets.namesLoading();
  for (Row row : earlier.rows) {
    if (loading.contains(row.dataset->name) && takeUpSpec(row.spec, workbench.codecs.catalog()))
      run.rows.push_back(std::move(row));
  }
}

bool isFromHere(const Run& run) {
  return run.machine.cpu == thisMachine().cpu && run.packscopeVersion == PACKSCOPE_VERSION;
}

std::vector<Row> rowsThatStillHold(const Run& kept, const DatasetPtr& dataset, const Catalog& catalog) {
  std::set<DatasetPtr> sameBytes;
  for (const DatasetPtr& old : kept.datasets()) {
    if (old->hash == dataset->hash && old->messages == dataset->messages) sameBytes.insert(old);
  }
  std::vector<Row> rows;
  for (Row row : kept.rows) {
    if (!sameBytes.contains(row.dataset) || !takeUpSpec(row.spec, catalog)) continue;
    row.dataset = dataset;
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace packscope
