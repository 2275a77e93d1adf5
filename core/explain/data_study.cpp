#include "core/explain/data_study.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {

DataStudy::DataStudy(DatasetPtr data, std::vector<Row> measured, const DataFocus& focus,
                     const DataStudy* earlier)
    : dataset(std::move(data)), rows(std::move(measured)) {
  const bool isSameData = earlier && earlier->dataset == dataset;
  tree = isSameData ? earlier->tree : std::make_shared<const ItemTree>(dataset->items);
  // That of a preview stays until the sample's is there.
  if (earlier && earlier->dataset->nameAndSite() == dataset->nameAndSite()) picture = earlier->picture;
  if (isSameData && earlier->probed_ && earlier->probed_->keys == keys()) probed_ = earlier->probed_;

  top = tree->find(focus.inside).value_or(ItemTree::root);
  if ((*tree)[top].isItem()) top = (*tree)[top].parent;
  selected = tree->find(focus.item).value_or(top);
  if (!tree->holds(top, selected)) selected = top;
  subject = subjectOf(focus);
  addUpShares();
}

void DataStudy::check(const DataFocus& focus) const {
  for (const std::string& name : {focus.inside, focus.item}) {
    if (name.empty() || tree->find(name)) continue;
    std::vector<std::string> names;
    for (const size_t node : (*tree)[top].children) names.push_back((*tree)[node].name);
    throw UsageError("{} has no item or group '{}'{}", dataset->name, name,
                     names.empty() ? "" : ", but " + firstFew(names, ", ", 8));
  }
  if (!focus.item.empty() && (*tree)[selected].name != focus.item)
    throw UsageError("'{}' is not inside '{}'", focus.item, focus.inside);
  if (focus.picture && focus.picture != subject.kind)
    throw UsageError("{}", canRead()
                               ? "that picture needs an array, and a codec that takes each message alone"
                               : "that picture needs the values, and the run's input is gone or has changed");
  if (slices() > 0 && focus.slice >= slices())
    throw UsageError("'{}' has the slices 0 to {}", (*tree)[subject.node].name, slices() - 1);
}

// The largest that is selected.
std::optional<size_t> DataStudy::arrayFor(PictureKind kind) const {
  if (!canRead() || dataset->items.empty()) return std::nullopt;
  std::optional<size_t> largest;
  for (std::vector<size_t> open{selected}; !open.empty();) {
    const size_t index = open.back();
    const ItemTree::Node& node = (*tree)[index];
    open.pop_back();
    if (largest && node.bytes <= (*tree)[*largest].bytes) continue;
    open.insert(open.end(), node.children.rbegin(), node.children.rend());
    const Item& item = dataset->items[node.firstItem];
    if (node.isItem() &&
        (kind == PictureKind::Bits ? BitInformation::applies(item) : Slice::planesOf(item) > 0))
      largest = index;
  }
  return largest;
}

bool DataStudy::canShow(PictureKind kind) const {
  // A tile alone would tell nothing of what a dictionary or an earlier message saves.
  const auto spansMessages = [](const Row& row) { return row.spec.steps.spansMessages(); };
  if (kind == PictureKind::Over && std::ranges::any_of(rows, spansMessages)) return false;
  return kind == PictureKind::Along || arrayFor(kind);
}

uint64_t DataStudy::slices() const {
  if (subject.kind != PictureKind::Over && subject.kind != PictureKind::Values) return 0;
  return Slice::planesOf(dataset->items[(*tree)[subject.node].firstItem]);
}

