#include "ui/models/dataset_loader.h"

#include "core/datasets/cutter.h"

namespace packscope {
namespace {

bool hasBytesOn(RemoteMachine& machine, const std::filesystem::path& path, const std::stop_token& stop) try {
  return !machine.listInput(path, Reading::ofBytes(), {{.stop = stop}})->items.empty();
} catch (const Error&) {
  return false;
}

DatasetLoader::Arrival readPart(const DatasetLoader::Part& part, const std::string& name, Reading reading,
                                const ContentsPtr& earlier, RemoteMachine* machine,
                                const std::stop_token& stop) {
  DatasetLoader::Arrival arrival{part};
  const std::filesystem::path& path = part.source.path;
  const LoadContext context{
      {.stop = stop}, earlier, [&](const ContentsPtr& contents) { arrival.loaded.contents = contents; }};
  if (Cutting& cutting = reading.cuttings[0];
      part.item && !appliesTo(cutting, earlier->items[selectItems(*earlier, reading.patterns)[0]]))
    cutting = {.rewritesPages = cutting.rewritesPages, .writtenAs = cutting.writtenAs};
  try {
    arrival.loaded =
        machine ? machine->loadInput(path, reading, context, name) : loadInput(path, reading, context, name);
    if (machine) arrival.loaded.datasets[0].source = path;  // The list knows it by this spelling.
  } catch (const Error& failure) {
    arrival.failure = failure.what();
    arrival.isUnreachable = machine && !machine->isConnected();
    if (!arrival.isUnreachable && !part.item)
      arrival.hasBytes =
          machine ? hasBytesOn(*machine, path, stop) : stampOf(path).value_or(FileStamp()).bytes > 0;
  }
  return arrival;
}

}  // namespace

void DatasetLoader::load(const Part& part, const std::string& name, const Reading& reading,
                         const ContentsPtr& earlier, std::shared_ptr<RemoteMachine> machine) {
  const auto keep = [this, part](Arrival arrival) {
    pending_[part].arrival = std::move(arrival);
    arrived_.push_back(part);
    batcher_.request();
  };
  cancel(part);
  pending_[part].job.start(
      [=](const std::stop_token& stop) {
        return readPart(part, name, reading, earlier, machine.get(), stop);
      },
      keep,
      [keep, part](const QString& message) {
        keep({part, {}, message.toStdString()});
      });
}

void DatasetLoader::handOver() {
  for (const Part& part : std::exchange(arrived_, {})) {
    // An earlier one of the batch may have cancelled it, or asked for it again.
    if (const auto found = pending_.find(part); found != pending_.end() && found->second.arrival)
      emit arrived(*pending_.extract(found).mapped().arrival);
  }
  emit batchEnded();
}

}  // namespace packscope
