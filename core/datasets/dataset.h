#pragma once

#include <packscope/codec.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "codecs/filters/spread.h"
#include "core/datasets/identity.h"
#include "core/datasets/input_request.h"
#include "core/items/item.h"
#include "core/os/files.h"
#include "core/os/shared_bytes.h"

namespace packscope {

// An item of a dataset. Those that a sample passes over have no messages.
struct DatasetItem : Item {
  size_t index = 0;  // Among the input's contents.
  uint64_t messages = 0;
  uint64_t measuredBytes = 0;

  // Where in its grid the measured bytes lie, unless they are all of it in its own order: box after box, and
  // in each cell after cell. A saved run does not keep them.
  std::vector<Box> boxes{};
  Dimensions cell{};
  // Then each message is a whole cell in C order, with the fill value or zeros beyond the array's edges.
  bool isPadded = false;
  filters::Spread spread{};    // Of its floats. A saved run does not keep their limits.
  std::string whyNotFloats{};  // If the user named that type for a file that is more than its values.
};

constexpr uint64_t mostMessages = uint64_t{1} << 24;
constexpr uint64_t mostChunks = uint64_t{1} << 21;  // Unless there are more messages than that.

struct Contents;

enum class CallKind : uint8_t { HostToDevice, DeviceToHost, Launch, Sync };

std::string_view nameOf(CallKind kind);

struct Call {
  CallKind kind;
  uint64_t bytes;
  double gapSeconds;  // Since the call before returned, in the local run without the recorder.

  bool operator==(const Call&) const = default;
};

// The bytes to measure, as messages that lie end to end. Of a large input it holds a sample.
struct Dataset : DatasetIdentity {
  std::string formerName;  // In a saved run, where --resume has given its name to other bytes.
  std::string title;
  std::string description;
  std::filesystem::path source;
  uint64_t measuredBytes = 0;
  std::vector<Call> calls;  // Of a trace. The calls with bytes are the messages, in order.
  std::string notRecorded;  // What the recorder of a trace has missed, in words.

  std::vector<DatasetItem> items;       // In the order of their messages. A trace has none.
  std::optional<uint64_t> storedBytes;  // What the measured bytes take in the user's files.
  uint64_t containerBytes =
      0;  // What those files take besides, which no codec changes. 0 for some of their items.
  unsigned numberBytes = 0;  // If its untyped bytes seem to be numbers of that size.
  bool isOpened = false;     // Whether a reader gave any of them.
  bool isTotal = false;      // It stands for several, and has nothing else but a name, a cutting and a site.

  // Above 0 if there was no time to read the sample that was asked for. Its rows are then only estimates,
  // whose sizes may be off by so much more, as a logarithm. `totalBytes` may be a guess.
  double previewError = 0;

  // Set if it stands for whole files that the recipe of its cutting's format takes.
  struct Rewriting {
    std::string source;         // What they are: "npy", "hdf5", "netcdf3", "zarr2", "zarr3" or "parquet".
    uint64_t bytesNow = 0;      // What they take.
    uint64_t dataBytes = 0;     // Of all their items, with no padding.
    uint64_t framingBytes = 0;  // What the recipe writes besides the compressed chunks or pages.
    std::vector<std::string> copied{};  // The items that it copies as they are, which the dataset is without.

    // Its framing is then only that of the input, until a plan has been measured.
    bool isForApply() const { return source != "npy" && source != "parquet"; }
  };
  std::optional<Rewriting> rewriting;

  InputRequest asked;  // What gives this dataset again, with its one cutting and from any folder.

  // Where the measured bytes are, with the base's behind them. A saved run has neither.
  std::shared_ptr<const SharedBytes> copy;
  bool isInPlace = false;  // `source` itself is measured.
  FileStamp stamp;         // Of `source`, when it was read.

  std::shared_ptr<const Contents> contents;  // Of the whole input, or else of its region.

  const std::string& inputName() const { return formerName.empty() ? name : formerName; }

  bool hasBytes() const { return copy || isInPlace; }
  bool isRemote() const { return site && site->source; }
  bool canBeMeasured() const { return hasBytes() || isRemote(); }
  FilePlace open() const;
  void read(uint64_t offset, std::span<uint8_t> into) const;

  // With more, a row keeps only their sum, and a transfer cannot be simulated.
  bool hasFewMessages() const { return messages.size() <= mostChunks; }
  bool hasFloats() const;  // Only those can move within an error bound.
  bool isTrace() const { return !calls.empty(); }
  bool isPreview() const { return previewError > 0; }
  bool isSample() const { return measuredBytes < totalBytes; }
  std::string sampleText() const;  // "a 128 MiB sample of 5.00 GB"
  std::string sizeText() const;    // "5.73 MB in 44 transfers"
};

using DatasetPtr = std::shared_ptr<const Dataset>;

inline bool isSameDataset(const DatasetPtr& one, const DatasetPtr& other) {
  return one && other ? *one == *other : one == other;
}

// What follows the input's name in that of a dataset: "/t2m[0,2:5]". `item` counts if each is alone.
std::string partInName(const Reading& reading, const std::string& item);
// Without that.
std::string nameOfInput(const Dataset& dataset, const Reading& reading);

// A sentence, if the input has shrunk, changed or vanished since it was read.
std::optional<std::string> changeSinceReading(const Dataset& dataset);

// Finds the message that holds a byte, for offsets that only grow.
class MessageCursor {
 public:
  explicit MessageCursor(const std::vector<Message>& messages) : message_(messages.begin()) {}

  const Message& moveTo(uint64_t offset) {
    while (offset >= start_ + message_->bytes) start_ += message_++->bytes;
    return *message_;
  }
  uint64_t start() const { return start_; }

 private:
  std::vector<Message>::const_iterator message_;
  uint64_t start_ = 0;
};

// "4 KiB" or "whole".
std::string chunkText(uint64_t chunkBytes);

struct Chunk {
  uint64_t offset;
  uint64_t bytes;
  const Message* message;
};

// No chunk spans two messages. With a `chunkBytes` of 0 each message is one chunk. Chunks point
// into `messages`.
uint64_t countChunks(uint64_t messageBytes, uint64_t chunkBytes);
uint64_t countChunks(const std::vector<Message>& messages, uint64_t chunkBytes);
std::vector<Chunk> cutIntoChunks(const std::vector<Message>& messages, uint64_t chunkBytes);

}  // namespace packscope
