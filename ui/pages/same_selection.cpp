#include "ui/pages/same_selection.h"

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/runs/comparison.h"
#include "ui/support/text.h"

namespace packscope {

SameSelection selectTheSame(Workbench& workbench, const std::vector<RowKey>& keys, const std::string& host) {
  QStringList missing;
  std::vector<DatasetPtr> there = workbench.datasets.loaded();
  std::erase_if(there, [&](const DatasetPtr& dataset) { return dataset->siteName() != host; });
  const Counterparts loaded(there);
  std::vector<DatasetPtr> datasets;
  for (const DatasetPtr& theirs : datasetsOf(keys)) {
    if (const DatasetPtr ours = loaded.of(*theirs)) {
      datasets.push_back(ours);
    } else {
      missing << qt(theirs->label());
    }
  }

  if (datasets.empty()) return {false, missing};

  std::vector<Spec> specs;
  Loss loss{distinct(keys, &RowKey::bound)};
  std::erase(loss.bounds, ErrorBound());
  for (const std::string& text : distinct(keys, [](const RowKey& row) { return row.spec.text; })) {
    try {
      if (text != copyCodec) specs.push_back(parseSpecs(text, workbench.codecs.offered()).at(0));
    } catch (const UsageError&) {
      continue;  // It is named below.
    }
  }

  workbench.datasets.tickOnly(datasets);
  workbench.codecs.select(specs);
  if (!keys.empty()) workbench.setChunkBytes(keys[0].chunkBytes);
  workbench.setLoss(loss);
  std::set<std::string> ticked;
  for (const RowKey& row : workbench.plannedRows()) ticked.insert(row.canonical().name());
  for (const RowKey& row : keys) {
    if (!ticked.contains(row.canonical().name())) missing << qt(row.label());
    if (const DatasetPtr ours = loaded.of(*row.dataset);
        ours && row.usesBase() && ours->baseHash() != row.dataset->baseHash())
      missing << "the base " + qt(row.dataset->base->name);
    if (row.contexts > 1) missing << QString("%1 threads").arg(row.contexts);
    if (row.chunkBytes != workbench.chunkBytes())
      missing << "the chunk size " + qt(chunkText(row.chunkBytes));
  }
  missing.removeDuplicates();
  return {true, missing};
}

void tickTheSame(DatasetList& datasets, const std::string& from, const std::string& to) {
  const std::vector<DatasetChoice> listed = datasets.choices();
  std::vector<DatasetChoice> wanted = listed;
  for (DatasetChoice choice : listed) {
    if (choice.source.host != from || !choice.hasTicks()) continue;
    const auto namesake = std::ranges::find_if(listed, [&](const DatasetChoice& other) {
      return other.source.host == to && other.source.path.filename() == choice.source.path.filename() &&
             other.source.narrow({}) == choice.source.narrow({});
    });
    choice.source = datasets.contains(choice.source.on(to)) || namesake == listed.end() ? choice.source.on(to)
                                                                                        : namesake->source;
    datasets.open({choice.source}, choice.reading);
    wanted.push_back(choice);
  }
  datasets.setTicks(wanted);
}

}  // namespace packscope
