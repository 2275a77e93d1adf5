#pragma once

#include <functional>
#include <stop_token>

#include "core/base/units.h"
#include "core/measuring/row.h"

namespace packscope {

struct EngineSettings {
  Seconds refineBudget{10};   // For all rows together.
  Seconds timeout{60};        // For each job.
  unsigned jobs = 0;          // Workers in the survey; 0 for one a core.
  bool politeSurvey = false;  // Its workers give way to other processes, such as the window.
  uint64_t memoryBytes = 0;   // For a codec in each job; 0 for half of the machine's.

  JobLimits limits() const { return {timeout, memoryBytes}; }
};

struct Progress {
  enum class Phase { Survey, Refine, Search, Send };

  Phase phase = Phase::Survey;
  size_t done = 0;  // Rows surveyed, or rows that are ok.
  size_t total = 0;
  Seconds elapsed{0};
  Seconds left{0};

  double fraction() const;
  std::string text() const;  // "Surveying: 41 of 62 · 12 s left"
};

// Called on the engine's threads, one call at a time.
struct EngineListener {
  std::function<void(size_t index, const Row& row)> onRow{};
  std::function<void(const Progress&)> onProgress{};
};

// Surveys the rows that are pending, refines those that are not steady, and returns them all. After
// a stop it returns at once, with the rows that it did not reach cancelled.
std::vector<Row> measure(std::vector<Row> rows, const EngineSettings& settings,
                         const EngineListener& listener = {}, const std::stop_token& stop = {});

}  // namespace packscope
