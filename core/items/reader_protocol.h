#pragma once

#include "core/base/error.h"
#include "core/items/item.h"
#include "core/items/time_slot.h"
#include "core/os/channel.h"

// What crosses the channel to a reader. Each request gets any number of Alive, WantFile and WantSpool, and
// then one of the last four. Both ends come from one build.
namespace packscope::reader_protocol {

// So much unpacking or nesting costs the whole file, not only the member that reached the limit.
struct PastLimit : Error {
  using Error::Error;
};

enum class Kind : uint8_t {
  Open,
  List,  // It opens the file too.
  Read,
  Weigh,   // Done then has in `bytes` what the box takes of its stored chunks.
  Verify,  // The item's checksum.
  Write,   // For a writer: `text` is as in writer_protocol.h, and so is that of Done. A frame of bytes
           // follows.
  File,
  Alive,
  WantFile,
  WantSpool,
  Done,
  Data,
  Failed,
  PastLimit
};

struct NamedSize {
  std::string name;
  uint64_t bytes = 0;
};

struct Frame {
  Kind kind = Kind::Done;
  std::string text{};  // The file that is wanted, or the cause of a failure.

  // Open, List and File, which bring a descriptor.
  uint64_t offset = 0;
  uint64_t bytes = 0;
  std::vector<NamedSize> folder{};
  uint64_t inputBytes = 0;
  NewPages newPages{};
  TimeSlot time{};  // For listing.
  bool isStartOnly = false;

  Listing listing{};          // Done after List. A request about an item has it here.
  Box box{};                  // Read and Weigh. The bytes follow Data, as a frame of their own.
  uint64_t microseconds = 0;  // Data: the processor's time to decode them.

  std::vector<uint8_t> encode() const;
  static Frame decode(std::span<const uint8_t> bytes);
};

}  // namespace packscope::reader_protocol
