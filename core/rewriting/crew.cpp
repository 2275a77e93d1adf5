#include "core/rewriting/crew.h"

#include "core/os/host.h"

namespace packscope {

ItemReader& Hand::readerOf(const ContentsPtr& contents) {
  // An input and its output are read in turn.
  if (readers_.size() >= 2 && !readers_.contains(contents)) readers_.clear();
  return readers_.try_emplace(contents, *contents, ReaderLimits{.stop = stop}).first->second;
}

std::span<uint8_t> Hand::roomFor(uint64_t bytes) {
  if (bytes > values_.size()) values_ = std::vector<uint8_t>(bytes);
  return std::span(values_).first(bytes);
}

std::span<uint8_t> Hand::read(const ContentsPtr& contents, const FoundItem& item, const Box& box) {
  const std::span<uint8_t> values = roomFor(arrayBytes(box.size, item.gridUnitBytes()));
  readerOf(contents).read(item, box, values);
  return values;
}

Crew::Crew(const std::stop_token& stop, unsigned mostHands) : stop_(stop) {
  for (unsigned number = 0; number < std::min(thisMachine().cores, mostHands); ++number)
    threads_.emplace_back([this, number](const std::stop_token& dismissed) { serve(dismissed, number); });
}

void Crew::serve(const std::stop_token& dismissed, unsigned number) {
  Hand hand(stop_);
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, dismissed, [&] { return next_ < end_ && number < hands_; })) {
    const uint64_t index = next_++;
    ++busy_;
    lock.unlock();
    std::function<void()> rest;
    try {
      rest = (*work_)(hand, index);
    } catch (...) {
      rest = [failure = std::current_exception()] { std::rethrow_exception(failure); };
    }
    lock.lock();
    --busy_;
    finished_[index] = std::move(rest);
    changed_.notify_all();
  }
}

void Crew::inOrder(uint64_t count, uint64_t bytesOfTask, const Work& work) {
  // A hand holds its task about five times over, with its reader and its worker.
  const uint64_t memoryBytes = std::min(thisMachine().memoryBytes / 2, 384 * MiB * size());
  const auto hands =
      static_cast<unsigned>(std::clamp<uint64_t>(memoryBytes / (5 * bytesOfTask + 1), 1, size()));
  const uint64_t ahead = bytesOfTask > 8 * MiB ? hands + 1 : 4 * hands;
  std::unique_lock lock(mutex_);
  work_ = &work;
  hands_ = hands;
  next_ = end_ = 0;
  try {
    for (uint64_t index = 0; index < count; ++index) {
      end_ = std::min(count, index + ahead);
      changed_.notify_all();
      changed_.wait(lock, [&] { return finished_.contains(index); });
      const std::function<void()> rest = std::move(finished_.extract(index).mapped());
      lock.unlock();
      if (stop_.stop_requested()) throw Error("it was stopped");
      if (rest) rest();
      lock.lock();
    }
  } catch (...) {
    if (!lock) lock.lock();
    end_ = 0;
    changed_.wait(lock, [&] { return busy_ == 0; });
    finished_.clear();
    throw;
  }
}

}  // namespace packscope
