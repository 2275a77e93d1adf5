#include "core/results/row_key.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/results/row_dimensions.h"

namespace packscope {

std::weak_ordering RowKey::operator<=>(const RowKey& other) const {
  if (!dataset || !other.dataset) {
    if (dataset != other.dataset) return dataset <=> other.dataset;
  } else if (const auto order = *dataset <=> *other.dataset; std::is_neq(order)) {
    return order;
  }
  if (const auto order = spec.text <=> other.spec.text; std::is_neq(order)) return order;
  for (const RowDimension& dimension : rowDimensions()) {
    if (const auto order = dimension.compare(*this, other); std::is_neq(order))
      return std::is_lt(order) ? std::weak_ordering::less : std::weak_ordering::greater;
  }
  return std::weak_ordering::equivalent;
}

RowKey RowKey::canonical() const {
  RowKey spelt = *this;
  spelt.spec.text = spec.canonicalText();
  if (contexts == 1) spelt.contexts = 0;
  return spelt;
}

std::string RowKey::name() const { return bound ? spec.text + " ±" + bound.text() : spec.text; }

std::string RowKey::label() const { return spec.label() + name().substr(spec.text.size()); }

std::string RowKey::id() const {
  std::string id = dataset->label() + '\n' + spec.text;
  for (const RowDimension& dimension : rowDimensions()) id += '\n' + dimension.exact(*this).text;
  return id;
}

std::vector<RowKey> planRows(const std::vector<DatasetPtr>& datasets, const std::vector<Spec>& specs,
                             uint64_t chunkBytes) {
  std::vector<RowKey> rows;
  for (const DatasetPtr& dataset : datasets) {
    for (const Spec& spec : specs) rows.push_back({dataset, spec, chunkBytes});
  }
  return rows;
}

std::vector<RowKey> planSweep(const std::vector<DatasetPtr>& datasets, const std::vector<Spec>& specs,
                              const std::vector<uint64_t>& chunkSizes) {
  std::vector<RowKey> rows;
  for (const uint64_t chunkBytes : chunkSizes)
    std::ranges::move(planRows(datasets, specs, chunkBytes), std::back_inserter(rows));
  return rows;
}

std::vector<RowKey> planThreads(const std::vector<RowKey>& keys, const std::vector<unsigned>& counts) {
  std::vector<RowKey> rows;
  for (const unsigned count : counts) {
    for (const RowKey& key : keys) rows.push_back(key.onThreads(count));
  }
  return rows;
}

std::vector<RowKey> planBounds(const std::vector<RowKey>& keys, const std::vector<ErrorBound>& bounds) {
  std::set<RowKey> planned;
  for (const RowKey& key : keys) planned.insert(key.canonical());
  std::map<DatasetPtr, std::vector<ErrorBound>> reaching;
  for (const DatasetPtr& dataset : datasetsOf(keys))
    std::ranges::copy_if(bounds, std::back_inserter(reaching[dataset]),
                         [&](const ErrorBound& bound) { return bound.reaches(*dataset); });
  std::vector<RowKey> rows;
  for (const RowKey& key : keys) {
    const RowKey lossless = key.with(key.spec.withoutRounding());
    const bool isOnlyLossy = key.spec.codec->needsBound() && key.spec.takesBound() && !bounds.empty();
    if (!isOnlyLossy && (!key.spec.steps.rounds || planned.insert(lossless.canonical()).second))
      rows.push_back(lossless);
    if (!key.spec.takesBound()) continue;
    for (const ErrorBound& bound : reaching[key.dataset]) rows.push_back(key.within(bound));
  }
  return rows;
}

}  // namespace packscope
