#pragma once

#include <map>

#include "core/results/row_key.h"

namespace packscope {

// The rows of a sweep, and how machines share them. Each machine that is given the same bytes and options
// comes to the same shares, whatever its time and its limits.
class Plan {
 public:
  explicit Plan(std::vector<RowKey> keys, const std::optional<Spec>& baseline = {});

  const std::vector<RowKey>& keys() const { return keys_; }
  // Of all that decides the rows and their shares.
  uint64_t hash() const;

  // The indices of each shard's rows, ascending. Shards cost about the same. A row is in one of them, unless
  // others are timed in pairs with it: then it is in each that has one of those.
  std::vector<std::vector<size_t>> shards(unsigned count) const;
  // These and the rows that they are timed in pairs with, ascending.
  std::vector<size_t> withPartners(std::vector<size_t> indices) const;

  // Expected, in microseconds, with its pairs.
  uint64_t costOf(size_t index) const;

 private:
  std::vector<RowKey> keys_;
  std::map<size_t, size_t> partners_;
};

}  // namespace packscope
