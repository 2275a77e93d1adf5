#pragma once

#include <condition_variable>
#include <thread>

#include "core/measuring/engine.h"

namespace packscope {

// Has a run saved now and then while it is measured, for a small share of the time. Refining waits for it, so
// that it disturbs no sample. The survey does not, so that rows are saved even while a slow one goes on.
class Checkpoints {
 public:
  explicit Checkpoints(std::function<void()> save);

  // For the engine. It passes everything on to `next`.
  EngineListener listener(EngineListener next);

 private:
  void saveIfDue(bool isDueAnyway = false);

  std::function<void()> save_;
  std::mutex mutex_;
  std::condition_variable_any never_;
  bool hasNews_ = false;
  bool isSurveying_ = true;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_ = start_;
  std::jthread duringSurvey_;
};

}  // namespace packscope
