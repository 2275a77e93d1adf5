#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "core/reading/item_reader.h"
#include "core/worker/chunk_coding.h"

namespace packscope {

// The processes and buffers of one thread of a crew.
class Hand {
 public:
  explicit Hand(std::stop_token stopped) : stop(std::move(stopped)) {}

  // Valid until the next call.
  std::span<uint8_t> read(const ContentsPtr& contents, const FoundItem& item, const Box& box);
  std::span<uint8_t> roomFor(uint64_t bytes);  // The same buffer.
  ItemReader& readerOf(const ContentsPtr& contents);

  std::stop_token stop;
  ChunkEncoder encoder;
  std::vector<uint8_t> spare;

 private:
  std::vector<uint8_t> values_;
  std::map<ContentsPtr, ItemReader> readers_;
};

// A thread for each core. They last as long as it does, since their processes end with them.
class Crew {
 public:
  // More hands would wait for the one writer, and for the disk.
  explicit Crew(const std::stop_token& stop, unsigned mostHands = 32);

  // `work` returns what is left to do on the calling thread, which may be empty. That is done in order. Fewer
  // hands take part if each needs much memory. It throws what either threw first.
  using Work = std::function<std::function<void()>(Hand&, uint64_t index)>;
  void inOrder(uint64_t count, uint64_t bytesOfTask, const Work& work);

  const std::stop_token& stop() const { return stop_; }
  unsigned size() const { return threads_.size(); }

 private:
  void serve(const std::stop_token& dismissed, unsigned number);

  std::stop_token stop_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  const Work* work_ = nullptr;
  unsigned hands_ = 0;
  unsigned busy_ = 0;
  uint64_t next_ = 0;
  uint64_t end_ = 0;  // Of what may be started now.
  std::map<uint64_t, std::function<void()>> finished_;
  std::vector<std::jthread> threads_;
};

}  // namespace packscope
