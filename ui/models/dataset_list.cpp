#include "ui/models/dataset_list.h"

#include "ui/support/background.h"
#include "ui/support/text.h"

namespace packscope {

DatasetList::~DatasetList() {
  for (Entry& entry : entries_) entry.loading.request_stop();
}

int DatasetList::rowOf(const std::filesystem::path& source) const {
  const auto found = rows_.find(source);
  return found == rows_.end() ? rowCount() : found->second;
}

void DatasetList::open(const Paths& inputs) {
  for (const std::filesystem::path& input : inputs) {
    const std::filesystem::path source = locateInput(input);
    const int row = rowOf(source);
    row == rowCount() ? add({source}) : load(entries_[row]);
    entries_[row].isBeingOpened = true;
    tick(row, true);
  }
  emit changed();
}

void DatasetList::list(const std::vector<DatasetChoice>& choices) {
  for (const DatasetChoice& choice : choices) {
    if (rowOf(choice.source) == rowCount()) add(choice);
  }
  emit changed();
}

void DatasetList::add(const DatasetChoice& choice) {
  const int row = rowCount();
  beginInsertRows({}, row, row);
  entries_.push_back({.source = choice.source,
                      .name = nameInput(choice.source, names_),
                      .ticked = false,
                      .element = choice.element});
  rows_[choice.source] = row;
  names_.insert(entries_[row].name);
  endInsertRows();
  load(entries_[row]);
  if (choice.ticked) tick(row, true);
}

void DatasetList::tick(int row, bool ticked) {
  entries_[row].ticked = ticked;
  emit dataChanged(index(row), index(row));
}

std::vector<DatasetChoice> DatasetList::choices() const {
  std::vector<DatasetChoice> all;
  for (const Entry& entry : entries_) all.push_back({entry.source, entry.ticked, entry.element});
  return all;
}

void DatasetList::setTicks(const std::vector<DatasetChoice>& choices) {
  std::vector<bool> ticks(entries_.size() + 1);
  for (const DatasetChoice& choice : choices) ticks[rowOf(choice.source)] = choice.ticked;
  for (int row = 0; row < rowCount(); ++row) tick(row, ticks[row]);
  emit changed();
}

void DatasetList::load(Entry& entry) {
  entry.loading.request_stop();
  entry.loading = {};
  const LoadOptions options{sampleBytes_, entry.loading.get_token(), entry.element};
  computeInBackground(
      this, [source = entry.source, options] { return loadDataset(source, options); },
      [this, source = entry.source, options](Dataset dataset) {
        dataset.source = source;
        arrivals_.emplace_back(std::move(dataset), options.stop);
        taker_.request();
      },
      [this, source = entry.source, options](const QString& message) {
        if (options.stop.stop_requested()) return;
        const Entry& failing = entries_[rowOf(source)];
        if (!failing.dataset && !failing.isBeingOpened) emit lost();
        if (!failing.dataset) remove(rowOf(source));
        emit failed(message);
      });
}

void DatasetList::takeArrivals() {
  bool anyIsNew = false;
  for (auto& [dataset, stop] : std::exchange(arrivals_, {})) {
    const int row = rowOf(dataset.source);
    if (!stop.stop_requested()) anyIsNew |= take(row, std::move(dataset));
  }
  if (anyIsNew) emit changed();
}

bool DatasetList::take(int row, Dataset dataset) {
  Entry& entry = entries_[row];
  if (std::exchange(entry.isBeingOpened, false) && !isBundled(row)) emit opened(entry.source);
  // Workers map a large file itself, so even with the same bytes it has to be the file as it is now.
  if (entry.dataset && entry.dataset->hasSameMessages(dataset) && entry.dataset->calls == dataset.calls &&
      (!dataset.isInPlace || entry.dataset->stamp == dataset.stamp))
    return false;
  if (dataset.title == dataset.name) dataset.title = entry.name;
  dataset.name = entry.name;
  const DatasetPtr old = std::exchange(entry.dataset, std::make_shared<const Dataset>(std::move(dataset)));
  if (old) emit dropped(old);
  emit dataChanged(index(row), index(row));
  return true;
}

void DatasetList::remove(int row) {
  entries_[row].loading.request_stop();
  const DatasetPtr old = entries_[row].dataset;
  beginRemoveRows({}, row, row);
  names_.erase(entries_[row].name);
  rows_.erase(entries_[row].source);
  entries_.erase(entries_.begin() + row);
  for (auto& [source, other] : rows_) other -= other > row;
  endRemoveRows();
  if (old) emit dropped(old);
  emit changed();
}

bool DatasetList::isBundled(int row) const { return inputFor(entries_[row].source) != entries_[row].source; }

void DatasetList::setSampleBytes(uint64_t bytes) {
  if (std::exchange(sampleBytes_, bytes) == bytes) return;
  for (Entry& entry : entries_) load(entry);
}

std::optional<packscope_element> DatasetList::elementOf(const std::filesystem::path& source) const {
  return rowOf(source) < rowCount() ? entries_[rowOf(source)].element : std::nullopt;
}

void DatasetList::setElement(const std::filesystem::path& source, std::optional<packscope_element> element) {
  Entry& entry = entries_.at(rowOf(source));
  entry.element = element;
  load(entry);
}

std::vector<DatasetPtr> DatasetList::loaded() const {
  std::vector<DatasetPtr> datasets;
  for (const Entry& entry : entries_) {
    if (entry.dataset) datasets.push_back(entry.dataset);
  }
  return datasets;
}

std::vector<DatasetPtr> DatasetList::ticked() const {
  std::vector<DatasetPtr> datasets;
  for (const Entry& entry : entries_) {
    if (entry.dataset && entry.ticked) datasets.push_back(entry.dataset);
  }
  return datasets;
}

bool DatasetList::isLoading() const {
  return !arrivals_.empty() ||
         std::ranges::any_of(entries_, [](const Entry& entry) { return entry.ticked && !entry.dataset; });
}

std::set<std::string> DatasetList::namesLoading() const {
  std::set<std::string> names;
  for (const Entry& entry : entries_) {
    if (!entry.dataset) names.insert(entry.name);
  }
  return names;
}

int DatasetList::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

QVariant DatasetList::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Entry& entry = entries_[index.row()];
  const Dataset* dataset = entry.dataset.get();
  switch (role) {
    case Qt::DisplayRole: return qt(dataset ? dataset->title : entry.name);
    case Qt::CheckStateRole: return entry.ticked ? Qt::Checked : Qt::Unchecked;
    case SizeRole: return dataset ? qt(dataset->sizeText()) : "Reading…";
    case DescriptionRole: return dataset ? qt(dataset->description) : QString();
    case Qt::ToolTipRole:
      return detailsTooltip(
          qt(isBundled(index.row()) ? entry.name : entry.source.string()), {},
          data(index, SizeRole).toString() + ". " + data(index, DescriptionRole).toString());
    default: return {};
  }
}

bool DatasetList::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (!index.isValid() || role != Qt::CheckStateRole) return false;
  tick(index.row(), value.toInt() == Qt::Checked);
  emit changed();
  return true;
}

Qt::ItemFlags DatasetList::flags(const QModelIndex& index) const {
  return index.isValid() ? QAbstractListModel::flags(index) | Qt::ItemIsUserCheckable : Qt::NoItemFlags;
}

}  // namespace packscope
