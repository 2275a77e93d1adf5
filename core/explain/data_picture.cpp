#include "core/explain/data_picture.h"

#include "core/base/error.h"

namespace packscope {

DataPicture::DataPicture(Subject asked, const ItemTree& tree, std::span<const Row> rows,
                         const ProbeLimits& limits)
    : subject(std::move(asked)), name(tree[subject.node].name) {
  const Dataset& dataset = *subject.dataset;
  if (!dataset.items.empty()) {
    items = tree.itemsOf(subject.node);
    const auto bytesOfValue = [&](size_t item) {
      return std::max<uint64_t>(bytesOfType(dataset.items[item].type), 1);
    };
    if (distinct(items, bytesOfValue).size() == 1) unitBytes = bytesOfValue(items[0]);
  }
  try {
    if (subject.isMap() && subject.keys.empty())
      throw Error("Tick a codec, and what it spends on each part appears here");
    if (subject.kind == PictureKind::Along) {
      findMembers(tree);
      mapAlong(rows, limits);
    } else if (subject.kind == PictureKind::Bits) {
      countBits(limits);
    } else {
      slice.emplace(*dataset.contents, dataset.items[items[0]].index, subject.slice,
                    ReaderLimits{.stop = limits.stop});
      if (subject.kind == PictureKind::Over) over.emplace(subject.keys, items[0], *slice, limits);
    }
  } catch (const Error& failure) {
    problem = failure.what();
    slice.reset();
  }
}

void DataPicture::fitTo(std::span<const double> measured) {
  const auto fit = [&](auto& map) {
    for (size_t key = 0; key < measured.size(); ++key) fitToMean(map.shares[key], measured[key]);
    map.isFitted = true;
  };
  if (along && along->method == CostsAlong::Method::Probes) fit(*along);
  if (over && Slice::planesOf(subject.dataset->items[items[0]]) == 1) fit(*over);
}

void DataPicture::findMembers(const ItemTree& tree) {
  if (items.size() < 2) return;
  // A member that is most of it would name nothing, so its own members stand in.
  std::vector<size_t> named = tree[subject.node].children;
  while (!tree[named[0]].isItem() && tree[named[0]].bytes > tree[subject.node].bytes / 2) {
    const std::vector<size_t>& parts = tree[named[0]].children;
    named.erase(named.begin());
    named.insert(named.begin(), parts.begin(), parts.end());
  }
  std::vector<size_t> memberOf(subject.dataset->items.size());
  for (const size_t node : named) {
    for (const size_t item : tree.itemsOf(node)) memberOf[item] = node;
  }
  uint64_t offset = 0;
  size_t last = subject.node;
  for (const size_t item : items) {
    if (std::exchange(last, memberOf[item]) != memberOf[item])
      members.push_back({tree[last].label(), offset, 0});
    members.back().bytes += subject.dataset->items[item].bytes;
    offset += subject.dataset->items[item].bytes;
  }
}

void DataPicture::mapAlong(std::span<const Row> rows, const ProbeLimits& limits) {
  if (std::ranges::none_of(subject.keys, CostsAlong::goesByMessages)) {
    along.emplace(subject.keys, items, limits);
    return;
  }
  for (const Row& row : rows) {
    if (row.chunks) continue;
    if (!row.problem.empty()) throw Error("{} has no result: {}", row.label(), row.problem);
    if (hasExactSize(row.status)) throw Error("The run keeps no size for each of its messages");
    throw Error("This appears once {} has been through all the data", row.label());
  }
  along.emplace(rows, items);
  if (!along->parts.empty()) return;
  along.reset();
  throw Error("The sample holds nothing of '{}'", name);
}

void DataPicture::countBits(const ProbeLimits& limits) {
  const Dataset& dataset = *subject.dataset;
  const DatasetItem& item = dataset.items[items[0]];
  if (item.measuredBytes > 0) {
    bits.emplace(dataset, items[0]);
    return;
  }
  ItemReader reader(*dataset.contents, {.stop = limits.stop});
  const Piece piece = stretchOf(dataset, items[0], item.bytes / 2, 2 * MiB, 0, reader);
  bits.emplace(item).take(piece.bytes, piece.size.size() > 1 ? piece.size.back() : 0);
}

double DataPicture::bitsAt(size_t key, size_t place) const {
  return shares()[key][place] * 8 * static_cast<double>(unitBytes);
}

double DataPicture::meanBits(size_t key) const {
  return (over ? over->meanShare(key) : along->meanShare(key)) * 8 * static_cast<double>(unitBytes);
}

std::vector<double> DataPicture::costs() const {
  std::vector<double> all(shares()[0].size());
  for (size_t place = 0; place < all.size(); ++place)
    all[place] = bitsAt(0, place) - (shares().size() > 1 ? bitsAt(1, place) : 0);
  return all;
}

}  // namespace packscope
