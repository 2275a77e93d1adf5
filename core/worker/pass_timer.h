#pragma once

#include <cmath>
#include <span>

#include "core/os/scheduling.h"

namespace packscope {

// One rule for all codecs. The first pass warms up and is thrown away, unless it is so long that
// warming up is lost in it. Then passes are repeated in a batch long enough for the clock.
struct TimingRule {
  Seconds keepFirstPassAbove;
  Seconds shortestBatch;
};

constexpr TimingRule surveyRule{Seconds(0.02), Seconds(0.001)};
constexpr TimingRule refineRule{Seconds(0.03), Seconds(0.008)};

struct PassTime {
  double seconds;    // Less what other programs took.
  double lostShare;  // What they took.
};

// Returns the time that calling `call` on each index of `callSeconds` in turn takes, and fills in
// each call's part. `afterFirstPass` is not timed.
template <class TimeSource = Clock, class Meter = LostTimeMeter, class Call, class Check>
PassTime timePass(const TimingRule& rule, std::span<float> callSeconds, Call call, Check afterFirstPass) {
  const auto timeEachCall = [&] {
    const auto start = TimeSource::now();
    auto last = start;
    for (size_t i = 0; i < callSeconds.size(); ++i) {
      call(i);
      const auto now = TimeSource::now();
      callSeconds[i] = static_cast<float>(Seconds(now - last).count());
      last = now;
    }
    return Seconds(last - start);
  };

  const Meter firstPass;
  Seconds pass = timeEachCall();
  double lostShare = firstPass.share();
  pass *= 1 - lostShare;
  afterFirstPass();
  constexpr Seconds dwarfsReadingTheClock{10e-6};
  if (pass >= rule.keepFirstPassAbove && pass / callSeconds.size() >= dwarfsReadingTheClock)
    return {pass.count(), lostShare};

  for (Seconds batch{0}; batch < rule.shortestBatch;) {
    const auto repeats =
        static_cast<size_t>(std::ceil(1.2 * rule.shortestBatch / std::max(pass, Seconds(1e-9))));
    const Meter meter;
    const auto start = TimeSource::now();
    for (size_t repeat = 0; repeat < repeats; ++repeat) {
      for (size_t i = 0; i < callSeconds.size(); ++i) call(i);
    }
    batch = TimeSource::now() - start;
    lostShare = meter.share();
    batch *= 1 - lostShare;
    pass = batch / repeats;
  }
  // The first pass was cold. Where another is cheap, take the calls' parts from a warm one.
  if (pass < rule.shortestBatch) timeEachCall();
  return {pass.count(), lostShare};
}

}  // namespace packscope
