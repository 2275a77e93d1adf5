#pragma once

#include "readers/support/reader.h"
#include "readers/zarr/metadata.h"

namespace packscope::zarr {

// The chunks of an array, which lie in the files of its folder. Positions count chunks.
class StoredArray : public Array {
 public:
  StoredArray(Array array, std::string folder, Source& source)
      : Array(std::move(array)), folder_(std::move(folder)), source_(source) {}

  struct Written {
    std::vector<uint64_t> numbers;  // Of the chunks, in C order.
    uint64_t storedBytes = 0;
  };
  Written findWritten();

  // 0 for one that was never written.
  uint64_t storedBytesAt(const Dimensions& position);
  // Little-endian and in C order, with the fill value if it was never written.
  std::string elementsAt(const Dimensions& position);
  // The same, of any part of the array.
  void read(const Box& box, std::span<uint8_t> into);
  // Of a chunk that was written, in C order.
  std::vector<std::string> textsAt(const Dimensions& position);

 private:
  struct Place {
    uint64_t offset;
    uint64_t bytes;
  };

  std::optional<Place> placeInShard(Dimensions position);
  std::optional<std::string> decodedAt(const Dimensions& position, uint64_t mostBytes);

  std::string folder_;
  Source& source_;
  std::string shardKey_;
  std::optional<FileView> shardFile_;
  std::string shardIndex_;
};

// With the slash at its end, and empty at the root.
inline std::string folderOf(const std::string& name) { return name.substr(0, name.rfind('/') + 1); }

// Whether that file describes a group or an array. Of a migrated array's two, only the newer does.
bool isMetadata(Source& source, const std::string& name);

// A file of metadata or attributes. Both are empty if it is not there.
struct JsonFile {
  JsonFile(Source& source, const std::string& name);

  std::string text;
  JsonHeader json;
};

}  // namespace packscope::zarr
