#pragma once

#include "core/items/writer_protocol.h"
#include "readers/hdf5/filters.h"

// The filters of the output's datasets.
namespace packscope::hdf5 {

// Whether none is a plug-in.
bool isStock(const std::vector<Filter>& pipeline);
bool hasChecksum(const std::vector<Filter>& pipeline);

// Whether a new dataset gets the very filters of `dataset`, so that its chunks can be copied as they are.
// Some plug-ins cannot encode, or change their settings each time.
bool canKeepChunks(hid_t dataset);

// For chunks that the library compresses again: the old filters, or the shuffle and deflate in place of
// others.
std::vector<Filter> plainPipelineLike(const std::vector<Filter>& old);

// Finishes the chunks that come ready-made.
class ChunkFraming {
 public:
  ChunkFraming(const ArrayLayout& layout, uint64_t elementBytes, bool withChecksum);

  const std::vector<Filter>& pipeline() const { return pipeline_; }

  // Either `packed`, or what it has put into `buffer`.
  std::span<const uint8_t> framed(std::span<const uint8_t> packed, std::vector<uint8_t>& buffer) const;

 private:
  uint64_t chunkBytes_;
  bool isLz4_;
  std::vector<Filter> pipeline_;
};

}  // namespace packscope::hdf5
