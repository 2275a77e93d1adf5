#include "ui/models/batched_datasets.h"

#include "core/analysis/batch_sweep.h"

namespace packscope {
namespace {

std::vector<DatasetPtr> cutIntoBatches(const DatasetPtr& lines, RemoteMachine* machine,
                                       const std::stop_token& stop) {
  Reading reading = lines->asked.reading;
  reading.cuttings = batchesToSweep(*lines);
  const LoadContext context{{.stop = stop}, lines->contents};
  const std::string name = nameOfInput(*lines, reading);
  Loaded loaded = machine ? machine->loadInput(lines->source, reading, context, name)
                          : loadInput(lines->source, reading, context, name);
  std::vector<DatasetPtr> all;
  for (Dataset& dataset : loaded.datasets) {
    // No batch spans two files, so with short ones a larger size may change nothing.
    if (!all.empty() && dataset.messages.size() == all.back()->messages.size()) continue;
    all.push_back(std::make_shared<const Dataset>(std::move(dataset)));
  }
  return all;
}

}  // namespace

BatchedDatasets::BatchedDatasets(Workbench& workbench) : workbench_(workbench) {
  connect(&workbench.datasets, &DatasetList::dropped, this, &BatchedDatasets::forget);
}

std::vector<DatasetPtr> BatchedDatasets::of(const DatasetPtr& lines) const {
  const auto found = lines ? batches_.find({lines, {}}) : batches_.end();
  std::vector<DatasetPtr> all = found == batches_.end() ? std::vector<DatasetPtr>() : found->second.datasets;
  for (DatasetPtr& dataset : all) {
    if (isSameDataset(dataset, lines)) dataset = lines;  // With its title of now.
  }
  return all;
}

bool BatchedDatasets::prepare(const DatasetPtr& lines) {
  if (!lines || !lines->canBeMeasured() || lines->isPreview() || !lines->cutting.linesPerMessage) return true;
  const auto [place, isNew] = batches_.try_emplace({lines, {}});
  Batches& batches = place->second;
  if (!isNew) return !batches.cutting.isRunning();
  const auto keep = [this, &batches](std::vector<DatasetPtr> datasets) {
    batches.datasets = std::move(datasets);
    emit arrived();
  };
  batches.cutting.start(
      [lines, machine = lines->site ? workbench_.machines.find(lines->siteName())->remote : nullptr](
          const std::stop_token& stop) { return cutIntoBatches(lines, machine.get(), stop); },
      keep,
      [this, keep, lines](const QString& message) {
        emit workbench_.messages.failed(message);
        keep({lines});
      });
  return false;
}

void BatchedDatasets::forget(const DatasetPtr& lines) {
  const auto gone = batches_.extract({lines, {}});
  if (!gone) return;
  const std::vector<DatasetPtr> listed = workbench_.datasets.loaded();
  for (const DatasetPtr& dataset : gone.mapped().datasets) {
    if (std::ranges::none_of(listed, std::bind_front(isSameDataset, dataset)))
      workbench_.measurer.forget(dataset);
  }
}

}  // namespace packscope
