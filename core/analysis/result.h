#pragma once

#include <optional>

#include "core/measuring/row.h"

namespace packscope {

// From the transfer model.
struct LinkTime {
  Estimate seconds;
  double rawSeconds = 0;
};

// The figures of one row, or of one configuration over several datasets.
struct Result {
  std::string dataset;
  Spec spec;
  uint64_t chunkBytes = 0;
  Status status = Status::Pending;
  std::string note{};
  uint64_t originalBytes = 0;
  uint64_t compressedBytes = 0;
  Estimate compressSeconds{};
  Estimate decompressSeconds{};
  size_t samples = 0;
  std::optional<uint64_t> peakMemoryBytes{};
  std::optional<LinkTime> onLink{};

  bool measured() const { return isMeasured(status); }
  double ratio() const { return static_cast<double>(originalBytes) / static_cast<double>(compressedBytes); }

  // Tells it from the other results of a run.
  std::string key() const;
  // Results compete with those of the same dataset and chunk size.
  std::pair<std::string_view, uint64_t> contest() const { return {dataset, chunkBytes}; }
};

constexpr std::string_view totalName = "Total";

Result resultOf(const Row& row);
std::vector<Result> resultsOf(const std::vector<Row>& rows);

// For each configuration, total bytes over total time. It has figures only once every dataset has.
std::vector<Result> totals(const std::vector<Result>& results);

// The results of each dataset and chunk size, in the order of their first appearance.
std::vector<std::vector<Result>> byContest(const std::vector<Result>& results);

bool hasSeveralChunkSizes(const std::vector<Result>& results);

// "4 KiB" or "whole".
std::string chunkText(uint64_t chunkBytes);

}  // namespace packscope
