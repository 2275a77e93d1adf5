#pragma once

#include "writers/support/writer.h"
#include "writers/zarr_store/chunk_files.h"

namespace packscope::zarr {

// What the writers of Zarr have in common, once begin() has filled it in.
class StoreWriter : public Writer {
 public:
  using Writer::Writer;

  void put(size_t layout, const Dimensions& position, std::span<const uint8_t> packed) final {
    laidOut.at(layout).put(position, packed);
  }

  void end() final {
    for (ChunkFiles& array : laidOut) {
      array.finish();
      source.keepAlive();
    }
    output.value().closeFile();
  }

  uint64_t weigh(std::vector<ArrayLayout> layouts, bool withFilters) final {
    begin({}, std::move(layouts), withFilters);
    end();
    return output.value().bytes();
  }

 protected:
  OutputFolder& start(const std::filesystem::path& path) {
    laidOut.clear();
    return output.emplace(path);
  }

  std::optional<OutputFolder> output;
  std::vector<ChunkFiles> laidOut;  // One for each layout.
};

// "" or "group/array/", for the name that a reader gives an array.
inline std::string folderOfArray(const std::string& name) { return name.empty() ? name : name + '/'; }

}  // namespace packscope::zarr
