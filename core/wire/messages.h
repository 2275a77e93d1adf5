#pragma once

#include <span>

#include "core/transfer/pipeline.h"
#include "core/transfer/workload.h"

// The payloads of docs/reference/real-link.md's protocol. Parsing throws an Error that names the cause.
namespace packscope::wire {

constexpr uint64_t protocolVersion = 1;
constexpr uint64_t protocolRevision = 2;
constexpr size_t largestHello = 1024;
constexpr size_t longestToken = 256;
constexpr unsigned mostWireThreads = 64;

struct Hello {
  std::string token;
  std::string spec;  // "none" for raw.
  unsigned threads = 1;
  Schedule schedule = Schedule::Pipelined;
  uint64_t paceBytesPerSecond = 0;
  uint64_t machine = 0;
  bool hasBase = false;

  std::vector<uint8_t> encode() const;
  static Hello parse(std::span<const uint8_t> bytes);
};

struct Welcome {
  uint64_t machine = 0;  // Equal at both ends if they share their cores.

  std::vector<uint8_t> encode() const;
  static Welcome parse(std::span<const uint8_t> bytes);
};

// What both ends will do, sent before the clock starts.
struct Script {
  struct Burst {
    Step::Kind kind;  // Upload, Download or Sync.
    size_t count;
  };
  struct Piece {
    uint64_t bytes;
    Shape shape;
    uint64_t hash;
  };

  std::vector<Burst> bursts;
  std::vector<Piece> pieces;  // The chunks of all bursts, in order.

  uint64_t largestPiece() const;

  // Calls `visit(burst, first piece's index)` for each burst.
  template <class Visit>
  void forEachBurst(Visit visit) const {
    size_t first = 0;
    for (const Burst& burst : bursts) visit(burst, std::exchange(first, first + burst.count));
  }

  std::vector<uint8_t> encode() const;
  static Script parse(std::span<const uint8_t> bytes);
};

// The steps that the transfer model takes on a route without a GPU.
Script scriptOf(const Dataset& dataset, uint64_t chunkBytes, Schedule schedule);

}  // namespace packscope::wire
