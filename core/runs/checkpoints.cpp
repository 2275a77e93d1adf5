#include "core/runs/checkpoints.h"

namespace packscope {

Checkpoints::Checkpoints(std::function<void()> save)
    : save_(std::move(save)), duringSurvey_([this](const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (isSurveying_ && !stop.stop_requested()) {
          saveIfDue();
          never_.wait_for(lock, stop, std::chrono::milliseconds(200), [] { return false; });
        }
      }) {}

EngineListener Checkpoints::listener(EngineListener next) {
  return {.onRow =
              [this, onRow = next.onRow](const Row& row) {
                if (onRow) onRow(row);
                const std::lock_guard lock(mutex_);
                hasNews_ = true;
                saveIfDue();
              },
          .onProgress =
              [this, onProgress = next.onProgress](const Progress& progress) {
                if (onProgress) onProgress(progress);
                const std::lock_guard lock(mutex_);
                if (progress.phase == Progress::Phase::Refine && std::exchange(isSurveying_, false))
                  saveIfDue(true);
              },
          .onLost = next.onLost};
}

void Checkpoints::saveIfDue(bool isDueAnyway) {
  const auto start = Clock::now();
  if (!hasNews_ || (start < due_ && !isDueAnyway)) return;
  hasNews_ = false;
  save_();
  // A long run writes less often, since a thousand nodes may share one file server.
  const Seconds pause = std::max<Seconds>(
      30 * (Clock::now() - start), std::clamp<Seconds>((start - start_) / 20, Seconds(0.5), Seconds(30)));
  due_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(pause);
}

}  // namespace packscope
