// Needs: PACKAGE libarchive-dev CONDA libarchive HEADER archive.h LINK archive
// gzip, zstd, xz, bzip2, zip and tar. Its items are files, which Packscope opens in turn. One without a name
// is all that a compressed file holds.
#include <numeric>

#include "readers/archive/members.h"
#include "readers/archive/unpacked_stream.h"
#include "readers/archive/zip_directory.h"

namespace packscope {
namespace {

// By its first header's checksum, since old tars have no signature. That field counts as spaces.
bool startsLikeTar(std::span<const uint8_t> start) {
  if (start.size() < 512) return false;
  const std::string field(&start[148], &start[156]);
  const unsigned sum = std::accumulate(&start[0], &start[148], 8U * ' ') +
                       std::accumulate(&start[156], start.data() + 512, 0U);
  return std::strtoul(field.c_str(), nullptr, 8) == sum;
}

class Archive : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    const std::string start = source.file.text(0, std::min<uint64_t>(source.file.size(), 512));
    const bool isTar = startsLikeTar(asBytes(start));
    if (!isTar && start.starts_with("PK")) return listZips();
    if (!isTar && !UnpackedStream::methodAt(source.file, 0).empty()) return listStream();
    Members members(source.file, source.file.size(), false);
    while (std::optional<ListedItem> member = members.next()) add(std::move(*member), members);
  }

 private:
  // That `share` of the file ends with it.
  void add(ListedItem member, Members& members, double share = 1) {
    if (member.storedAs != "raw") {
      const uint64_t start = members.position();
      // A store's chunks mean nothing without its metadata.
      const bool isMetadata = member.name.ends_with(".json") || member.name.find(".z") != std::string::npos;
      if (!isMetadata && source.isOutOfTime(0, share)) return;
      ListedItem read;
      std::span<const uint8_t> piece;
      do {
        piece = members.unpack();
        source.spool(member, piece, members.position());
        read.marks.push_back({member.bytes, read.storedBytes = members.position() - start});
        member.isStartOnly = !piece.empty() && !isMetadata && source.isOutOfTime(member.bytes, share);
      } while (!piece.empty() && !member.isStartOnly);
      member.takeShareOf(read, 0);
    }
    source.add(std::move(member));
  }

  // A shard of PyTorch's distributed checkpoints is a zip for each tensor, end to end.
  void listZips() {
    const ZipDirectory last(source.file, source.file.size());
    if (last.start == 0) return listZip(last);
    std::vector<uint64_t> starts{source.file.size(), last.start};
    for (; starts.back() > 0; source.keepAlive())
      starts.push_back(ZipDirectory(source.file, starts.back()).start);
    std::ranges::reverse(starts);
    const size_t digits = std::to_string(starts.size() - 2).size();
    for (size_t i = 0; i + 1 < starts.size(); ++i)
      source.add(ListedItem::bytesAt(fmt::format("{:0{}}", i, digits), starts[i], starts[i + 1] - starts[i]));
  }

  void listZip(const ZipDirectory& directory) {
    const std::map<uint64_t, uint32_t> checksums = directory.checksums(source.file);
    if (checksums.empty()) return;
    Members members(source.file, directory.end, true);
    while (std::optional<ListedItem> member = members.next()) {
      const auto after = checksums.lower_bound(member->offset);
      // The library verifies those that it unpacks.
      if (member->storedAs == "raw" && after != checksums.begin())
        member->checksum.value = std::prev(after)->second;
      add(std::move(*member), members,
          after == checksums.end() ? 1
                                   : static_cast<double>(after->first) / static_cast<double>(directory.end));
    }
  }

  void listStream() {
    UnpackedStream stream(source.file);
    std::span<const uint8_t> unread = stream.next();
    uint64_t unpackedBytes = unread.size();
    std::vector<StoredMark> marks;
    const auto nextPiece = [&] {
      if (!unread.empty()) return std::exchange(unread, {});
      const StoredMark before{unpackedBytes, stream.packedBytes()};
      const std::span<const uint8_t> piece = stream.next();
      unpackedBytes += piece.size();
      // A decoder takes a whole block at once, and then gives it out in several pieces.
      if (stream.packedBytes() > before.storedBytes) marks.push_back(before);
      source.keepAlive();
      return piece;
    };
    std::vector<uint64_t> starts;
    const auto spool = [&](ListedItem member, const Members::NextPiece& next) {
      starts.push_back(member.offset);
      std::span<const uint8_t> piece;
      do {
        piece = next();
        source.spool(member, piece, stream.packedBytes());
        member.isStartOnly = !piece.empty() && source.isOutOfTime(member.bytes);
      } while (!piece.empty() && !member.isStartOnly);
      member.storedAs = stream.method();
      source.add(std::move(member));
    };

    if (startsLikeTar(unread)) {
      Members members(nextPiece);
      for (std::optional<ListedItem> member;
           !source.listing.isPartial && (member = members.next()) && !source.isOutOfTime();)
        spool(std::move(*member), [&] { return members.unpack(); });
    } else {
      spool({}, nextPiece);
    }
    if (source.listing.isPartial) return shareOut(stream.packedBytes(), marks, starts);
    // The checksum comes last. What follows the end of a tar is in no member, unless it only pads it.
    const uint64_t end = stream.packedBytes();
    bool isPadding = true;
    for (std::span<const uint8_t> piece; !(piece = stream.next()).empty(); source.keepAlive())
      isPadding &= std::ranges::max(piece) == 0;
    source.noteBytesAfter(stream.packedBytes());
    shareOut(isPadding ? stream.packedBytes() : end, marks, starts);
  }

  // Members of one stream have no sizes of their own, so each gets what was decoded for it. `marks` and
  // `starts` count the headers between them too.
  void shareOut(uint64_t storedBytes, const std::vector<StoredMark>& marks,
                const std::vector<uint64_t>& starts) {
    std::vector<ListedItem>& members = source.listing.items;
    ListedItem all;  // Without those headers.
    auto mark = marks.begin();
    for (size_t i = 0; i < members.size(); all.bytes += members[i++].bytes) {
      for (; mark != marks.end() && mark->bytes < starts[i] + members[i].bytes; ++mark)
        all.marks.push_back({all.bytes + mark->bytes - std::min(mark->bytes, starts[i]), mark->storedBytes});
    }
    all.marks.push_back({all.bytes, all.storedBytes = storedBytes});
    uint64_t offset = 0;
    for (ListedItem& member : members) member.takeShareOf(all, std::exchange(offset, offset + member.bytes));
  }
};

}  // namespace

PACKSCOPE_READER(Archive)

}  // namespace packscope
