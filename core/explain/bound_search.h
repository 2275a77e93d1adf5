#pragma once

#include "core/analysis/result.h"
#include "core/measuring/engine.h"

namespace packscope {

// How small a whole dataset is to become: one of the two.
struct WantedSize {
  uint64_t bytes = 0;
  double ratio = 0;

  // "10MB" is a size, and "8" or "8x" a ratio. Throws a UsageError.
  static WantedSize parse(std::string_view text);

  explicit operator bool() const { return bytes || ratio > 0; }
  // Of a sample, by its ratio.
  bool isMetBy(const Result& result) const;
};

// What all of the dataset would take.
double wholeBytesOf(const Result& result);

// One checked pass of each, which is not timed with any care. Throws an Error after a stop.
std::vector<Result> measureOnce(const std::vector<RowKey>& rows, const EngineSettings& settings,
                                const std::stop_token& stop);

// Measures until it has a share of the range, with two digits, that reaches the size while the next tighter
// one does not. The rules of the row's bound stay as they are. It returns a lossless row if that is enough,
// and if no bound is, the row within 10%. Throws an Error after a stop.
Result searchBound(const RowKey& row, const WantedSize& wanted, const EngineSettings& settings,
                   const std::stop_token& stop);

}  // namespace packscope
