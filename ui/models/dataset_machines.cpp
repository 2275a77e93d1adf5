// How DatasetList's inputs wait for their machines.
#include "ui/models/dataset_list.h"
#include "ui/support/text.h"

namespace packscope {

// One call serves all of a machine's inputs, and none is made for those that nobody wants yet.
void DatasetList::awaitMachine(Entry& entry) {
  entry.awaitsMachine = true;
  entry.whole.isPending = entry.choice.hasTicks() || entry.whole.dataset;
  if (entry.whole.isPending) machines_.connectTo(entry.choice.source.host);
  const QModelIndex at = index(rowOf(entry.choice.source));
  emit dataChanged(at, at, {SizeRole});
}

void DatasetList::retry(const std::string& host) {
  machines_.connectTo(host);
  loadWaiting(host);
}

void DatasetList::loadWaiting(const std::string& host) {
  for (const auto& entry : entries_) {
    if (entry->choice.source.host == host && entry->awaitsMachine) load(*entry, {});
  }
  emit changed();
}

void DatasetList::stopWaiting(const std::string& host) {
  for (const auto& entry : entries_) {
    if (entry->choice.source.host != host || !entry->awaitsMachine) continue;
    entry->whole.isPending = false;
    if (entry->isBeingOpened) displaced_.clear();  // It stays ticked, for the next try.
    const QModelIndex at = index(rowOf(entry->choice.source));
    emit dataChanged(at, at, {SizeRole});
  }
  emit changed();
}

void DatasetList::removeAllOn(const std::string& host) {
  for (int row = rowCount() - 1; row >= 0; --row) {
    if (entries_[row]->choice.source.host == host) remove(row);
  }
}

std::string DatasetList::awaitedHost() const {
  const auto found = std::ranges::find_if(
      entries_, [](const auto& entry) { return entry->awaitsMachine && entry->choice.hasTicks(); });
  return found == entries_.end() ? "" : (*found)->choice.source.host;
}

QString DatasetList::sizeTextOf(const Entry& entry) const {
  if (entry.whole.isPending) return entry.awaitsMachine ? "Connecting…" : "Reading…";
  if (!entry.awaitsMachine)
    return entry.whole.dataset ? qt(entry.whole.dataset->sizeText()) : "Not all of it can be read";
  const KnownMachine* machine = machines_.find(entry.choice.source.host);
  return machine && machine->failure.isEmpty() ? "Tick it to connect" : "Its machine cannot be reached";
}

}  // namespace packscope
