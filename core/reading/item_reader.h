#pragma once

#include "core/reading/contents.h"
#include "core/reading/forecast.h"

namespace packscope {

// Reads parts of items, little-endian. Throws an Error with the cause.
class ItemReader {
 public:
  explicit ItemReader(const Contents& contents, const ReaderLimits& limits = {})
      : spool_(contents.uncropped().spool), stop_(limits.stop), readers_(limits) {}

  // From now on, reading throws TooSlow if so many bytes would not be read in time.
  void expect(uint64_t bytes, const TimeSlot& time) { forecast_.emplace(time, bytes); }

  // A box of the item's grid.
  void read(const FoundItem& item, const Box& box, std::span<uint8_t> into);
  // Whole elements, from a byte on.
  void read(const FoundItem& item, uint64_t offset, std::span<uint8_t> into);

  // What a box takes in the user's files.
  double storedBytesOf(const FoundItem& item, const Box& box);

  // For an item that was read whole. A checksum that covers more is verified once half of that is read.
  void verifyChecksums(const FoundItem& item);

  Seconds decodingTime() const { return readers_.decodingTime(); }
  bool isStopped() const { return stop_.stop_requested(); }

 private:
  const Spool& spool_;
  std::stop_token stop_;
  Readers readers_;
  std::optional<Forecast> forecast_;
  const void* openFor_ = nullptr;
  FilePlace open_;
  // By its file and its place there, how much more has to be read first.
  std::map<std::pair<const StoredFile*, uint64_t>, uint64_t> untilVerified_;
};

// So much is read at a time.
constexpr uint64_t pieceBytes = 16 * MiB;

}  // namespace packscope
