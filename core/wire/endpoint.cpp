#include "core/wire/endpoint.h"

#include <algorithm>

#include <asio/packaged_task.hpp>
#include <asio/post.hpp>
#include <asio/thread_pool.hpp>

#include "core/base/hash.h"
#include "core/os/scheduling.h"

namespace packscope::wire {
namespace {

// The largest piece that each slot has to hold. A serial end holds a whole burst at once.
std::vector<uint64_t> slotSizes(const Script& script, const Hello& hello) {
  std::vector<uint64_t> sizes;
  script.forEachBurst([&](const Script::Burst& burst, size_t first) {
    for (size_t i = 0; i < burst.count; ++i) {
      const size_t slot = hello.schedule == Schedule::Serial ? i : i % buffersFor(hello.threads);
      sizes.resize(std::max(sizes.size(), slot + 1));
      sizes[slot] = std::max(sizes[slot], script.pieces[first + i].bytes);
    }
  });
  return sizes;
}

}  // namespace

Endpoint::Endpoint(FrameStream& stream, const Script& script, std::vector<std::span<const uint8_t>> sources,
                   const Hello& hello, const std::optional<CoderSetup>& coder, SharedInAdvance shared)
    : stream_(stream),
      script_(script),
      sources_(std::move(sources)),
      schedule_(hello.schedule),
      shared_(std::move(shared)),
      isSequential_(coder && coder->steps.areSequential(hello.hasBase)),
      pool_(std::make_unique<asio::thread_pool>(hello.threads)) {
  const uint64_t largest = script.largestPiece();
  workplaces_.resize(hello.threads);
  for (Workplace& place : workplaces_) {
    if (!coder) break;
    place.restored.resize(largest);
    if (!shared_.dictionaries) {
      place.coders.push_back(std::make_unique<Coder>(*coder, largest));
      continue;
    }
    for (const std::vector<uint8_t>& dictionary : shared_.dictionaries->forHalf)
      place.coders.push_back(std::make_unique<Coder>(*coder, largest, dictionary));
  }
  for (const uint64_t bytes : slotSizes(script, hello)) {
    slots_.push_back({std::vector<uint8_t>(std::max<size_t>(bytes, coder ? coderFor(0, 0).bound(bytes) : 0) +
                                           PACKSCOPE_INPUT_SLACK)});
  }
}

Endpoint::~Endpoint() = default;

Coder& Endpoint::coderFor(size_t piece, size_t thread) {
  return *workplaces_[thread].coders[shared_.dictionaries ? Dictionaries::halfOf(piece) : 0];
}

void Endpoint::restart() {
  if (isSequential_) coderFor(0, 0).restart();
}

std::future<void> Endpoint::inPool(std::function<void(size_t thread)> task) {
  return asio::post(*pool_, std::packaged_task<void()>([this, task = std::move(task)] {
    thread_local const size_t thread = [this] {
      lowerThreadPriority();  // The thread that feeds the link must not wait behind a codec.
      return threadsSeen_++;
    }();
    task(thread);
  }));
}

uint64_t Endpoint::memoryFor(const Script& script, const Hello& hello) {
  uint64_t bytes = script.largestPiece() * hello.threads;
  for (const uint64_t slot : slotSizes(script, hello)) bytes += slot + sizeof(Slot) + PACKSCOPE_INPUT_SLACK;
  return bytes;
}

// A piece that does not shrink travels raw, and its length says so, unless later ones build on it.
void Endpoint::encode(Slot& slot, size_t piece, size_t thread) {
  slot.wire = sources_[piece];
  if (hasCoder()) {
    Coder& coder = coderFor(piece, thread);
    const auto room = std::span(slot.buffer).first(coder.bound(slot.wire.size()));
    const size_t size = coder.compress(slot.wire, room, script_.pieces[piece].shape, baseOf(piece));
    if (size < slot.wire.size() || isSequential_) slot.wire = room.first(size);
  }
  slot.ready = Clock::now();
}

void Endpoint::decode(const Slot& slot, size_t piece, size_t thread) {
  const Script::Piece& expected = script_.pieces[piece];
  std::span<const uint8_t> bytes = slot.wire;
  if (hasCoder() && !bytes.empty() && (bytes.size() < expected.bytes || isSequential_)) {
    const auto restored = std::span(workplaces_[thread].restored).first(expected.bytes);
    coderFor(piece, thread).decompress(bytes, restored, expected.shape, baseOf(piece));
    bytes = restored;
  }
  if (bytes.size() != expected.bytes || xxh3(bytes) != expected.hash)
    throw Error("chunk {} arrived damaged: its XXH3 differs", piece);
}

void Endpoint::inWaves(size_t count, const std::function<void(size_t position, size_t thread)>& work) {
  for (size_t first = 0; first < count; first += workplaces_.size()) {
    const size_t end = std::min(count, first + workplaces_.size());
    if (end == first + 1) {
      work(first, 0);  // Waking a thread would take longer than many a chunk does.
      continue;
    }
    for (size_t i = first; i < end; ++i)
      slotFor(i).done = inPool([work, i](size_t thread) { work(i, thread); });
    for (size_t i = first; i < end; ++i) slotFor(i).done.get();
  }
}

uint64_t Endpoint::send(size_t first, size_t count) {
  const auto work = [this, first](size_t position, size_t thread) {
    encode(slotFor(position), first + position, thread);
  };
  const bool overlap = schedule_ == Schedule::Pipelined && count > 1 && hasCoder();
  const auto startEncoding = [&](size_t position) {
    if (position < count)
      slotFor(position).done = inPool([work, position](size_t thread) { work(position, thread); });
  };
  if (overlap) {
    for (size_t i = 0; i < slots_.size(); ++i) startEncoding(i);
  } else if (hasCoder()) {
    inWaves(count, work);
  }
  const auto allReady = Clock::now();
  uint64_t wireBytes = 0;
  for (size_t i = 0; i < count; ++i) {
    Slot& slot = slotFor(i);
    if (overlap) slot.done.get();
    const std::span<const uint8_t> wire = hasCoder() ? slot.wire : sources_[first + i];
    stream_.send(FrameType::Chunk, wire, overlap ? slot.ready : allReady);
    wireBytes += wire.size();
    if (overlap) startEncoding(i + slots_.size());
  }
  return wireBytes;
}

uint64_t Endpoint::receive(size_t first, size_t count) {
  const auto work = [this, first](size_t position, size_t thread) {
    decode(slotFor(position), first + position, thread);
  };
  const bool overlap = schedule_ == Schedule::Pipelined && count > 1;
  uint64_t wireBytes = 0;
  for (size_t i = 0; i < count; ++i) {
    Slot& slot = slotFor(i);
    if (slot.done.valid()) slot.done.get();
    const uint64_t bytes = script_.pieces[first + i].bytes;
    const auto room =
        std::span(slot.buffer).first(isSequential_ ? slot.buffer.size() - PACKSCOPE_INPUT_SLACK : bytes);
    slot.wire = room.first(stream_.receiveInto(FrameType::Chunk, room));
    wireBytes += slot.wire.size();
    if (overlap) slot.done = inPool([work, i](size_t thread) { work(i, thread); });
  }
  if (!overlap) inWaves(count, work);
  for (Slot& slot : std::span(slots_).first(std::min(count, slots_.size()))) {
    if (slot.done.valid()) slot.done.get();
  }
  return wireBytes;
}

}  // namespace packscope::wire
