#include "core/analysis/steadiness.h"

#include <algorithm>
#include <map>

namespace packscope {

Steadiness::Steadiness(const std::vector<Row>& rows) {
  std::map<Cause, size_t> causes;
  std::vector<double> clocks;
  for (const Row& row : rows) {
    const Samples& all = row.samples;
    if (all.calmCrowding == 0) continue;
    rowsNeverCalm += 2 * all.countCalm() <= all.counted.size();
    for (const auto* list : {&all.counted, &all.setAside}) {
      for (const TimingSample& sample : *list) {
        const Pace& pace = sample.pace;
        clocks.push_back(pace.clockSeconds);
        if (isCalm(pace, all.calmCrowding)) continue;
        ++disturbed;
        constexpr double noticeableShare = 0.1;
        ++causes[pace.isBesidePackscope             ? Cause::Packscope
                 : pace.lostShare > noticeableShare ? Cause::OtherPrograms
                                                    : Cause::SharedCore];
      }
    }
  }
  samples = clocks.size();
  if (samples > 0 && quantileOf(clocks, 0.05) > 0)
    clockRange = quantileOf(clocks, 0.95) / quantileOf(clocks, 0.05) - 1;
  if (disturbed * 5 > samples || rowsNeverCalm > 0) {
    cause = causes.empty()
                ? Cause::SharedCore
                : std::ranges::max_element(causes, {}, [](const auto& entry) { return entry.second; })->first;
  } else if (clockRange > 0.1) {
    cause = Cause::Clock;
  }
}

}  // namespace packscope
