// How DatasetList reads its inputs and their items.
#include "core/base/text.h"
#include "core/datasets/cutter.h"
#include "ui/models/dataset_list.h"
#include "ui/support/background.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

bool hasBytesOn(RemoteMachine& machine, const std::filesystem::path& path, const std::stop_token& stop) try {
  return !machine.listInput(path, Reading::ofBytes(), {{.stop = stop}})->items.empty();
} catch (const Error&) {
  return false;
}

}  // namespace

DatasetList::Arrival DatasetList::read(Arrival arrival, Reading reading, LoadContext context,
                                       const std::string& name, RemoteMachine* machine) {
  const std::filesystem::path& path = arrival.source.path;
  context.onListed = [&](const ContentsPtr& contents) { arrival.loaded.contents = contents; };
  if (Cutting& cutting = reading.cuttings[0];
      arrival.item &&
      !appliesTo(cutting, context.earlier->items[selectItems(*context.earlier, reading.patterns)[0]]))
    cutting = {.rewritesPages = cutting.rewritesPages, .writtenAs = cutting.writtenAs};
  try {
    arrival.loaded =
        machine ? machine->loadInput(path, reading, context, name) : loadInput(path, reading, context, name);
    if (machine) arrival.loaded.datasets[0].source = path;  // The list knows it by this spelling.
  } catch (const Error& failure) {
    arrival.failure = failure.what();
    arrival.isUnreachable = machine && !machine->isConnected();
    if (!arrival.isUnreachable && !arrival.item)
      arrival.hasBytes =
          machine ? hasBytesOn(*machine, path, arrival.stop) : stampOf(path).value_or(FileStamp()).bytes > 0;
  }
  return arrival;
}

void DatasetList::load(Entry& entry, const std::optional<std::string>& item, bool listsAgain) {
  const KnownMachine* machine = machines_.find(entry.choice.source.host);
  if (entry.choice.source.isRemote() && !(machine && machine->isReady())) return awaitMachine(entry);
  if (!item) entry.awaitsMachine = false;
  Slot& slot = item ? entry.items[*item] : entry.whole;
  slot.loading.request_stop();
  slot.loading = {};
  slot.isPending = true;
  Reading reading = item ? entry.shown : entry.choice.reading;
  reading.sampleBytes = sampleBytes_;
  reading.isEachAlone = item.has_value();
  if (item) reading.patterns = {patternFor(*item)};
  const LoadContext context{{.stop = slot.loading.get_token()}, listsAgain ? nullptr : entry.contents};
  const Arrival asked{entry.choice.source, item, context.limits.stop};
  computeInBackground(
      this,
      [asked, reading, context, name = entry.name, remote = machine ? machine->remote : nullptr] {
        return read(asked, reading, context, name, remote.get());
      },
      [this](Arrival arrival) {
        arrivals_.push_back(std::move(arrival));
        taker_.request();
      },
      [this, asked](const QString& message) {
        arrivals_.emplace_back(asked).failure = message.toStdString();
        taker_.request();
      });
  if (!item) emit dataChanged(index(rowOf(asked.source)), index(rowOf(asked.source)), {SizeRole});
}

void DatasetList::takeArrivals() {
  bool anyIsNew = false;
  for (Arrival& arrival : std::exchange(arrivals_, {})) {
    if (!arrival.stop.stop_requested()) anyIsNew |= take(std::move(arrival));
  }
  if (!displaced_.empty() && !isLoading()) {
    const std::vector<DatasetChoice> before = std::exchange(displaced_, {});
    if (ticked().empty()) setTicks(before);
  }
  if (anyIsNew) emit changed();
}

bool DatasetList::take(Arrival arrival) {
  const int row = rowOf(arrival.source);
  Entry& entry = *entries_[row];
  Slot& slot = arrival.item ? entry.items[*arrival.item] : entry.whole;
  slot.isPending = false;
  if (arrival.isUnreachable) {
    entry.awaitsMachine = true;
    machines_.noteUnreachable(arrival.source.host, qt(arrival.failure));
    return true;
  }
  if (!arrival.failure.empty()) {
    takeFailure(entry, arrival);
    return true;
  }
  Loaded& loaded = arrival.loaded;
  bool isNew = takeDataset(entry, slot, std::move(loaded.datasets[0]));
  if (arrival.item) return isNew;
  for (const QString& failure : std::exchange(entry.failures, {})) emit mended(failure);
  if (entry.isBeingOpened) displaced_.clear();
  if (std::exchange(entry.isBeingOpened, false) && !isBundled(row)) {
    if (!entry.isPipe && !arrival.source.isRemote()) emit opened(arrival.source.path);
    if (loaded.contents && !loaded.contents->notes.empty())
      emit noticed(qt(firstFew(loaded.contents->notes, ". ", 3)));
  }
  if (!loaded.problems.empty()) emit failed(qt("Left out: " + firstFew(loaded.problems, "; ", 3)));
  takeContents(entry, loaded.contents);
  emit dataChanged(index(row), index(row));
  return isNew || !entry.items.empty() || !entry.choice.tickedItems.empty();
}

