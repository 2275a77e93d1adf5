#include "core/worker/yardstick.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <mutex>

#include "core/os/scheduling.h"
#include "core/results/samples.h"

namespace packscope {
namespace {

volatile uint64_t keptAlive;

// Each step waits for the last, so a neighbour on the same core hardly slows it.
void multiplyInAChain() {
  uint64_t value = keptAlive;
  for (int i = 0; i < 10'000; ++i) {
    value = value * 6364136223846793005 + 1;
    asm volatile("" : "+r"(value));
  }
  keptAlive = value;
}

// As in an LZ codec, the steps are independent and fill the core, so a neighbour slows them as much as any.
void lookForMatches() {
  struct Tables {
    Tables() {
      uint32_t random = 1;
      for (uint8_t& byte : text) byte = (random = random * 1664525 + 1013904223) >> 30;
    }
    std::array<uint8_t, 16384> text{};
    std::array<uint16_t, 4096> places{};
  };
  alignas(4096) static Tables tables;
  uint64_t matches = 0;
  for (uint32_t i = 0; i < 16'000; ++i) {
    uint32_t here = 0;
    uint32_t there = 0;
    std::memcpy(&here, &tables.text[i], sizeof here);
    uint16_t& place = tables.places[here * 2654435761U >> 20];
    std::memcpy(&there, &tables.text[place], sizeof there);
    place = static_cast<uint16_t>(i);
    matches += here == there;
  }
  keptAlive = matches;
}

double secondsFor(auto loop) {
  const auto start = Clock::now();
  loop();
  return Seconds(Clock::now() - start).count();
}

double workOf(const Pace& pace) { return pace.clockSeconds * pace.crowding; }

}  // namespace

Pace Yardstick::take() {
  double clock = HUGE_VAL;
  double work = HUGE_VAL;
  for (int round = 0; round < 3; ++round) {  // The first warms the caches, and any may meet an interrupt.
    clock = std::min(clock, secondsFor(multiplyInAChain));
    work = std::min(work, secondsFor(lookForMatches));
  }
  const Pace now{clock, work / clock};
  const Pace& worse = now.crowding > last_.crowding ? now : last_;
  if (last_.crowding > 0 && (calmest_.crowding == 0 || worse.crowding < calmest_.crowding)) calmest_ = worse;
  return last_ = now;
}

void Yardstick::read() { kept_.push_back(take()); }

void Yardstick::readMemory(std::span<uint8_t> scratch) {
  const auto copy = [&] {
    std::memcpy(&scratch[yardstickCopyBytes], scratch.data(), yardstickCopyBytes);
    keptAlive = scratch[yardstickCopyBytes];
  };
  copy();  // What the codec has left in the caches must not count.
  copySeconds_.push_back(std::min(secondsFor(copy), secondsFor(copy)));
}

void Yardstick::awaitCalm(const Pace& calm) {
  // Half of a calm sample is worth waiting for, and half of a disturbed one is not.
  const Seconds patience(kept_.empty() ? 0.06 : isCalm(pace(), calm.crowding) ? 0.25 : 0);
  // A core of a slower kind may be calm by its own measure.
  const auto isAsCalm = [&](const Pace& now) {
    return isCalm(now, calm.crowding) && workOf(now) < 1.5 * workOf(calm);
  };
  const auto start = Clock::now();
  while (!(isAsCalm(take()) && isAsCalm(take())) && Clock::now() - start < patience) moveToNextCore();
  kept_.push_back(last_);
}

Pace Yardstick::pace() const {
  Pace pace{.copySeconds = medianOf(copySeconds_)};
  for (const Pace& reading : kept_) {
    pace.clockSeconds += reading.clockSeconds / static_cast<double>(kept_.size());
    pace.crowding = std::max(pace.crowding, reading.crowding);
  }
  return pace;
}

Pace learnCalmPace(const Pace& calmest) {
  constexpr size_t mostKept = 8;
  static std::mutex mutex;
  static std::vector<Pace> quickest;
  const std::lock_guard lock(mutex);
  if (calmest.crowding > 0)
    quickest.insert(std::ranges::upper_bound(quickest, workOf(calmest), {}, workOf), calmest);
  quickest.resize(std::min(quickest.size(), mostKept));
  if (quickest.empty()) return {};
  std::vector<Pace> byCrowding = quickest;
  std::ranges::sort(byCrowding, {}, &Pace::crowding);
  return byCrowding[byCrowding.size() > 2 ? 1 : 0];  // The very lowest may be a freak.
}

}  // namespace packscope
