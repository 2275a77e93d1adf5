#include "readers/archive/zip_directory.h"

#include "core/base/error.h"

namespace packscope {
namespace {

constexpr uint64_t endRecordBytes = 22;
constexpr uint64_t wideRecordsBytes = 56 + 20;  // Zip64's end record, and the record that leads to it.

template <class Number>
uint64_t fieldAt(std::string_view record, size_t offset) {
  Number value = 0;
  if (offset + sizeof value > record.size()) throw Error("it is damaged: its directory ends too soon");
  std::memcpy(&value, &record[offset], sizeof value);
  return value;
}

// A field that is too narrow is all ones, and has its value among the extra fields.
uint64_t headerOffsetIn(std::string_view entry, std::string_view extras) {
  const uint64_t offset = fieldAt<uint32_t>(entry, 42);
  for (size_t at = 0; offset == UINT32_MAX && at < extras.size();
       at += 4 + fieldAt<uint16_t>(extras, at + 2)) {
    if (fieldAt<uint16_t>(extras, at) != 1) continue;
    for (const size_t size : {20, 24}) at += fieldAt<uint32_t>(entry, size) == UINT32_MAX ? 8 : 0;
    return fieldAt<uint64_t>(extras, at + 4);
  }
  return offset;
}

}  // namespace

ZipDirectory::ZipDirectory(const FileView& file, uint64_t bytes) {
  const uint64_t tailStart = bytes - std::min(bytes, wideRecordsBytes + endRecordBytes + UINT16_MAX);
  const std::string tail = file.text(tailStart, bytes - tailStart);
  size_t at = tail.size() < endRecordBytes ? tail.npos : tail.rfind("PK\5\6", tail.size() - endRecordBytes);
  // If more of a zip follows, that was the end of one of its members, or of the zip before it.
  if (at == tail.npos ||
      tail.find("PK\3\4", at + endRecordBytes + fieldAt<uint16_t>(tail, at + 20)) != tail.npos)
    throw Error("it is cut short or damaged: the zip has no directory at its end");
  end = tailStart + at + endRecordBytes;
  directoryBytes = fieldAt<uint32_t>(tail, at + 12);
  uint64_t offset = fieldAt<uint32_t>(tail, at + 16);
  if (at >= wideRecordsBytes && tail.compare(at - wideRecordsBytes, 4, "PK\6\6") == 0) {
    at -= wideRecordsBytes;
    directoryBytes = fieldAt<uint64_t>(tail, at + 40);
    offset = fieldAt<uint64_t>(tail, at + 48);
  }
  if (directoryBytes > tailStart + at || offset > tailStart + at - directoryBytes)
    throw Error("it is damaged, or one part of a split zip: its directory lies outside it");
  directoryStart = tailStart + at - directoryBytes;
  start = directoryStart - offset;
}

std::map<uint64_t, uint32_t> ZipDirectory::checksums(const FileView& file) const {
  std::map<uint64_t, uint32_t> found;
  for (Cursor cursor(file, directoryStart); cursor.position() < directoryStart + directoryBytes;) {
    const std::string entry(cursor.take(46));
    if (!entry.starts_with("PK\1\2")) throw Error("it is damaged: its directory has something else in it");
    cursor.skip(fieldAt<uint16_t>(entry, 28));
    found[headerOffsetIn(entry, cursor.take(fieldAt<uint16_t>(entry, 30)))] = fieldAt<uint32_t>(entry, 16);
    cursor.skip(fieldAt<uint16_t>(entry, 32));
  }
  return found;
}

}  // namespace packscope
