#include "ui/session/last_results.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"

namespace packscope {
namespace {

// Binds a saved spec to the codec in `catalog`, if that still means the same.
bool takeUpSpec(Row& row, const Catalog& catalog) try {
  const std::vector<Spec> now = parseSpecs(row.spec.text, catalog);
  // Loading a plug-in or a build starts its rows afresh.
  if (now.size() != 1 || now[0].codec->isPlugin || now[0].codec->isOtherBuild() ||
      !isStillSameCodec(row, now[0]))
    return false;
  row.spec = now[0];
  return true;
} catch (const UsageError&) {
  return false;
}

}  // namespace

Run resultsToKeep(const Workbench& workbench, std::vector<RowKey> first, bool withWaiting) {
  constexpr size_t mostRows = 50'000;
  std::set<RowKey> listed;
  for (const DatasetPtr& dataset : workbench.datasets.loaded()) {
    if (!dataset->isPreview()) listed.insert({dataset, {}});
  }
  std::ranges::move(workbench.results->keys(), std::back_inserter(first));
  std::erase_if(first, [&](const RowKey& key) { return !listed.contains({key.dataset, {}}); });
  for (RowKey& key : first) key.dataset = listed.find({key.dataset, {}})->dataset;  // With its title of now.
  Run run{.request = {.engine = workbench.measurer.settings},
          .searches = workbench.searches.on({listed.begin(), listed.end()})};
  for (const RowPtr& row : workbench.results->findAll(distinct(first, &RowKey::key))) {
    const bool isWorthIt =
        row->status != Status::Pending || (withWaiting && workbench.measurer.isMeasuring(*row));
    if (isWorthIt && run.rows.size() < mostRows) run.rows.push_back(*row);
  }
  return run;
}

void addRowsOfLoadingDatasets(Run& run, const Run& earlier, const Workbench& workbench) {
  const std::set<std::string> loading = workbench.datasets.namesLoading(true);
  for (Row row : earlier.rows) {
    // Another machine's libraries are not known until it answers.
    if (loading.contains(fullNameOf(*row.dataset)) &&
        (row.dataset->site || takeUpSpec(row, workbench.codecs.catalog())))
      run.rows.push_back(std::move(row));
  }
  std::ranges::copy_if(earlier.searches, std::back_inserter(run.searches), [&](const auto& search) {
    return loading.contains(fullNameOf(*search->request.dataset));
  });
}

bool isFromHere(const Run& run) {
  return run.machine.hasCpuOf(thisMachine()) && run.packscopeVersion == PACKSCOPE_VERSION;
}

std::vector<Row> rowsThatStillHold(const Run& kept, const std::vector<DatasetPtr>& datasets,
                                   const CodecSelection& codecs) {
  std::multimap<uint64_t, DatasetPtr> byHash;
  for (const DatasetPtr& dataset : datasets) byHash.emplace(dataset->hash, dataset);
  std::vector<Row> rows;
  for (const Row& old : kept.rows) {
    for (auto [same, end] = byHash.equal_range(old.dataset->hash); same != end; ++same) {
      Row row = old;
      row.dataset = same->second;
      if (old.dataset->hasSameResults(*row.dataset) && takeUpSpec(row, codecs.catalogFor(*row.dataset)))
        rows.push_back(std::move(row));
    }
  }
  return rows;
}

std::vector<SearchRecord> searchesThatStillHold(const Run& kept, const std::vector<DatasetPtr>& datasets,
                                                const CodecSelection& codecs) {
  std::vector<SearchRecord> searches;
  for (const auto& old : kept.searches) {
    for (const DatasetPtr& dataset : datasets) {
      if (!old->request.dataset->hasSameResults(*dataset)) continue;
      SearchRecord search = old->with(dataset);
      if (std::ranges::all_of(search.findings.rows,
                              [&](Row& row) { return takeUpSpec(row, codecs.catalogFor(*dataset)); }))
        searches.push_back(std::move(search));
    }
  }
  return searches;
}

}  // namespace packscope
