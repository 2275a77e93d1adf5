#pragma once

#include <functional>
#include <future>
#include <optional>

#include "core/wire/frames.h"
#include "core/wire/messages.h"
#include "core/worker/coder.h"

namespace asio {
class thread_pool;
}

namespace packscope::wire {

// What both ends hold before the first piece.
struct SharedInAdvance {
  std::shared_ptr<const Dictionaries> dictionaries{};
  std::vector<const uint8_t*> bases{};  // For each piece, if there is a base.
};

// One end of the pipeline that the transfer model describes. It runs codecs, so it lives in a worker.
class Endpoint {
 public:
  // `sources` has the bytes of each piece that this end sends. Without a `coder`, all travels raw.
  Endpoint(FrameStream& stream, const Script& script, std::vector<std::span<const uint8_t>> sources,
           const Hello& hello, const std::optional<CoderSetup>& coder, SharedInAdvance shared);
  ~Endpoint();

  // About what an endpoint's buffers take.
  static uint64_t memoryFor(const Script& script, const Hello& hello);

  // Before each replay of the script.
  void restart();
  // Both return the bytes on the wire. Receiving returns once every piece is decoded and verified.
  uint64_t send(size_t first, size_t count);
  uint64_t receive(size_t first, size_t count);

 private:
  struct Slot {
    std::vector<uint8_t> buffer;
    std::span<const uint8_t> wire{};
    Clock::time_point ready{};
    std::future<void> done{};
  };
  // What one thread of the pool works with.
  struct Workplace {
    std::vector<std::unique_ptr<Coder>> coders;  // One for each dictionary.
    std::vector<uint8_t> restored;
  };

  Slot& slotFor(size_t position) { return slots_[position % slots_.size()]; }
  bool hasCoder() const { return !workplaces_[0].coders.empty(); }
  Coder& coderFor(size_t piece, size_t thread);
  const uint8_t* baseOf(size_t piece) const { return shared_.bases.empty() ? nullptr : shared_.bases[piece]; }
  void encode(Slot& slot, size_t piece, size_t thread);
  void decode(const Slot& slot, size_t piece, size_t thread);
  std::future<void> inPool(std::function<void(size_t thread)> task);
  void inWaves(size_t count, const std::function<void(size_t position, size_t thread)>& work);

  FrameStream& stream_;
  const Script& script_;
  std::vector<std::span<const uint8_t>> sources_;
  Schedule schedule_;
  SharedInAdvance shared_;
  bool isSequential_;
  std::vector<Workplace> workplaces_;
  std::vector<Slot> slots_;
  std::atomic<size_t> threadsSeen_ = 0;
  std::unique_ptr<asio::thread_pool> pool_;  // Last, so that its threads end before what they use.
};

}  // namespace packscope::wire
