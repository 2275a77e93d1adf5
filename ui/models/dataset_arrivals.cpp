// How DatasetList asks for its datasets, and takes them in.
#include "core/base/text.h"
#include "core/datasets/cutter.h"
#include "ui/models/dataset_list.h"
#include "ui/support/text.h"

namespace packscope {
void DatasetList::load(Entry& entry, const std::optional<std::string>& item, bool listsAgain) {
  const Input& source = entry.choice.source;
  if (!waiting_.holdBack(source, entry.choice.hasTicks() || entry.whole.dataset)) {
    item ? void(entry.items[*item]) : waiting_.remove(source);
    Reading reading = source.narrow(item ? entry.shown : entry.choice.reading);
    reading.sampleBytes = sampleBytes_;
    reading.isEachAlone = item.has_value();
    if (item) reading.patterns = {patternFor(*item)};
    // A preview would displace what is measured already, or what the last session has kept.
    const DatasetPtr& had = item ? entry.items[*item].dataset : entry.whole.dataset;
    const bool mayPreview =
        had ? had->isPreview() || entry.choice.reading != entry.shown : item || entry.isBeingOpened;
    // A part shares its input's listing, and the loader adds its regions to the name.
    const int input = rowOf(source.whole());
    const ContentsPtr listed =
        input < rowCount() && entries_[input]->contents ? entries_[input]->contents : entry.contents;
    const std::string name =
        entry.name.substr(0, entry.name.size() - partInName(source.narrow({}), {}).size());
    loader_.load({source, item}, name, reading, listsAgain ? nullptr : listed,
                 source.isRemote() ? machines_.find(source.host)->remote : nullptr, mayPreview);
  }
  emit dataChanged(index(rowOf(source)), index(rowOf(source)), {SizeRole});
}

void DatasetList::endBatch() {
  if (!displaced_.empty() && !isLoading()) {
    const std::vector<DatasetChoice> before = std::exchange(displaced_, {});
    if (ticked().empty()) setTicks(before);
  }
  if (std::exchange(hasNews_, false)) emit changed();
}

bool DatasetList::take(Arrival& arrival) {
  const int row = rowOf(arrival.source);
  Entry& entry = *entries_[row];
  Slot& slot = arrival.item ? entry.items[*arrival.item] : entry.whole;
  if (arrival.isUnreachable) {
    waiting_.noteUnreachable(arrival.source, qt(arrival.failure));
    return true;
  }
  if (!arrival.failure.empty()) {
    takeFailure(entry, arrival);
    return true;
  }
  Loaded& loaded = arrival.loaded;
  const bool isPreview = arrival.isPreview();
  bool isNew = takeDataset(entry, slot, std::move(loaded.datasets[0]));
  if (isPreview) emit dataChanged(index(row), index(row));
  if (arrival.item || isPreview) return isNew;
  for (const QString& failure : std::exchange(entry.failures, {})) emit messages_.mended(failure);
  if (entry.isBeingOpened) displaced_.clear();
  if (std::exchange(entry.isBeingOpened, false) && !isBundled(row) && !arrival.source.isPart()) {
    if (!entry.isPipe && !arrival.source.isRemote()) emit opened(arrival.source.path);
    if (loaded.contents && !loaded.contents->notes.empty())
      emit messages_.noticed(qt(firstFew(loaded.contents->notes, ". ", 3)));
  }
  if (!loaded.problems.empty()) emit messages_.failed(qt("Left out: " + firstFew(loaded.problems, "; ", 3)));
  takeContents(entry, loaded.contents);
  emit dataChanged(index(row), index(row));
  return isNew || !entry.items.empty() || !entry.choice.tickedItems.empty();
}

void DatasetList::takeContents(Entry& entry, ContentsPtr contents) {
  entry.shown = entry.choice.reading;
  const QModelIndex at = index(rowOf(entry.choice.source));
  if (contents != entry.contents) {
    const bool wasListed = entry.contents != nullptr;
    const int before = itemRowsOf(entry, entry.contents);
    if (before) beginRemoveRows(at, 0, before - 1);
    entry.contents.reset();
    if (before) endRemoveRows();
    const int now = itemRowsOf(entry, contents);
    if (now) beginInsertRows(at, 0, now - 1);
    entry.contents = std::move(contents);
    if (now) endInsertRows();
    for (const auto& other : entries_) {
      if (wasListed && other.get() != &entry && other->choice.source.whole() == entry.choice.source)
        load(*other, {});
    }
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
    if (!stillThere.contains(name)) clear(entry, name);
  }
  std::erase_if(entry.items, [&](const auto& named) { return !stillThere.contains(named.first); });
  for (const std::string& name : stillThere) load(entry, name);
}

DatasetPtr DatasetList::titled(Dataset dataset, const Entry& entry, const Slot& slot) {
  // What follows the input's name tells of an item or a cutting.
  const std::string rest =
      slot.ownTitle.starts_with(entry.ownTitle) ? slot.ownTitle.substr(entry.ownTitle.size()) : "";
  dataset.title =
      onHost(entry.choice.title.empty() ? slot.ownTitle : entry.choice.title + rest, dataset.siteName());
  return std::make_shared<const Dataset>(std::move(dataset));
}

void DatasetList::rename(Entry& entry, std::string title) {
  entry.choice.title = std::move(title);
  const auto retitle = [&](Slot& slot) {
    if (slot.dataset) slot.dataset = titled(*slot.dataset, entry, slot);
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
      old && old->isCopyOf(dataset) && old->hasSameResults(dataset) && old->calls == dataset.calls &&
      old->isOpened == dataset.isOpened && old->isPreview() == dataset.isPreview() &&
      (!(dataset.isInPlace || dataset.isOpened) || old->stamp == dataset.stamp))
    return false;
  slot.ownTitle = dataset.title.substr(0, dataset.title.size() - onHost({}, dataset.siteName()).size());
  if (entry.choice.source.isPart() && !dataset.isTrace())
    slot.ownTitle = entry.ownTitle + (dataset.cutting.isWhole() ? "" : ", " + dataset.cutting.title());
  const DatasetPtr old = std::exchange(slot.dataset, titled(std::move(dataset), entry, slot));
  if (old && old->isPreview() && old->asked == slot.dataset->asked) emit previewEnded(old, slot.dataset);
  if (old) emit dropped(old);
  return true;
}

void DatasetList::takeFailure(Entry& entry, const Arrival& arrival) {
  const int row = rowOf(arrival.source);
  const OpeningOptions& opening = entry.choice.reading.opening;
  const bool wasContents = opening.opensAll || opening.type.empty();
  if (!arrival.item && entry.whole.dataset && entry.whole.dataset->isPreview()) {
    clear(entry, {});
    // It has displaced what was there, which comes back.
    if (entry.contents && entry.choice.reading != entry.shown) {
      entry.choice.reading = entry.shown;
      load(entry, {});
      emit messages_.failed(qt(arrival.failure));
      return;
    }
  }
  if (arrival.item) {
    clear(entry, arrival.item);
    entry.items.erase(*arrival.item);
    std::set<std::string> others = entry.choice.tickedItems;
    others.erase(*arrival.item);
    setTicks(entry, entry.choice.ticked, others);
  } else if (entry.whole.dataset) {
    entry.choice.reading = entry.shown;
    entry.failures << qt(arrival.failure);
    emit dataChanged(index(row), index(row));
  } else if (itemRowsOf(entry, arrival.loaded.contents) > 1) {
    // Its other items can still be measured alone.
    entry.choice.ticked = entry.isBeingOpened = false;
    takeContents(entry, arrival.loaded.contents);
    emit dataChanged(index(row), index(row));
  } else {
    if (!entry.isBeingOpened) emit lost();
    remove(row);
    if (wasContents && arrival.hasBytes) emit couldNotOpen(arrival.source);
  }
  emit messages_.failed(qt(arrival.failure));
}

void DatasetList::clear(Entry& entry, const std::optional<std::string>& item) {
  loader_.cancel({entry.choice.source, item});
  Slot& slot = item ? entry.items[*item] : entry.whole;
  if (const DatasetPtr old = std::exchange(slot.dataset, nullptr)) emit dropped(old);
}

}  // namespace packscope
