#pragma once

#include <list>
#include <map>

#include "readers/hdf5/filters.h"

namespace packscope::hdf5 {

// Decodes a dataset's chunks several times as fast as the library does.
class ChunkReader {
 public:
  // `dataset` outlives it.
  ChunkReader(hid_t dataset, const ListedItem& item, uint64_t fileBytes);

  // Whether it knows all the filters, and there are some.
  bool isOfUse() const { return !filters_.empty(); }

  // Copies `part` of the chunk at `position` to `into`, which holds `box`. False for a chunk that is
  // unwritten, odd or damaged, which the library then explains.
  bool read(const Dimensions& position, const Box& part, const Box& box, std::span<uint8_t> into);

 private:
  bool decode(const Dimensions& position, std::span<uint8_t> into);
  std::span<const uint8_t> remembered(const Dimensions& position);

  struct Decoded {
    Dimensions position;
    std::vector<uint8_t> bytes;
  };

  hid_t dataset_;
  Dimensions grid_;
  Dimensions chunk_;
  uint64_t chunkBytes_;
  uint64_t fileBytes_;
  std::vector<Filter> filters_;
  std::vector<uint8_t> stored_;
  std::vector<uint8_t> between_[2];  // Two filters.
  std::vector<uint8_t> whole_;
  std::list<Decoded> recent_;  // Those that were read in part, the latest first.
  std::map<Dimensions, std::list<Decoded>::iterator> recentAt_;
};

}  // namespace packscope::hdf5
