#pragma once

#include <map>

#include "readers/zarr/metadata.h"
#include "writers/zarr_store/output_folder.h"

namespace packscope::zarr {

// Puts an array's compressed chunks into their files or shards, with what its codecs add around them.
class ChunkFiles {
 public:
  // `metadata` is the new array's, and `folder` ends in a slash.
  ChunkFiles(OutputFolder& output, std::string folder, const std::string& metadata);

  void put(const Dimensions& position, std::span<const uint8_t> packed);
  // Completes the shards that still lack chunks.
  void finish();

 private:
  struct Entry {
    uint64_t number;  // Within its shard.
    uint64_t offset;
    uint64_t bytes;
  };
  using Shards = std::map<Dimensions, std::vector<Entry>>;

  void putInShard(Dimensions position, std::span<const uint8_t> stored);
  void writeIndex(Shards::iterator shard);
  uint64_t endOf(const std::vector<Entry>& entries) const;

  OutputFolder& output_;
  std::string folder_;
  Array array_;
  Shards unfinished_;
};

}  // namespace packscope::zarr
