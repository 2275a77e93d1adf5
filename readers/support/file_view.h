#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>

#include "core/os/descriptor.h"

namespace packscope {

inline std::span<const uint8_t> asBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

// A file, which may be a stretch of an archive. Reading past its end throws an Error.
class FileView {
 public:
  FileView() = default;
  FileView(Descriptor file, uint64_t offset, uint64_t size)
      : file_(std::move(file)), offset_(offset), size_(size) {}

  uint64_t size() const { return size_; }
  void need(uint64_t offset, uint64_t bytes) const;
  std::string text(uint64_t offset, uint64_t bytes) const;
  // Throws an Error that speaks of `what` if it is longer than `mostBytes`.
  std::string wholeText(std::string_view what, uint64_t mostBytes) const;

  bool isWholeFile() const;
  const Descriptor& descriptor() const { return file_; }

 private:
  Descriptor file_;
  uint64_t offset_ = 0;
  uint64_t size_ = 0;
};

// Reads a file in small steps.
class Cursor {
 public:
  explicit Cursor(const FileView& file, uint64_t position = 0) : file_(file), position_(position) {}

  uint64_t position() const { return position_; }
  uint64_t left() const { return file_.size() - position_; }
  void skip(uint64_t bytes);

  // Valid until the next call.
  std::string_view take(uint64_t bytes);

  // Little-endian.
  template <class Number>
  Number number() {
    Number value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

 private:
  const FileView& file_;
  uint64_t position_;
  uint64_t bufferStart_ = 0;
  std::string buffer_;
};

}  // namespace packscope
