#include "readers/hdf5/chunk_reader.h"

#include "readers/hdf5/chunks.h"
#include "readers/unpackers/fletcher32.h"

namespace packscope::hdf5 {
namespace {

constexpr size_t checksumBytes = sizeof(uint32_t);

// Takes it off their end.
bool verifyChecksum(std::span<const uint8_t>& bytes) {
  if (bytes.size() < checksumBytes) return false;
  uint32_t sum = 0;
  std::memcpy(&sum, bytes.last(checksumBytes).data(), checksumBytes);
  bytes = bytes.first(bytes.size() - checksumBytes);
  return sum == fletcher32(bytes);
}

// Whether `part` lies unbroken in `box`.
bool isOneRun(const Box& part, const Box& box) {
  const auto [side, other] = std::mismatch(part.size.rbegin(), part.size.rend(), box.size.rbegin());
  return side == part.size.rend() ||
         std::all_of(side + 1, part.size.rend(), [](uint64_t n) { return n == 1; });
}

}  // namespace

ChunkReader::ChunkReader(hid_t dataset, const ListedItem& item, uint64_t fileBytes)
    : dataset_(dataset),
      grid_(item.grid()),
      chunk_(item.storedChunk),
      chunkBytes_(arrayBytes(chunk_, item.elementBytes)),
      fileBytes_(fileBytes) {
  const Handle creation(H5Dget_create_plist(dataset));
  if (chunk_.empty() || chunkBytes_ > largestStoredChunk || !filtersEveryChunk(creation)) return;
  filters_ = pipelineOf(creation);
  if (!std::ranges::all_of(filters_,
                           [](const Filter& f) { return f.id == H5Z_FILTER_FLETCHER32 || canUndo(f); }))
    filters_.clear();
}

bool ChunkReader::read(const Dimensions& position, const Box& part, const Box& box, std::span<uint8_t> into) {
  Box stored{position, chunk_};
  for (size_t i = 0; i < chunk_.size(); ++i) stored.start[i] *= chunk_[i];
  if (part == stored && isOneRun(part, box)) {
    uint64_t first = 0;
    for (size_t i = 0; i < chunk_.size(); ++i) first = first * box.size[i] + part.start[i] - box.start[i];
    return decode(position, into.subspan(first * (into.size() / box.count()), chunkBytes_));
  }
  std::span<const uint8_t> bytes;
  if (part != overlapOf(stored, Box::whole(grid_))) {
    bytes = remembered(position);
  } else if (whole_.resize(chunkBytes_); decode(position, whole_)) {
    bytes = whole_;
  }
  if (!bytes.empty()) copyPart(part, stored, bytes, box, into);
  return !bytes.empty();
}

std::span<const uint8_t> ChunkReader::remembered(const Dimensions& position) {
  constexpr uint64_t mostBytes = 64 * MiB;
  constexpr size_t mostChunks = 10'000;
  if (const auto found = recentAt_.find(position); found != recentAt_.end()) {
    recent_.splice(recent_.begin(), recent_, found->second);
    return recent_.front().bytes;
  }
  std::vector<uint8_t> bytes;
  if (recent_.size() >= std::clamp<size_t>(mostBytes / chunkBytes_, 1, mostChunks)) {
    bytes = std::move(recent_.back().bytes);
    recentAt_.erase(recent_.back().position);
    recent_.pop_back();
  }
  bytes.resize(chunkBytes_);
  if (!decode(position, bytes)) return {};
  recent_.push_front({position, std::move(bytes)});
  recentAt_[position] = recent_.begin();
  return recent_.front().bytes;
}

bool ChunkReader::decode(const Dimensions& position, std::span<uint8_t> into) try {
  const StoredChunk chunk = readStoredChunk(dataset_, chunk_, position, fileBytes_, stored_);
  std::span<const uint8_t> bytes = chunk.bytes;
  if (bytes.empty()) return false;
  for (size_t i = filters_.size(), turn = 0; i-- > 0;) {
    if (chunk.skippedFilters >> i & 1) continue;
    if (filters_[i].id == H5Z_FILTER_FLETCHER32) {
      if (!verifyChecksum(bytes)) return false;
      continue;
    }
    std::span<uint8_t> room = into;
    if (i > 0) {
      std::vector<uint8_t>& between = between_[turn++ % 2];
      between.resize(chunkBytes_ + checksumBytes);  // netCDF adds its checksum first.
      room = between;
    }
    bytes = room.first(undo(filters_[i], bytes, room));
  }
  if (bytes.size() != into.size()) return false;
  if (bytes.data() != into.data()) std::ranges::copy(bytes, into.begin());
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace packscope::hdf5
