#include "ui/models/dataset_list.h"

#include "core/base/text.h"
#include "core/os/temporary_file.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

// The same for all ways to spell it, as far as this machine can tell.
Input located(const Input& input) {
  Input found = input;
  std::string path = input.path;
  while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  found.path = !input.isRemote()             ? locateInput(input.path).string()
               : path.empty() || path == "." ? "~"
                                             : path;
  return found;
}

// What follows its input's name. Without a region, only the list tells a part from the whole by its name.
std::string endOfName(const Input& source) {
  return source.regions.empty() && source.isPart() ? '/' + firstFew(source.patterns, ", ", 3)
                                                   : partInName(source.narrow({}), {});
}

}  // namespace

DatasetList::DatasetList(MachineList& machines, Messages& messages)
    : machines_(machines), messages_(messages) {
  connect(&loader_, &DatasetLoader::arrived, this, [this](Arrival& arrival) { hasNews_ |= take(arrival); });
  connect(&loader_, &DatasetLoader::batchEnded, this, &DatasetList::endBatch);
  connect(&waiting_, &WaitingInputs::worthATry, this, [this](const Inputs& inputs) {
    for (const Input& input : inputs) load(*entries_[rowOf(input)], {});
    emit changed();
  });
  connect(&waiting_, &WaitingInputs::gaveUp, this, [this](const Inputs& inputs) {
    for (const Input& input : inputs) {
      if (entries_[rowOf(input)]->isBeingOpened) displaced_.clear();  // It stays ticked, for the next try.
      emit dataChanged(index(rowOf(input)), index(rowOf(input)), {SizeRole});
    }
    emit changed();
  });
  connect(&machines, &MachineList::forgotten, this, [this](const std::string& host) {
    for (int row = rowCount() - 1; row >= 0; --row) {
      if (entries_[row]->choice.source.host == host) remove(row);
    }
  });
}

int DatasetList::rowOf(const Input& source) const {
  const auto found = rows_.find(source);
  return found == rows_.end() ? rowCount() : found->second;
}

DatasetList::Entry& DatasetList::entryAt(const QModelIndex& index) const {
  return index.internalPointer() ? *static_cast<Entry*>(index.internalPointer()) : *entries_[index.row()];
}

void DatasetList::open(const Inputs& inputs, const std::optional<Reading>& reading) {
  for (const Input& input : inputs) {
    const Input source = located(input);
    const int row = rowOf(source);
    if (row == rowCount()) {
      add({source, false, reading.value_or(Reading())}, true);
    } else {
      if (reading) entries_[row]->choice.reading = *reading;
      entries_[row]->isBeingOpened = true;
      load(*entries_[row], {}, true);
    }
    setTicks(*entries_[row], true, entries_[row]->choice.tickedItems);
    emit picked(index(row));
  }
  emit changed();
}

void DatasetList::openAlone(const Inputs& inputs, const std::optional<Reading>& reading) {
  if (displaced_.empty()) displaced_ = choices();
  for (const auto& entry : entries_) setTicks(*entry, false, {});
  open(inputs, reading);
}

void DatasetList::openPart(const DatasetPtr& of, const Part& part) try {
  Input source = Input::of(*of);
  if (rowOf(source) == rowCount()) throw Error("{} is no longer in the list of datasets", of->title);
  const Entry& from = *entries_[rowOf(source)];
  const Reading reading = from.contents ? from.shown : from.choice.reading;
  Reading narrow = of->asked.reading;
  if (const ContentsPtr listed =
          from.contents || !of->contents || of->contents->whole ? from.contents : of->contents;
      listed && !part.patterns.empty()) {
    narrow = withOnlyItems(listed, narrow, part.patterns);
  } else if (!part.patterns.empty()) {
    narrow.patterns = part.patterns;
  }
  if (!part.region.isAll()) narrow.regions.push_back(part.region);
  std::tie(source.patterns, source.regions) = std::tie(narrow.patterns, narrow.regions);

  // An item has its row already.
  const QModelIndex input = index(rowOf(source.whole()));
  if (input.isValid() && rowCount(input) > 0 && source.regions.empty() && entryAt(input).shown == reading) {
    if (const std::vector<size_t> items = selectItems(*contentsAt(input), source.patterns);
        source.isPart() && items.size() == 1)
      return tickOnly(index(static_cast<int>(items[0]), 0, input));
  }
  if (rowOf(source) == rowCount()) {
    if (displaced_.empty()) displaced_ = choices();
    const std::string title =
        data(index(rowOf(from.choice.source)), Qt::DisplayRole).toString().toStdString();
    add({source, false, reading, {}, part.title.empty() ? "" : title + ": " + part.title}, true);
  } else {
    setReading(source, reading);
  }
  tickOnly(index(rowOf(source)));
} catch (const Error& failure) {
  emit messages_.failed(qt(failure.what()));
}

