#include "ui/pages/same_selection.h"

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/runs/comparison.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

void addTo(CodecChoice& choice, const Spec& spec) {
  for (size_t i = 0; !choice.ticked && i < spec.values.size(); ++i) {
    const Parameter& parameter = spec.codec->parameters[i];
    if (spec.values[i] != parameter.byDefault)
      choice.parameters[parameter.name] = parameter.spell(spec.values[i]);
  }
  choice.ticked = true;
  if (!std::ranges::binary_search(choice.levels, spec.level))
    choice.levels.insert(std::ranges::lower_bound(choice.levels, spec.level), spec.level);
}

}  // namespace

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

  std::map<std::string, CodecChoice> codecs;
  std::set<std::string> variants;
  Loss loss{distinct(keys, &RowKey::bound)};
  std::erase(loss.bounds, ErrorBound());
  for (const RowKey& row : keys) {
    const Spec plain = row.spec.withoutRounding();
    if (plain.isPlainCopy()) continue;
    loss.rounds |= row.spec.steps.rounds;
    try {
      for (const Spec& spec : parseSpecs(plain.text, workbench.codecs.offered()))
        addTo(codecs[spec.codec->name], spec);
      if (!plain.steps.isEmpty()) variants.insert(plain.steps.text());
    } catch (const UsageError&) {
      continue;  // It is named below.
    }
  }

  workbench.datasets.tickOnly(datasets);
  workbench.codecs.restore(std::move(codecs), {variants.begin(), variants.end()});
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
      return other.source.host == to && other.source.path.filename() == choice.source.path.filename();
    });
    choice.source = datasets.contains(choice.source.on(to)) || namesake == listed.end() ? choice.source.on(to)
                                                                                        : namesake->source;
    datasets.open({choice.source}, choice.reading);
    wanted.push_back(choice);
  }
  datasets.setTicks(wanted);
}

}  // namespace packscope
