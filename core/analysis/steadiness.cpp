#include "core/analysis/steadiness.h"

#include <algorithm>
#include <map>

namespace packscope {
namespace {

double rangeOfReadings(const std::vector<double>& readings) {
  const double low = quantileOf(readings, 0.05);
  return low > 0 ? quantileOf(readings, 0.95) / low - 1 : 0;
}

}  // namespace

Steadiness::Steadiness(const std::vector<Row>& rows) {
  std::map<Cause, size_t> causes;
  std::vector<double> clocks;
  std::vector<double> copies;
  for (const Row& row : rows) {
    const Samples& all = row.samples;
    if (all.calmCrowding == 0) continue;
    rowsNeverCalm += 2 * all.countCalm() <= all.counted.size();
    for (const auto* list : {&all.counted, &all.setAside}) {
      for (const TimingSample& sample : *list) {
        const Pace& pace = sample.pace;
        clocks.push_back(pace.clockSeconds);
        if (pace.copySeconds * pace.clockSeconds > 0) copies.push_back(pace.copySeconds / pace.clockSeconds);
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
  clockRange = rangeOfReadings(clocks);
  memoryRange = rangeOfReadings(copies);
  if (disturbed * 5 > samples || rowsNeverCalm > 0) {
    cause = causes.empty()
                ? Cause::SharedCore
                : std::ranges::max_element(causes, {}, [](const auto& entry) { return entry.second; })->first;
  } else if (clockRange > 0.1) {
    cause = Cause::Clock;
  } else if (memoryRange > 0.5) {
    cause = Cause::Memory;
  }
}

}  // namespace packscope
