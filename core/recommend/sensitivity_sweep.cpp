#include "core/recommend/sensitivity_sweep.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/os/parallel.h"

namespace packscope {

SensitivitySweep::SensitivitySweep(const Recommendation& found) : savings(found.study.lanes.size()) {
  const bool isStorage = found.question.goal == Goal::Storage;
  const auto routeAt = [&](double value) {
    Question other = found.question;
    (isStorage ? other.storage.months : other.route.link.bytesPerSecond) = value;
    return other.modelled();
  };
  asked = isStorage ? found.question.storage.months : found.question.route.link.bytesPerSecond;
  const double lowest = asked / (isStorage ? Recommendation::reachAbove : Recommendation::reachBelow);
  const double span = Recommendation::reachBelow * Recommendation::reachAbove;
  const Range holds = isStorage ? found.months : found.bandwidths;

  constexpr int steps = 36;
  std::set<double> stops{asked};
  for (int step = 0; step <= steps; ++step)
    stops.insert(lowest * std::pow(span, static_cast<double>(step) / steps));
  for (const double edge : {holds.from, holds.to}) stops.insert(std::clamp(edge, lowest, lowest * span));
  values.assign(stops.begin(), stops.end());

  std::vector<double> today;
  for (const double value : values) {
    const Route route = routeAt(value);
    today.push_back(
        found.asStored().simulate(found.storedLane ? route.forCodec() : route, {.mayTakeExcerpt = true}));
  }
  inParallel(savings.size(), [&](size_t lane) {
    for (size_t i = 0; i < values.size(); ++i)
      savings[lane].push_back(
          1 - found.study.lanes[lane].simulate(routeAt(values[i]), {.mayTakeExcerpt = true}) / today[i]);
  });
  for (size_t i = 1; i < values.size(); ++i) {
    const double middle = std::sqrt(values[i - 1] * values[i]);
    const size_t lane =
        middle >= holds.from && middle <= holds.to ? found.ranking[0] : found.winnerOn(routeAt(middle)).lane;
    if (leads.empty() || leads.back().lane != lane) leads.push_back({values[i - 1], 0, lane});
    leads.back().to = values[i];
  }
}

}  // namespace packscope
