#pragma once

#include <functional>
#include <stop_token>

#include "core/base/units.h"
#include "core/results/result_store.h"
#include "core/worker/job.h"

namespace packscope {

struct EngineSettings {
  Seconds refineBudget{10};   // For all rows together.
  Seconds timeout{60};        // For each job.
  unsigned jobs = 0;          // Workers in the first pass; 0 for one a core.
  bool politeSurvey = false;  // Its workers give way to other processes, such as the window.
  uint64_t memoryBytes = 0;   // For a codec in each job; 0 for half of the machine's.
  std::optional<Spec>
      baseline{};  // The other rows, lossy ones too, are timed in pairs with its lossless one.

  // Whether a row may go through an excerpt, and be estimated from that. `Once` gives each row one
  // step, as large as `within` allows for all.
  enum class Estimates { Never, IfTooSlow, First, Once };
  Estimates estimates = Estimates::Never;
  std::optional<Seconds> within{};  // It ends by then, however far it has come.

  JobLimits limits() const { return {timeout, memoryBytes}; }
  bool operator==(const EngineSettings&) const = default;
};

struct Progress {
  enum class Phase { Survey, Sharpen, Refine, Wait, Search, Send };

  Phase phase = Phase::Survey;
  size_t done = 0;  // Rows that have a point, an exact size, or are ok.
  size_t total = 0;
  Seconds elapsed{0};
  Seconds left{0};

  double fraction() const;
};

// Called on the engine's threads, one call at a time.
struct EngineListener {
  std::function<void(const Row& row)> onRow{};
  std::function<void(const Progress&)> onProgress{};
  // Another machine cannot go on. Its rows stay as they have arrived, and the other machines' go on.
  std::function<void(const std::string& why)> onLost{};
};

// Takes those of `keys` that have no exact size in `store` through their data, and times those that are not
// steady, each on its dataset's machine. After a stop it returns at once, and writes nothing more.
void measureInto(ResultStore& store, const std::vector<RowKey>& keys, const EngineSettings& settings,
                 const EngineListener& listener = {}, const std::stop_token& stop = {});

// Marks those that are still pending as stopped.
void cancelPending(ResultStore& store, const std::vector<RowKey>& keys);

// Both, from scratch.
std::vector<Row> measure(const std::vector<RowKey>& keys, const EngineSettings& settings,
                         const EngineListener& listener = {}, const std::stop_token& stop = {});

}  // namespace packscope
