#pragma once

#include "core/runs/run.h"
#include "core/transfer/route.h"
#include "core/words/result_words.h"

namespace packscope {

// The answer in short, above Explore's chart and at the top of a report.
struct Overview {
  std::string sentence;  // Or two, which fit on two lines.
  std::vector<Headline> headlines;
  std::string leftOut;  // By the headlines on speed.
  bool isEarly;
};

// It is about the total of `results`, at `chunkBytes` if the run has that size. Lossy ones count only within
// the bound that the user `allows`.
Overview overviewOf(const Run& run, const std::vector<Result>& results, const Route& route,
                    uint64_t chunkBytes, ErrorBound allows = {});

}  // namespace packscope
