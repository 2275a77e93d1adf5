#pragma once

#include <deque>

#include "core/measuring/engine.h"

namespace packscope {

// Which row goes through its data next, and through how much of it. Every row first gets a small excerpt.
// Then they grow towards the whole, the cheap ones near the frontier first. Time is passed in, so tests can
// script it.
class FirstPass {
 public:
  struct Step {
    size_t row;
    uint64_t excerptBytes;  // 0 for all of the data.
  };

  // It looks after the rows at `indices`. `rows` is read again at each call, as results arrive.
  FirstPass(const std::vector<RowPtr>& rows, std::vector<size_t> indices, const EngineSettings& settings,
            size_t workers);

  // One that should take no longer than `most`, of a row that has none under way.
  std::optional<Step> next(Seconds most);
  // Returns whether that is the row's outcome. Otherwise it is tried on another amount of data.
  bool end(const Step& step, Status status);

  bool isTooSlow(size_t row) const;
  bool hasWorkLeft() const;
  // Until all have their exact sizes, with one worker.
  Seconds timeWanted() const;

 private:
  struct State {
    bool isBusy = false;
    bool hasTimedOut = false;
    bool takesNoExcerpt = false;
    uint64_t triedBytes = 0;
  };

  Seconds costOf(const Step& step) const;
  std::optional<Step> stepOf(size_t index, Seconds most) const;
  void planWave(Seconds most);

  const std::vector<RowPtr>& rows_;
  std::vector<size_t> indices_;
  const EngineSettings& settings_;
  Seconds firstLook_;  // For each row.
  std::vector<State> states_;
  std::deque<size_t> wave_;
};

}  // namespace packscope