void DatasetList::list(const std::vector<DatasetChoice>& choices) {
  for (const DatasetChoice& choice : choices) {
    if (rowOf(choice.source) == rowCount()) add(choice);
  }
  emit changed();
}

// Without the end that a part has.
std::string DatasetList::nameFor(const Input& source) const {
  const std::filesystem::path path = source.isRemote() ? "/" / source.path : source.path;
  const std::set<std::string>& taken = names_.at(source.host);
  if (!source.isPart()) return nameInput(path, taken);
  const int input = rowOf(source.whole());
  const std::string first = input < rowCount() ? entries_[input]->name : nameInput(path);
  std::string name = first;
  for (int count = 2; taken.contains(name + endOfName(source)); ++count)
    name = fmt::format("{} ({})", first, count);
  return name;
}

void DatasetList::add(const DatasetChoice& choice, bool isBeingOpened) {
  const Input& source = choice.source;
  int row = source.isPart() ? rowOf(source.whole()) : rowCount();
  while (row < rowCount() && entries_[row]->choice.source.whole() == source.whole()) ++row;
  beginInsertRows({}, row, row);
  std::set<std::string>& names = names_[source.host];
  const std::string name = nameFor(source);
  const BundledDataset* bundled = findBundled(source.argument());
  Entry& entry = **entries_.emplace(entries_.begin() + row,
                                    new Entry{{source, false, choice.reading, {}, choice.title},
                                              name + endOfName(source),
                                              (bundled ? bundled->title : name) + endOfName(source),
                                              !source.isRemote() && isStream(source.path)});
  entry.isBeingOpened = isBeingOpened;
  if (row < rowCount() - 1) {
    for (auto& [input, other] : rows_) other += other >= row;
  }
  rows_[source] = row;
  names.insert(entry.name);
  endInsertRows();
  load(entry, {});
  setTicks(entry, choice.ticked, choice.tickedItems);
}

void DatasetList::setTicks(Entry& entry, bool ticked, std::set<std::string> items) {
  const QModelIndex at = index(rowOf(entry.choice.source));
  const bool itemsChange = std::exchange(entry.choice.tickedItems, items) != items;
  for (const std::string& item : items) {
    if (entry.contents && !entry.items.contains(item)) load(entry, item);
  }
  if (itemsChange && rowCount(at) > 0) emit dataChanged(index(0, 0, at), index(rowCount(at) - 1, 0, at));
  if (std::exchange(entry.choice.ticked, ticked) != ticked) {
    emit dataChanged(at, at);
    if (ticked) emit picked(at);
  }
  const bool isMissing =
      waiting_.contains(entry.choice.source) ? entry.choice.hasTicks() : ticked && !entry.whole.dataset;
  if (isMissing && !isPending(entry)) load(entry, {});
}

std::vector<DatasetChoice> DatasetList::choices() const {
  std::vector<DatasetChoice> all;
  for (const auto& entry : entries_) all.push_back(entry->choice);
  return all;
}

void DatasetList::setTicks(const std::vector<DatasetChoice>& choices) {
  std::vector<DatasetChoice> byRow(entries_.size() + 1);
  for (const DatasetChoice& choice : choices) byRow[rowOf(choice.source)] = choice;
  for (int row = 0; row < rowCount(); ++row)
    setTicks(*entries_[row], byRow[row].ticked, byRow[row].tickedItems);
  emit changed();
}

void DatasetList::tickOnly(const std::vector<DatasetPtr>& datasets) {
  std::vector<DatasetChoice> all = choices();
  for (DatasetChoice& choice : all) choice = {choice.source};
  for (const DatasetPtr& dataset : datasets) {
    DatasetChoice& choice = all.at(rowOf(Input::of(*dataset)));
    choice.ticked |= !isOneItem(dataset);
    if (isOneItem(dataset)) choice.tickedItems.insert(dataset->items[0].name);
  }
  setTicks(all);
}

