#include "writers/zarr_store/chunk_files.h"

#include "readers/support/file_view.h"

namespace packscope::zarr {

ChunkFiles::ChunkFiles(OutputFolder& output, std::string folder, const std::string& metadata)
    : output_(output),
      folder_(std::move(folder)),
      array_(parseArray(parseJsonObject(metadata, "its new metadata")).value_or(Array())) {}

void ChunkFiles::put(const Dimensions& position, std::span<const uint8_t> packed) {
  std::string framed;
  for (const Codec& codec : array_.codecs) {
    if (codec.name != "lz4" && !codec.isChecksum()) continue;
    if (framed.empty()) framed.assign(reinterpret_cast<const char*>(packed.data()), packed.size());
    if (codec.isChecksum()) {
      codec.addChecksum(framed);
    } else {
      const auto bytes = static_cast<uint32_t>(arrayBytes(array_.chunk, array_.elementBytes));
      framed.insert(0, reinterpret_cast<const char*>(&bytes), sizeof bytes);
    }
    packed = asBytes(framed);
  }
  if (array_.shard.empty()) return output_.write(folder_ + array_.keyOf(position), packed);
  putInShard(position, packed);
}

void ChunkFiles::finish() {
  while (!unfinished_.empty()) writeIndex(unfinished_.begin());
}

void ChunkFiles::putInShard(Dimensions position, std::span<const uint8_t> stored) {
  const Dimensions across = cellsAcross(array_.shard, array_.chunk);
  const Dimensions outer = takeShardPosition(position, across);
  const auto shard = unfinished_.try_emplace(outer).first;
  std::vector<Entry>& entries = shard->second;
  entries.push_back({indexAt(position, across), endOf(entries), stored.size()});
  output_.writeAt(folder_ + array_.keyOf(outer), entries.back().offset, stored);
  const Box covered = boxOfCells({outer, Dimensions(outer.size(), 1)}, array_.shape, array_.shard);
  if (entries.size() == cellsMeeting(covered, array_.chunk).count()) writeIndex(shard);
}

void ChunkFiles::writeIndex(Shards::iterator shard) {
  std::string index(arrayBytes(cellsAcross(array_.shard, array_.chunk), indexEntryBytes), '\xFF');
  for (const Entry& entry : shard->second) {
    const uint64_t place[]{entry.offset, entry.bytes};
    std::memcpy(&index[entry.number * indexEntryBytes], place, indexEntryBytes);
  }
  if (array_.isIndexBigEndian) swapWords({reinterpret_cast<uint8_t*>(index.data()), index.size()}, 8);
  for (const Codec& checksum : array_.indexCodecs) checksum.addChecksum(index);
  output_.writeAt(folder_ + array_.keyOf(shard->first), array_.indexComesFirst ? 0 : endOf(shard->second),
                  asBytes(index));
  unfinished_.erase(shard);
}

uint64_t ChunkFiles::endOf(const std::vector<Entry>& entries) const {
  if (!entries.empty()) return entries.back().offset + entries.back().bytes;
  return array_.indexComesFirst ? array_.indexBytes() : 0;
}

}  // namespace packscope::zarr
