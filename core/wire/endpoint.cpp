#include "core/wire/endpoint.h"

#include <algorithm>

#include "core/base/hash.h"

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
                   const Hello& hello, const std::optional<CoderSetup>& coder)
    : stream_(stream),
      script_(script),
      sources_(std::move(sources)),
      schedule_(hello.schedule),
      crew_(hello.threads) {
  const uint64_t largest = script.largestPiece();
  for (unsigned i = 0; i < hello.threads; ++i)
    members_.push_back({coder ? std::make_unique<Coder>(*coder, largest) : nullptr,
                        std::vector<uint8_t>(coder ? largest : 0)});
  for (const uint64_t bytes : slotSizes(script, hello)) {
    slots_.push_back({std::vector<uint8_t>(
        std::max<size_t>(bytes, coder ? members_[0].coder->bound(bytes) : 0) + PACKSCOPE_INPUT_SLACK)});
  }
}

uint64_t Endpoint::memoryFor(const Script& script, const Hello& hello) {
  uint64_t bytes = script.largestPiece() * hello.threads;
  for (const uint64_t slot : slotSizes(script, hello)) bytes += slot + sizeof(Slot) + PACKSCOPE_INPUT_SLACK;
  return bytes;
}

// A piece that does not shrink travels raw, and its length says so.
void Endpoint::encode(Slot& slot, size_t piece, size_t member) {
  slot.wire = sources_[piece];
  if (Coder* coder = members_[member].coder.get()) {
    const auto room = std::span(slot.buffer).first(coder->bound(slot.wire.size()));
    const size_t size = coder->compress(slot.wire, room, script_.pieces[piece].shape);
    if (size < slot.wire.size()) slot.wire = room.first(size);
  }
  slot.ready = Clock::now();
}

void Endpoint::decode(const Slot& slot, size_t piece, size_t member) {
  const Script::Piece& expected = script_.pieces[piece];
  std::span<const uint8_t> bytes = slot.wire;
  if (Coder* coder = members_[member].coder.get(); coder && !bytes.empty() && bytes.size() < expected.bytes) {
    const auto restored = std::span(members_[member].restored).first(expected.bytes);
    coder->decompress(bytes, restored, expected.shape);
    bytes = restored;
  }
  if (bytes.size() != expected.bytes || xxh3(bytes) != expected.hash)
    throw Error("chunk {} arrived damaged: its XXH3 differs", piece);
}

void Endpoint::inWaves(size_t count, const std::function<void(size_t position, size_t member)>& work) {
  for (size_t first = 0; first < count; first += members_.size()) {
    const size_t end = std::min(count, first + members_.size());
    if (end == first + 1) {
      work(first, 0);  // Waking a thread would take longer than many a chunk does.
      continue;
    }
    for (size_t i = first; i < end; ++i)
      slotFor(i).done = crew_.start([work, i](size_t member) { work(i, member); });
    for (size_t i = first; i < end; ++i) slotFor(i).done.get();
  }
}

uint64_t Endpoint::send(size_t first, size_t count) {
  const auto work = [this, first](size_t position, size_t member) {
    encode(slotFor(position), first + position, member);
  };
  const bool overlap = schedule_ == Schedule::Pipelined && count > 1 && members_[0].coder;
  const auto startEncoding = [&](size_t position) {
    if (position < count)
      slotFor(position).done = crew_.start([work, position](size_t member) { work(position, member); });
  };
  if (overlap) {
    for (size_t i = 0; i < slots_.size(); ++i) startEncoding(i);
  } else if (members_[0].coder) {
    inWaves(count, work);
  }
  const auto allReady = Clock::now();
  uint64_t wireBytes = 0;
  for (size_t i = 0; i < count; ++i) {
    Slot& slot = slotFor(i);
    if (overlap) slot.done.get();
    const std::span<const uint8_t> wire = members_[0].coder ? slot.wire : sources_[first + i];
    stream_.send(FrameType::Chunk, wire, overlap ? slot.ready : allReady);
    wireBytes += wire.size();
    if (overlap) startEncoding(i + slots_.size());
  }
  return wireBytes;
}

uint64_t Endpoint::receive(size_t first, size_t count) {
  const auto work = [this, first](size_t position, size_t member) {
    decode(slotFor(position), first + position, member);
  };
  const bool overlap = schedule_ == Schedule::Pipelined && count > 1;
  uint64_t wireBytes = 0;
  for (size_t i = 0; i < count; ++i) {
    Slot& slot = slotFor(i);
    if (slot.done.valid()) slot.done.get();
    const auto room = std::span(slot.buffer).first(script_.pieces[first + i].bytes);
    slot.wire = room.first(stream_.receiveInto(FrameType::Chunk, room));
    wireBytes += slot.wire.size();
    if (overlap) slot.done = crew_.start([work, i](size_t member) { work(i, member); });
  }
  if (!overlap) inWaves(count, work);
  for (Slot& slot : std::span(slots_).first(std::min(count, slots_.size()))) {
    if (slot.done.valid()) slot.done.get();
  }
  return wireBytes;
}

}  // namespace packscope::wire