void DatasetList::tickOnly(const QModelIndex& index) {
  DatasetChoice choice{sourceAt(index), !index.parent().isValid()};
  if (!choice.ticked) choice.tickedItems = {contentsAt(index)->items[index.row()].name};
  emit picked(index);
  setTicks({choice});
}

void DatasetList::remove(int row) {
  beginRemoveRows({}, row, row);
  const std::unique_ptr<Entry> entry = std::move(entries_[row]);
  names_[entry->choice.source.host].erase(entry->name);
  rows_.erase(entry->choice.source);
  entries_.erase(entries_.begin() + row);
  for (auto& [source, other] : rows_) other -= other > row;
  endRemoveRows();
  waiting_.remove(entry->choice.source);
  clear(*entry, {});
  for (const auto& [name, slot] : entry->items) clear(*entry, name);
  emit changed();
}

void DatasetList::setSampleBytes(uint64_t bytes) {
  if (std::exchange(sampleBytes_, bytes) == bytes) return;
  for (const auto& entry : entries_) load(*entry, {});
}

std::string DatasetList::nameAt(const QModelIndex& index) const {
  const Entry& entry = entryAt(index);
  return onHost(
      index.internalPointer() ? entry.name + '/' + entry.contents->items[index.row()].name : entry.name,
      entry.choice.source.host);
}

QModelIndex DatasetList::indexOf(const DatasetPtr& dataset) const {
  const QModelIndex input = index(rowOf(Input::of(*dataset)));
  for (int row = 0, rows = isOneItem(dataset) ? rowCount(input) : 0; row < rows; ++row) {
    if (contentsAt(input)->items[row].name == dataset->items[0].name) return index(row, 0, input);
  }
  return input;
}

Reading DatasetList::readingOf(const Input& source) const {
  return rowOf(source) < rowCount() ? entries_[rowOf(source)]->choice.reading : Reading();
}

void DatasetList::setReading(const Input& source, const Reading& reading) {
  Entry& entry = *entries_.at(rowOf(source));
  if (std::exchange(entry.choice.reading, reading) != reading) load(entry, {});
}

bool DatasetList::isOneItem(const DatasetPtr& dataset) const {
  const int row = rowOf(Input::of(*dataset));
  return row < rowCount() && !dataset->items.empty() && dataset->name != entries_[row]->name;
}

std::vector<DatasetPtr> DatasetList::datasets(bool onlyTicked) const {
  std::vector<DatasetPtr> all;
  for (const auto& entry : entries_) {
    if (entry->whole.dataset && (entry->choice.ticked || !onlyTicked)) all.push_back(entry->whole.dataset);
    for (const auto& [item, slot] : entry->items) {
      if (slot.dataset && (entry->choice.tickedItems.contains(item) || !onlyTicked))
        all.push_back(slot.dataset);
    }
  }
  return all;
}

bool DatasetList::isPending(const Entry& entry) const {
  return loader_.isLoading({entry.choice.source}) || waiting_.isConnecting(entry.choice.source);
}

bool DatasetList::isLoading() const {
  return loader_.hasArrivals() || std::ranges::any_of(entries_, [this](const auto& entry) {
           const auto isRead = [&](const auto& named) {
             return loader_.isLoading({entry->choice.source, named.first});
           };
           return (entry->choice.hasTicks() && isPending(*entry)) ||
                  std::ranges::any_of(entry->items, isRead);
         });
}

std::string DatasetList::awaitedHost() const {
  const auto found = std::ranges::find_if(entries_, [this](const auto& entry) {
    return waiting_.contains(entry->choice.source) && entry->choice.hasTicks();
  });
  return found == entries_.end() ? "" : (*found)->choice.source.host;
}

QString DatasetList::sizeTextOf(const Entry& entry) const {
  if (waiting_.contains(entry.choice.source)) return waiting_.stateOf(entry.choice.source);
  if (isPending(entry))
    return entry.whole.dataset && entry.whole.dataset->isPreview() ? "Previewed, and still reading…"
                                                                   : "Reading…";
  return entry.whole.dataset ? qt(entry.whole.dataset->sizeText()) : "Not all of it can be read";
}

