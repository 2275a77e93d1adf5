#pragma once

#include <algorithm>
#include <memory>

#include "core/base/text.h"
#include "core/items/reader_protocol.h"
#include "readers/support/file_view.h"

// A reader is a small program for one family of formats. It throws an Error with the cause, and Packscope
// adds the file's name. Packscope also checks that each item lies within its file, and leaves out the empty
// ones.
namespace packscope {

// A file or, for a format that is a folder, the files in it.
class Source {
 public:
  virtual ~Source() = default;

  FileView file;
  std::vector<reader_protocol::NamedSize> folder;  // In the order of their names.
  uint64_t inputBytes = 0;                         // Of the user's whole input.
  NewPages newPages;
  TimeSlot time;
  bool isStartOnly = false;  // The rest of the file is not unpacked yet, so items may reach beyond its end.
  Listing listing;

  // For a library that insists on a name. It is never the user's, in which some would see a URL or options.
  std::string path();

  // One of `folder`, if it is there.
  std::optional<FileView> open(const std::string& name);

  void add(ListedItem item);
  // Whether to stop for a preview, having spooled so much of an item, or to pass over the next one. That
  // `share` of the file ends with it. A yes marks the listing as partial.
  bool isOutOfTime(uint64_t spooledBytes = 0, double share = 1);
  void leaveOut(std::string_view name, std::string_view why);
  // Names what the file has beyond the end of its format.
  void noteBytesAfter(uint64_t end);

  // Appends to an item that is known only once it is decoded. Until `item` is added, no other may be spooled.
  // `packedBytes` is how much of the file it took so far.
  void spool(ListedItem& item, std::span<const uint8_t> bytes, uint64_t packedBytes = UINT64_MAX);

  // A reader that shows no sign of life is ended. Adding and spooling are such signs.
  virtual void keepAlive() {}

 private:
  virtual FileView openInFolder(const std::string& name) = 0;
  virtual Descriptor openSpool() = 0;

  Descriptor copy_;
  Descriptor spool_;
  uint64_t spoolStart_ = 0;
  uint64_t spooledBytes_ = 0;
};

class Reader {
 public:
  explicit Reader(Source& opened) : source(opened) {}
  Reader(const Reader&) = delete;
  virtual ~Reader() = default;

  // Adds the items to the source.
  virtual void list() = 0;

  // Fills `into` with a box of the grid of an item that it listed as decoded, perhaps in another process.
  virtual void read(const ListedItem& /*item*/, const Box& /*box*/, std::span<uint8_t> /*into*/) {}

  // Of an item that it listed with stored chunks. 0 for one that was never written.
  virtual uint64_t storedBytesOfChunk(const ListedItem& /*item*/, const Dimensions& /*position*/) {
    return 0;
  }

  // Of an item that it listed with a checksum. Throws an Error if that is wrong.
  virtual void verify(const ListedItem& /*item*/) {}

  // Only for a Writer.
  virtual std::string write(const std::string& /*request*/, std::span<const uint8_t> /*data*/) { return {}; }

 protected:
  Source& source;
};

std::unique_ptr<Reader> makeReader(Source& source);

#define PACKSCOPE_READER(Class) \
  std::unique_ptr<Reader> makeReader(Source& source) { return std::make_unique<Class>(source); }

// Calls `work`, and has any Error say what it was about.
template <class Work>
auto about(std::string_view kind, std::string_view name, Work work) try {
  return work();
} catch (const reader_protocol::PastLimit&) {
  throw;
} catch (const Error& failure) {
  throw Error("the {} '{}': {}", kind, name.substr(0, 100), failure.what());
}

// Libraries report damage and what they do not support in the same way. Only their words tell which it is.
[[noreturn]] void throwLibraryError(std::string_view library, std::string_view cause,
                                    std::string_view subject = "it");

// Fills `into` from the chunks that `box` meets. `decode` gives a whole chunk, even at the array's edge.
void readFromChunks(const Box& box, const Dimensions& chunk, std::span<uint8_t> into,
                    const std::function<std::span<const uint8_t>(const Dimensions& position)>& decode);

}  // namespace packscope