void DatasetList::takeContents(Entry& entry, ContentsPtr contents) {
  entry.shown = entry.choice.reading;
  const QModelIndex at = index(rowOf(entry.choice.source));
  if (contents != entry.contents) {
    const int before = itemRowsOf(entry.contents);
    if (before) beginRemoveRows(at, 0, before - 1);
    entry.contents.reset();
    if (before) endRemoveRows();
    const int now = itemRowsOf(contents);
    if (now) beginInsertRows(at, 0, now - 1);
    entry.contents = std::move(contents);
    if (now) endInsertRows();
  }
  std::set<std::string> stillThere;
  for (int i = 0; !entry.choice.tickedItems.empty() && i < rowCount(at); ++i) {
    if (const std::string& name = entry.contents->items[i].name; entry.choice.tickedItems.contains(name))
      stillThere.insert(name);
  }
  // With its items gone, as when it is switched to its bytes, the input takes their place.
  entry.choice.ticked |= stillThere.empty() && !entry.choice.tickedItems.empty() && entry.whole.dataset;
  entry.choice.tickedItems = stillThere;
  for (auto& [name, slot] : entry.items) {
    if (!stillThere.contains(name)) clear(slot);
  }
  std::erase_if(entry.items, [&](const auto& named) { return !stillThere.contains(named.first); });
  for (const std::string& name : stillThere) load(entry, name);
}

DatasetPtr DatasetList::titled(Dataset dataset, const Entry& entry, const Slot& slot) {
  // What follows the input's name tells of an item or a cutting.
  const std::string rest =
      slot.ownTitle.starts_with(entry.name) ? slot.ownTitle.substr(entry.name.size()) : "";
  dataset.title =
      onHost(entry.choice.title.empty() ? slot.ownTitle : entry.choice.title + rest, dataset.siteName());
  return std::make_shared<const Dataset>(std::move(dataset));
}

void DatasetList::rename(Entry& entry, std::string title) {
  entry.choice.title = std::move(title);
  const auto retitle = [&](Slot& slot) {
    if (!slot.dataset) return;
    const DatasetPtr before = std::exchange(slot.dataset, titled(*slot.dataset, entry, slot));
    emit renamed(before, slot.dataset);
  };
  retitle(entry.whole);
  for (auto& [name, slot] : entry.items) retitle(slot);
  const QModelIndex at = index(rowOf(entry.choice.source));
  emit dataChanged(at, at);
  emit changed();
}

bool DatasetList::takeDataset(const Entry& entry, Slot& slot, Dataset dataset) {
  // Workers map a large file itself, and slices are read from it, so even with the same bytes it has to be
  // the file as it is now.
  if (const DatasetPtr& old = slot.dataset;
      old && old->hasSameMessages(dataset) && old->calls == dataset.calls &&
      old->cutting == dataset.cutting && old->isOpened == dataset.isOpened &&
      old->machine().hasCpuOf(dataset.machine()) &&
      (!(dataset.isInPlace || dataset.isOpened) || old->stamp == dataset.stamp))
    return false;
  slot.ownTitle = dataset.title.substr(0, dataset.title.size() - onHost({}, dataset.siteName()).size());
  if (const DatasetPtr old = std::exchange(slot.dataset, titled(std::move(dataset), entry, slot)))
    emit dropped(old);
  return true;
}

void DatasetList::takeFailure(Entry& entry, const Arrival& arrival) {
  const int row = rowOf(arrival.source);
  const OpeningOptions& opening = entry.choice.reading.opening;
  const bool wasContents = opening.opensAll || opening.type.empty();
  if (arrival.item) {
    clear(entry.items[*arrival.item]);
    entry.items.erase(*arrival.item);
    std::set<std::string> others = entry.choice.tickedItems;
    others.erase(*arrival.item);
    setTicks(entry, entry.choice.ticked, others);
  } else if (entry.whole.dataset) {
    entry.choice.reading = entry.shown;
    entry.failures << qt(arrival.failure);
    emit dataChanged(index(row), index(row));
  } else if (itemRowsOf(arrival.loaded.contents) > 1) {
    // Its other items can still be measured alone.
    entry.choice.ticked = entry.isBeingOpened = false;
    takeContents(entry, arrival.loaded.contents);
    emit dataChanged(index(row), index(row));
  } else {
    if (!entry.isBeingOpened) emit lost();
    remove(row);
    if (wasContents && arrival.hasBytes) emit couldNotOpen(arrival.source);
  }
  emit failed(qt(arrival.failure));
}

void DatasetList::clear(Slot& slot) {
  slot.loading.request_stop();
  if (const DatasetPtr old = std::exchange(slot.dataset, nullptr)) emit dropped(old);
}

}  // namespace packscope
