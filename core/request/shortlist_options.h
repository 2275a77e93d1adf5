#pragma once

#include "core/analysis/shortlist.h"
#include "core/base/options.h"
#include "core/request/choices.h"

namespace packscope {

template <class Whole>
OptionOf<Whole> requireOption(std::vector<Requirement> Whole::*requirements) {
  return option(
      {"--require", "RULE", "Only rows that meet it, such as 'decompress>=1GB/s' or 'memory<=10MB'"},
      requirements, parseRequirement, [](const Requirement& rule) {
        const MetricInfo& info = infoOf(rule.metric);
        return fmt::format("{}{}{}{}", info.name, info.higherIsBetter() ? ">=" : "<=", rule.value,
                           info.unit());
      });
}

// Those that bench and plot share.
inline Options<Shortlist> shortlistOptions() {
  return {requireOption(&Shortlist::requirements),
          option({"--top", "N", "Show only the best N rows of each dataset, and memcpy"}, &Shortlist::top,
                 countUpTo(1'000'000), spellCount),
          option({"--by", "METRIC", "What --top ranks by: " + metricNames() + " (ratio)"}, &Shortlist::by,
                 parseMetric, [](Metric metric) { return infoOf(metric).name; })
              .offering(choices::metrics)};
}

}  // namespace packscope
