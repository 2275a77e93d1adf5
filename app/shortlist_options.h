#pragma once

#include "app/arguments.h"
#include "core/analysis/shortlist.h"
#include "core/request/choices.h"

namespace packscope {

inline Option requireOption(std::vector<Requirement>& requirements) {
  return {"--require", "RULE", "Only rows that meet it, such as 'decompress>=1GB/s' or 'memory<=10MB'",
          [&requirements](const std::string& text) { requirements.push_back(parseRequirement(text)); },
          Option::Repeated};
}

// --require, --top and --by, which bench and plot share.
inline std::vector<Option> shortlistOptions(Shortlist& shortlist) {
  return {
      requireOption(shortlist.requirements),
      {"--top", "N", "Show only the best N rows of each dataset, and memcpy",
       [&shortlist](const std::string& text) { shortlist.top = parseCount(text, 1'000'000); }},
      {"--by", "METRIC", "What --top ranks by: " + metricNames() + " (ratio)",
       [&shortlist](const std::string& text) { shortlist.by = parseMetric(text); }, Option::Value,
       choices::metrics},
  };
}

}  // namespace packscope
