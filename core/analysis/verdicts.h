#pragma once

#include "core/analysis/metric.h"

// Results in words.
namespace packscope {

// The best on a metric, then those that tie with it. memcpy does not compete.
std::vector<const Result*> leaders(const std::vector<Result>& results, Metric metric);

struct Headline {
  std::string title;   // "Smallest"
  std::string winner;  // "xz 6", or "lz4 and snappy (a tie)"
  std::string value;
  std::string first{};  // Of those that tie.
  size_t ties = 0;
};

// The smallest among the results of one dataset, the fastest of those that shrink it, and the best on the
// link if they have times on it.
std::vector<Headline> headlines(const std::vector<Result>& results, const std::string& linkTitle = {});
std::string toText(const std::vector<Headline>& headlines);

// "zstd 3 is 16% smaller than lz4, takes 2.8 times as long to compress and ..."
std::string compareInWords(const Result& a, const Result& b);

}  // namespace packscope
