#pragma once

#include "core/datasets/dataset.h"
#include "core/items/writer_protocol.h"
#include "core/reading/contents.h"

namespace packscope {

// Drives the writer that makes a new file of some contents. It throws an Error with the cause.
class FileWriter {
 public:
  FileWriter(const Contents& contents, FileFormat format, const std::stop_token& stop);

  Outline outline() { return ask({{"op", "outline"}}); }
  uint64_t weigh(const std::vector<ArrayLayout>& layouts, bool withFilters) {
    return ask({{"op", "weigh"}, {"layouts", layouts}, {"withFilters", withFilters}});
  }
  void begin(const std::filesystem::path& path, const std::vector<ArrayLayout>& layouts, bool withFilters);
  void put(const std::vector<PutChunk>& chunks, std::span<const uint8_t> bytes);
  void end() { ask({{"op", "end"}}); }

 private:
  Json ask(const Json& request, std::span<const uint8_t> bytes = {});

  StoredFile root_{};
  Origin origin_;
  Readers processes_;
};

// An array that can be given other chunks and another codec.
struct SourceArray {
  const FoundItem* found;
  WritableArray written;
  DatasetItem item;  // As an error bound sees it.
  bool hasWholeSpread = false;
};

// One file or store that is to be rewritten. Opening it throws an Error that names what cannot be carried.
struct SourceFile {
  SourceFile(const std::filesystem::path& path, FileFormat wanted, const std::stop_token& stop);

  FileFormat format() const;
  // Of an array in so many chunks: their index, and their checksums.
  uint64_t framingOf(const SourceArray& array, uint64_t chunks) const;

  std::optional<FileStamp> stamp;
  ContentsPtr contents;
  Dialect dialect = Dialect::Hdf5;
  std::vector<SourceArray> arrays{};
  std::unique_ptr<FileWriter> writer{};  // It has given its outline, and can write once.
};

// The formats that it can be rewritten in, its own first. None unless it is one file or store that a writer
// takes.
std::vector<FileFormat> formatsOfFile(const Contents& contents);
std::vector<FileFormat> formatsOf(const FoundItem& item);

// What a new HDF5 or NetCDF file holds besides its arrays' chunks and their index. Throws an Error.
uint64_t otherBytesOf(const SourceFile& source, bool withFilters, const std::stop_token& stop);

}  // namespace packscope
