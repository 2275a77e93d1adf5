#include "core/recommend/projection.h"

#include <utility>

namespace packscope {

Workload thinned(const Workload& workload) {
  if (workload.excerpt.empty()) return workload;
  Workload thin{workload.excerpt, {}};
  for (Step& step : thin.steps) {
    const auto chunks = std::span(workload.chunkBytes)
                            .subspan(std::exchange(step.firstChunk, thin.chunkBytes.size()), step.count);
    thin.chunkBytes.insert(thin.chunkBytes.end(), chunks.begin(), chunks.end());
  }
  return thin;
}

double projectedSeconds(Row row, const Workload& workload, const Route& route) {
  row.chunks.reset();
  const Coding coding = codingOf(row, workload);
  return simulateRemote(workload, coding, route.forCodec());
}

}  // namespace packscope
