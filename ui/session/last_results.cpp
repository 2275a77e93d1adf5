#include "ui/session/last_results.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"
#include "core/runs/run_file.h"

namespace packscope {

Run resultsToKeep(const Workbench& workbench, const std::vector<Row>& first, bool withWaiting) {
  constexpr size_t mostRows = 50'000;
  size_t chunksLeft = 1'000'000;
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
      if (row.chunks && row.chunks->size() > std::min(chunksLeft, mostSavedChunks)) row.chunks.reset();
      if (row.chunks) chunksLeft -= row.chunks->size();
      run.rows.push_back(std::move(row));
    }
  }
  return run;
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
    const CodecPtr codec = catalog.find(row.spec.codec->name);
    // A plug-in is often built again under the same version.
    if (!sameBytes.contains(row.dataset) || !codec || codec->isPlugin ||
        codec->version != row.spec.codec->version)
      continue;
    try {
      const std::vector<Spec> specs = parseSpecs(row.spec.text, catalog);
      if (specs.size() != 1 || specs[0].values != row.spec.values || specs[0].level != row.spec.level)
        continue;
      row.spec = specs[0];
    } catch (const UsageError&) {
      continue;  // It can no longer be chosen either.
    }
    row.dataset = dataset;
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace packscope
