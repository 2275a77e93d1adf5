#include "ui/models/dataset_loader.h"

#include "core/datasets/cutter.h"
#include "core/os/deadline.h"

namespace packscope {
namespace {

bool hasBytesOn(RemoteMachine& machine, const std::filesystem::path& path, const std::stop_token& stop) try {
  return !machine.listInput(path, Reading::ofBytes(), {{.stop = stop}})->items.empty();
} catch (const Error&) {
  return false;
}

DatasetLoader::Arrival readPart(const DatasetLoader::Part& part, const std::string& name, Reading reading,
                                const ContentsPtr& earlier, RemoteMachine* machine, const TimeSlot& time,
                                const std::stop_token& stop) {
  DatasetLoader::Arrival arrival{part};
  const std::filesystem::path& path = part.source.path;
  const LoadContext context{{.stop = stop},
                            earlier,
                            [&](const ContentsPtr& contents) { arrival.loaded.contents = contents; },
                            time};
  if (Cutting& cutting = reading.cuttings[0];
      earlier && !reading.patterns.empty() && !cutting.isWhole() &&
      std::ranges::none_of(selectItems(*earlier, reading.patterns),
                           [&](size_t i) { return appliesTo(cutting, earlier->items[i]); }))
    cutting = {.rewritesPages = cutting.rewritesPages, .writtenAs = cutting.writtenAs};
  try {
    arrival.loaded =
        machine ? machine->loadInput(path, reading, context, name) : loadInput(path, reading, context, name);
    if (machine) arrival.loaded.datasets[0].source = path;  // The list knows it by this spelling.
  } catch (const Error& failure) {
    arrival.failure = failure.what();
    arrival.isUnreachable = machine && !machine->isConnected();
    if (!arrival.isUnreachable && !part.item && !part.source.isPart())
      arrival.hasBytes =
          machine ? hasBytesOn(*machine, path, stop) : stampOf(path).value_or(FileStamp()).bytes > 0;
  }
  return arrival;
}

}  // namespace

void DatasetLoader::load(const Part& part, const std::string& name, const Reading& reading,
                         const ContentsPtr& earlier, std::shared_ptr<RemoteMachine> machine,
                         bool mayPreview) {
  cancel(part);
  start(part, [=, time = mayPreview ? TimeSlot::ofNext(patience) : TimeSlot()](const std::stop_token& stop) {
    return readPart(part, name, reading, earlier, machine.get(), time, stop);
  });
  pending_[part].goOn = [=, this](const Arrival& preview) {
    start(part, [=, listed = preview.loaded.contents](const std::stop_token& stop) {
      // The cores are left to the preview's rows, which need about so long to reach the chart.
      sleepUnlessStopped(Seconds(1.4) / thisMachine().cores, stop);
      return readPart(part, name, reading, listed, nullptr, {}, stop);
    });
  };
}

void DatasetLoader::start(const Part& part, std::function<Arrival(const std::stop_token&)> read) {
  const auto keep = [this, part](Arrival arrival) {
    pending_[part].arrival = std::move(arrival);
    arrived_.push_back(part);
    arrived_.size() >= pending_.size() ? batcher_.requestNow() : batcher_.request();
  };
  pending_[part].job.start(std::move(read), keep, [keep, part](const QString& message) {
    keep({part, {}, message.toStdString()});
  });
}

void DatasetLoader::handOver() {
  for (const Part& part : std::exchange(arrived_, {})) {
    // An earlier one of the batch may have cancelled it, or asked for it again.
    const auto found = pending_.find(part);
    if (found == pending_.end() || !found->second.arrival) continue;
    Pending done = std::move(pending_.extract(found).mapped());
    if (done.arrival->isPreview()) done.goOn(*done.arrival);
    emit arrived(*done.arrival);
  }
  emit batchEnded();
}

}  // namespace packscope
