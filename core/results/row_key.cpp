#include "core/results/row_key.h"

#include <fmt/format.h>

#include <algorithm>

namespace packscope {

RowKey RowKey::canonical() const {
  RowKey spelt = *this;
  spelt.spec.text = spec.canonicalText();
  return spelt;
}

std::string RowKey::id() const { return fmt::format("{}\n{}\n{}", dataset->label(), spec.text, chunkBytes); }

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

}  // namespace packscope
