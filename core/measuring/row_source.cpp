#include "core/measuring/row_source.h"

#include <thread>

#include "core/base/error.h"

namespace packscope {
namespace {

// Of machines that work at the same time.
Progress sumOf(const std::map<RowSource*, Progress>& parts) {
  const Progress& last =
      std::ranges::min_element(parts, {}, [](const auto& part) { return part.second.phase; })->second;
  Progress sum{last.phase};
  for (const auto& [source, part] : parts) {
    sum.done += part.phase == sum.phase ? part.done : part.total;
    sum.total += part.total;
    sum.elapsed = std::max(sum.elapsed, part.elapsed);
    sum.left = std::max(sum.left, part.left);
  }
  return sum;
}

}  // namespace

void measureInto(ResultStore& store, const std::vector<RowKey>& keys, const EngineSettings& settings,
                 const EngineListener& listener, const std::stop_token& stop) {
  std::map<RowSource*, std::vector<RowKey>> bySource;
  for (const RowKey& key : keys)
    bySource[key.dataset->isRemote() ? key.dataset->site->source.get() : nullptr].push_back(key);
  std::mutex mutex;
  std::map<RowSource*, Progress> progress;
  const auto listenerOf = [&](RowSource* source) {
    EngineListener own{.onRow = [&](const Row& row) {
      const std::lock_guard lock(mutex);
      if (listener.onRow) listener.onRow(row);
    }};
    if (listener.onProgress) {
      own.onProgress = [&, source](const Progress& part) {
        const std::lock_guard lock(mutex);
        progress[source] = part;
        listener.onProgress(sumOf(progress));
      };
    }
    return own;
  };
  const auto measureThere = [&](RowSource* source, const std::vector<RowKey>& theirs) {
    try {
      source->measureInto(store, theirs, settings, listenerOf(source), stop);
    } catch (const std::exception& failure) {
      const std::lock_guard lock(mutex);
      if (listener.onLost && !stop.stop_requested()) listener.onLost(failure.what());
    }
  };
  std::vector<std::jthread> others;
  for (const auto& [source, theirs] : bySource) {
    if (source) others.emplace_back(measureThere, source, std::cref(theirs));
  }
  if (const auto here = bySource.find(nullptr); here != bySource.end())
    measureHere(store, here->second, settings, listenerOf(nullptr), stop);
}

}  // namespace packscope
