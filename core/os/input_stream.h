#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "core/os/descriptor.h"

namespace packscope {

// A file, a pipe or a device, read from where it stands. Failures are Errors that give only the cause.
class InputStream {
 public:
  explicit InputStream(const std::filesystem::path& path);

  // These give less than they are asked for only at the end.
  size_t read(std::span<uint8_t> into);
  std::string_view peek(size_t bytes);  // Valid until the next call.
  uint64_t skip(uint64_t bytes);

  // Counted from where it stood when it was opened.
  uint64_t position() const { return position_; }

  bool isTerminal() const;
  // As it was when it was opened, if it is a regular file. Only those have the functions below.
  const std::optional<struct stat>& regular() const { return regular_; }
  uint64_t size() const;
  void seek(uint64_t position);
  // Leaves the position as it is, so any thread may call it.
  size_t readAt(uint64_t position, std::span<uint8_t> into) const;
  // Whether `path` still names this file, and nothing was written to it.
  bool isUnchangedAt(const std::filesystem::path& path) const;

 private:
  size_t readFromFile(std::span<uint8_t> into, std::optional<off_t> offset = {}) const;

  Descriptor file_;
  std::optional<struct stat> regular_;
  off_t start_ = 0;
  uint64_t position_ = 0;
  std::string peeked_;
};

}  // namespace packscope
