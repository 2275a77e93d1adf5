#pragma once

#include "core/items/writer_protocol.h"
#include "readers/support/reader.h"

// A writer is a small program that makes a new file from its source. It is run as a reader is, and like one
// it throws an Error with the cause and calls keepAlive() during long work. Packscope compresses the chunks,
// checks the output, and removes it after a failure.
namespace packscope {

class Writer : public Reader {
 public:
  using Reader::Reader;

  // Throws an Error that names what the output cannot hold.
  virtual Outline outline() = 0;

  // Makes `path` with all but the chunks of `layouts`. Without `withFilters`, nothing in it may need a
  // plug-in.
  virtual void begin(const std::filesystem::path& path, std::vector<ArrayLayout> layouts,
                     bool withFilters) = 0;

  // A whole chunk, with its padding. Each comes once at most, and in no order that a writer can rely on.
  virtual void put(size_t layout, const Dimensions& position, std::span<const uint8_t> packed) = 0;

  // Closes the output, and throws if any of it could not be written. Chunks may be missing.
  virtual void end() = 0;

  // Only of Zarr: the bytes that begin() would write. It writes none.
  virtual uint64_t weigh(std::vector<ArrayLayout> /*layouts*/, bool /*withFilters*/) { return 0; }

 private:
  void list() final {}
  std::string write(const std::string& request, std::span<const uint8_t> data) final;
};

#define PACKSCOPE_WRITER PACKSCOPE_READER

}  // namespace packscope
