#include "core/items/reader_protocol.h"

#include <cstring>

namespace packscope::reader_protocol {
namespace {

// One list of the fields serves both directions.
template <class Archive, class Value>
void pass(Archive& archive, Value& value) {
  const auto all = [&](auto&... fields) { (pass(archive, fields), ...); };
  if constexpr (std::is_trivially_copyable_v<Value>) {
    archive.bytes(&value, sizeof value);
  } else if constexpr (requires { value.data(); }) {
    archive.length(value);
    if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
      archive.bytes(value.data(), value.size() * sizeof value[0]);
    } else {
      for (auto& element : value) pass(archive, element);
    }
  } else if constexpr (requires { value.kind; }) {
    all(value.kind, value.text, value.offset, value.bytes, value.folder, value.inputBytes,
        value.newPages.layout, value.newPages.pageBytes, value.time, value.isStartOnly, value.listing.items,
        value.listing.notes, value.listing.isPartial, value.box.start, value.box.size, value.microseconds);
  } else if constexpr (requires { value.where; }) {
    all(value.name, value.type, value.dimensions, value.elementBytes, value.isFortranOrder, value.fill,
        value.bytes, value.storedBytes, value.storedAs, value.where, value.offset, value.locator,
        value.swappedWordBytes, value.storedChunk, value.parts, value.framingOfNewPages, value.problem,
        value.isStartOnly, value.meaning, value.written, value.marks, value.checksum, value.axes,
        value.packing);
  } else if constexpr (requires { value.heading; }) {
    all(value.name, value.unit, value.heading, value.coordinate, value.latitudes, value.first, value.step);
  } else if constexpr (requires { value.role; }) {
    all(value.role, value.unit, value.missing, value.lowestValid, value.highestValid, value.scale);
  } else {
    all(value.name, value.bytes);
  }
}

struct Writing {
  std::vector<uint8_t> written;

  void bytes(const void* start, size_t count) {
    written.insert(written.end(), static_cast<const uint8_t*>(start),
                   static_cast<const uint8_t*>(start) + count);
  }
  void length(const auto& list) {
    const size_t count = list.size();
    bytes(&count, sizeof count);
  }
};

struct Reading {
  std::span<const uint8_t> rest;

  void need(size_t count) const {
    if (count > rest.size()) throw Error("its reader gave an answer that makes no sense");
  }
  void bytes(void* into, size_t count) {
    need(count);
    if (count) std::memcpy(into, rest.data(), count);
    rest = rest.subspan(count);
  }
  void length(auto& list) {
    size_t count = 0;
    bytes(&count, sizeof count);
    need(count);
    list.resize(count);
  }
};

}  // namespace

std::vector<uint8_t> Frame::encode() const {
  Writing archive;
  pass(archive, *this);
  return std::move(archive.written);
}

Frame Frame::decode(std::span<const uint8_t> bytes) {
  Reading archive{bytes};
  Frame frame;
  pass(archive, frame);
  return frame;
}

}  // namespace packscope::reader_protocol