std::set<std::string> DatasetList::namesLoading(bool withWaiting) const {
  std::set<std::string> names;
  const auto isThere = [](const Slot& slot) { return slot.dataset && !slot.dataset->isPreview(); };
  for (const auto& entry : entries_) {
    const bool isWaiting = waiting_.contains(entry->choice.source);
    if (isWaiting && !withWaiting) continue;
    const std::string& host = entry->choice.source.host;
    if ((isPending(*entry) || isWaiting) && !isThere(entry->whole)) names.insert(onHost(entry->name, host));
    for (const std::string& item : entry->choice.tickedItems) {
      if (!entry->items.contains(item) || !isThere(entry->items[item]))
        names.insert(onHost(entry->name + '/' + item, host));
    }
  }
  return names;
}

QModelIndex DatasetList::index(int row, int column, const QModelIndex& parent) const {
  if (!hasIndex(row, column, parent)) return {};
  return createIndex(row, column, parent.isValid() ? entries_[parent.row()].get() : nullptr);
}

QModelIndex DatasetList::parent(const QModelIndex& child) const {
  return child.internalPointer() ? createIndex(rowOf(sourceAt(child)), 0) : QModelIndex();
}

int DatasetList::rowCount(const QModelIndex& parent) const {
  if (!parent.isValid()) return static_cast<int>(entries_.size());
  return parent.internalPointer() ? 0 : itemRowsOf(*entries_[parent.row()], entries_[parent.row()]->contents);
}

QVariant DatasetList::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Entry& entry = entryAt(index);
  if (role == Qt::ToolTipRole) {
    return detailsTooltip(index.internalPointer() || isBundled(index.row())
                              ? data(index, Qt::DisplayRole).toString()
                              : qt(onHost(entry.choice.source.path, entry.choice.source.host)),
                          {},
                          data(index, SizeRole).toString() + ". " + data(index, DescriptionRole).toString());
  }
  if (index.internalPointer()) {
    const FoundItem& item = entry.contents->items[index.row()];
    const std::string fill = item.fillText();
    switch (role) {
      case Qt::DisplayRole: return qt(item.name);
      case Qt::CheckStateRole:
        return entry.choice.tickedItems.contains(item.name) ? Qt::Checked : Qt::Unchecked;
      case SizeRole: return qt(formatBytes(static_cast<double>(item.bytes)) + " · " + item.typeAndShape());
      case DescriptionRole:
        return qt(fmt::format("Stored in {} as {}.{}", formatBytes(static_cast<double>(item.storedBytes)),
                              item.storedAs, fill.empty() ? "" : " Its fill value is " + fill + '.'));
      default: return {};
    }
  }
  const Dataset* dataset = entry.whole.dataset.get();
  switch (role) {
    case Qt::EditRole:
    case Qt::DisplayRole:
      return qt(!entry.choice.title.empty()     ? entry.choice.title
                : dataset && dataset->isTrace() ? entry.whole.ownTitle
                                                : entry.ownTitle);
    case Qt::CheckStateRole: return entry.choice.ticked ? Qt::Checked : Qt::Unchecked;
    case SizeRole: return sizeTextOf(entry);
    case HostRole: return qt(entry.choice.source.host);
    case DescriptionRole: return dataset ? qt(dataset->description) : QString();
    default: return {};
  }
}

bool DatasetList::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (index.isValid() && role == Qt::EditRole && flags(index).testFlag(Qt::ItemIsEditable)) {
    constexpr qsizetype longest = 200;
    if (value != data(index, role))
      rename(entryAt(index), value.toString().simplified().left(longest).toStdString());
    return true;
  }
  if (!index.isValid() || role != Qt::CheckStateRole) return false;
  Entry& entry = entryAt(index);
  DatasetChoice choice = entry.choice;
  const bool ticked = value.toInt() == Qt::Checked;
  if (!index.internalPointer()) {
    choice.ticked = ticked;
  } else if (const std::string& item = entry.contents->items[index.row()].name; ticked) {
    choice.tickedItems.insert(item);
  } else {
    choice.tickedItems.erase(item);
  }
  setTicks(entry, choice.ticked, choice.tickedItems);
  if (ticked) emit picked(index);
  emit changed();
  return true;
}

Qt::ItemFlags DatasetList::flags(const QModelIndex& index) const {
  if (!index.isValid()) return Qt::NoItemFlags;
  return QAbstractItemModel::flags(index) | Qt::ItemIsUserCheckable |
         (index.internalPointer() ? Qt::ItemNeverHasChildren : Qt::ItemIsEditable);
}

}  // namespace packscope