DataPicture::Subject DataStudy::subjectOf(const DataFocus& focus) const {
  DataPicture::Subject wanted{PictureKind::Along, dataset, selected};
  if (focus.picture) {
    if (canShow(*focus.picture)) wanted.kind = *focus.picture;
  } else if (canShow(PictureKind::Over)) {
    const ItemTree::Node& array = (*tree)[*arrayFor(PictureKind::Over)];
    const Dimensions& sides = dataset->items[array.firstItem].dimensions;
    const auto [down, across] = *Slice::axesOf(sides);
    if (array.bytes >= (*tree)[selected].bytes / 10 && std::min(sides[down], sides[across]) >= 32)
      wanted.kind = PictureKind::Over;
  }
  if (wanted.kind != PictureKind::Along) wanted.node = *arrayFor(wanted.kind);
  if (wanted.kind == PictureKind::Over || wanted.kind == PictureKind::Values)
    wanted.slice = std::min(focus.slice.value_or(0),
                            Slice::planesOf(dataset->items[(*tree)[wanted.node].firstItem]) - 1);
  if (wanted.isMap()) wanted.keys = keys();
  wanted.hasSizes = wanted.isMap() && std::ranges::all_of(rows, [](const Row& row) {
                      return hasExactSize(row.status) || !row.problem.empty();
                    });
  return wanted;
}

// A group's share is that of those of its items that have one.
void DataStudy::addUpShares() {
  const std::vector<ItemTree::Node>& nodes = tree->nodes();
  shares_.assign(dataset->items.empty() ? 0 : rows.size(), std::vector<Share>(nodes.size()));
  std::vector<bool> lacksShare(dataset->items.size());
  for (size_t row = 0; row < shares_.size(); ++row) {
    const std::vector<double> measured = sharesOfItems(rows[row]);
    std::vector<double> knownBytes(nodes.size());
    for (size_t i = nodes.size(); i-- > 0;) {
      Share& share = shares_[row][i];
      if (const size_t item = nodes[i].firstItem; nodes[i].isItem()) {
        share.isMeasured = !std::isnan(measured[item]);
        share.value = share.isMeasured || !probed_ ? measured[item] : probed_->shares[row][item];
        if (!share.isMeasured) lacksShare[item] = true;
        if (!std::isnan(share.value)) knownBytes[i] = static_cast<double>(nodes[i].bytes);
        continue;
      }
      share = {0, true};
      for (const size_t child : nodes[i].children) {
        share.isMeasured &= shares_[row][child].isMeasured;
        if (knownBytes[child] > 0) share.value += shares_[row][child].value * knownBytes[child];
        knownBytes[i] += knownBytes[child];
      }
      share.value /= knownBytes[i];
    }
  }
  unmeasured_.clear();
  if (dataset->items.size() > 1 && canRead() && !rows.empty() &&
      std::ranges::none_of(rows, [](const Row& row) { return row.spec.steps.spansMessages(); }))
    std::ranges::copy_if(tree->itemsOf(top), std::back_inserter(unmeasured_),
                         [&](size_t item) { return lacksShare[item]; });
}

void DataStudy::probeUnmeasured(const ProbeLimits& limits) {
  ProbedItems next{
      keys(), top,
      probed_ ? probed_->shares : Shares(rows.size(), std::vector<double>(dataset->items.size(), NAN))};
  try {
    next.isCoarse = !probeItems(next.keys, unmeasured_, next.shares, limits);
  } catch (const Error&) {  // The row itself will tell why it fails, and until then the items have no colour.
    next.isCoarse = false;
  }
  probed_ = std::make_shared<const ProbedItems>(std::move(next));
  addUpShares();
}

void DataStudy::examine(const ProbeLimits& limits) {
  const bool probes = needsProbes() || (!unmeasured_.empty() && probed_->isCoarse);
  if (!hasItsPicture() || picture->isCoarse()) {
    DataPicture made(subject, *tree, rows, {limits.time.first(probes ? 0.6 : 1), limits.stop});
    std::vector<double> measured;
    for (size_t row = 0; row < rows.size() && shareOf(row, subject.node).isMeasured; ++row)
      measured.push_back(shareOf(row, subject.node).value);
    if (measured.size() == rows.size()) made.fitTo(measured);
    picture = std::make_shared<const DataPicture>(std::move(made));
  }
  if (probes) probeUnmeasured({limits.time.rest(), limits.stop});
}

}  // namespace packscope
