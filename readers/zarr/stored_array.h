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

}  // namespace packscope::zarr
