#include "readers/support/reader.h"

#include <algorithm>

#include "core/os/temporary_file.h"

namespace packscope {

std::string Source::path() {
  if (file.isWholeFile()) return pathOf(file.descriptor());
  if (!copy_) {
    copy_ = createTemporaryFile();
    for (Cursor cursor(file); cursor.left() > 0; keepAlive())
      appendToTemporary(copy_, asBytes(cursor.take(std::min(cursor.left(), MiB))));
  }
  return pathOf(copy_);
}

std::optional<FileView> Source::open(const std::string& name) {
  if (!std::ranges::binary_search(folder, name, {}, &reader_protocol::NamedSize::name)) return std::nullopt;
  return openInFolder(name);
}

void Source::add(ListedItem item) {
  if (listing.items.size() == mostItems)
    throw reader_protocol::PastLimit("it holds more than the limit of {} items", formatCount(mostItems));
  constexpr size_t longestName = 1000;
  item.name.resize(std::min(item.name.size(), longestName));
  if (item.bytes == 0 && item.elementBytes > 0 && arrayBytes(item.dimensions, 1) > 1)
    leaveOut(item.name, "nothing was ever written to it");
  listing.items.push_back(std::move(item));
  keepAlive();
}

bool Source::isOutOfTime(uint64_t spooledBytes, double share) {
  const bool hasEnough =
      spooledBytes ? spooledBytes >= MiB : spooledBytes_ >= MiB || listing.items.size() >= 256;
  if (!hasEnough || !time.forWork(share).hasPassed()) return false;
  return listing.isPartial = true;
}

void Source::leaveOut(std::string_view name, std::string_view why) {
  listing.notes.push_back(name.empty() ? std::string(why)
                                       : fmt::format("'{}' is left out: {}", name.substr(0, 100), why));
}

void Source::noteBytesAfter(uint64_t end) {
  if (end < file.size())
    listing.notes.push_back(
        fmt::format("left out: {} after its end", counted(file.size() - end, "byte", "bytes")));
}

void Source::spool(ListedItem& item, std::span<const uint8_t> bytes, uint64_t packedBytes) {
  if (!spool_) spoolStart_ = sizeOf(spool_ = openSpool());
  if (std::exchange(item.where, ListedItem::Where::InSpool) != ListedItem::Where::InSpool) {
    item.offset = spoolStart_ + spooledBytes_;
    item.bytes = 0;
  }
  item.bytes += bytes.size();
  spooledBytes_ += bytes.size();
  const auto isTooMuch = [](uint64_t unpacked, uint64_t packed) {
    return unpacked > freelyUnpackedBytes && unpacked / mostExpansion > packed;
  };
  if (isTooMuch(spooledBytes_, packedBytes) || isTooMuch(spoolStart_ + spooledBytes_, inputBytes)) {
    throw reader_protocol::PastLimit("it expands past the limit: beyond {}, to more than {} times its size",
                                     formatExactSize(freelyUnpackedBytes), mostExpansion);
  }
  appendToTemporary(spool_, bytes);
  keepAlive();
}

void throwLibraryError(std::string_view library, std::string_view cause, std::string_view subject) {
  if (cause.empty()) throw Error("{} cannot read {}, and does not say why", library, subject);
  const auto says = [words = lowercase(cause)](std::initializer_list<const char*> phrases) {
    return std::ranges::any_of(phrases, [&](const char* phrase) { return words.find(phrase) != words.npos; });
  };
  if (says({"unsupported", "not supported", "unimplemented", "not implemented", "not handle",
            "not configured", "no support", "not built", "notimplemented", "not compiled"}))
    throw Error("{} has something that {} does not read: {}", subject, library, cause);
  if (says({"out of memory", "insufficient memory", "memory allocation", "not allocate", "can't allocate"}))
    throw std::bad_alloc();
  throw Error("{} is cut short or damaged: {}", subject, cause);
}

void readFromChunks(const Box& box, const Dimensions& chunk, std::span<uint8_t> into,
                    const std::function<std::span<const uint8_t>(const Dimensions&)>& decode) {
  forEachCell(box, chunk, [&](const Dimensions& position, const Box& part) {
    Box stored{position, chunk};
    for (size_t i = 0; i < chunk.size(); ++i) stored.start[i] *= chunk[i];
    copyPart(part, stored, decode(position), box, into);
  });
}

}  // namespace packscope
