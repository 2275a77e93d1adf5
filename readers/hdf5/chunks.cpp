#include "readers/hdf5/chunks.h"

namespace packscope::hdf5 {

std::vector<hsize_t> startOfChunk(const Dimensions& chunk, const Dimensions& position) {
  std::vector<hsize_t> start(chunk.size());
  std::ranges::transform(chunk, position, start.begin(), std::multiplies());
  return start;
}

uint64_t storedBytesOfChunk(hid_t dataset, const Dimensions& chunk, const Dimensions& position) {
  hsize_t bytes = 0;
  return H5Dget_chunk_storage_size(dataset, startOfChunk(chunk, position).data(), &bytes) < 0 ? 0 : bytes;
}

StoredChunk readStoredChunk(hid_t dataset, const Dimensions& chunk, const Dimensions& position,
                            uint64_t fileBytes, std::vector<uint8_t>& buffer) {
  size_t bytes = storedBytesOfChunk(dataset, chunk, position);
  if (bytes == 0) return {};
  if (bytes > fileBytes) throw Error("it is cut short or damaged: a chunk claims more than the file has");
  if (buffer.size() < bytes) buffer.resize(bytes);
  const std::vector<hsize_t> start = startOfChunk(chunk, position);
  uint32_t skipped = 0;
#if H5_VERS_MAJOR >= 2
  checked(H5Dread_chunk2(dataset, H5P_DEFAULT, start.data(), &skipped, buffer.data(), &bytes));
#else
  checked(H5Dread_chunk(dataset, H5P_DEFAULT, start.data(), &skipped, buffer.data()));
#endif
  return {std::span(buffer).first(bytes), skipped};
}

bool filtersEveryChunk(hid_t creation) {
  unsigned options = 0;
  return H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk_opts(creation, &options) >= 0 &&
         !(options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS);
}

// HDF5 1.10 cannot list them in one pass. It finds the nth by counting from the first, so with many it is
// quicker to ask for every place in turn.
void findWrittenChunks(hid_t dataset, ListedItem& item, Source& source) {
  const Dimensions& chunk = item.storedChunk;
  const Dimensions across = cellsAcross(item.dimensions, chunk);
  const uint64_t places = arrayBytes(across, 1);
  const Handle space(H5Dget_space(dataset));
  hsize_t count = 0;
  checked(H5Dget_num_chunks(dataset, space, &count));
  if (count >= places) return;

  std::vector<uint64_t> found;
  const auto tryPlace = [&](const Dimensions& position) {
    source.keepAlive();
    const bool isWritten =
        std::ranges::equal(position, across, std::less()) && storedBytesOfChunk(dataset, chunk, position) > 0;
    if (isWritten) found.push_back(indexAt(position, across));
    return isWritten;
  };
  constexpr uint64_t mostCounted = 20'000;
  for (hsize_t i = 0; i < count && count <= mostCounted && count * count / 50 < places; ++i) {
    std::vector<hsize_t> start(chunk.size());
    checked(H5Dget_chunk_info(dataset, space, i, start.data(), nullptr, nullptr, nullptr));
    Dimensions position(chunk.size());
    std::ranges::transform(start, chunk, position.begin(), std::divides());
    if (!tryPlace(position)) break;  // Some versions mix up the dimensions of an array that can grow.
  }
  if (found.size() < count) found.clear();
  constexpr uint64_t mostTried = 20'000'000;
  for (uint64_t i = 0; i < places && found.size() < count; ++i) {
    if (i == mostTried) {
      item.problem = fmt::format("its written chunks are strewn among more than the limit of {} places",
                                 formatCount(mostTried));
      return;
    }
    tryPlace(positionAt(i, across));
  }
  item.setWrittenChunks(std::move(found));
}

}  // namespace packscope::hdf5
