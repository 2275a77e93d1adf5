#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/os/descriptor.h"

namespace packscope {

// Enough to notice that a file was written to.
struct FileStamp {
  uint64_t bytes = 0;
  int64_t modifiedSeconds = 0;
  int64_t modifiedNanoseconds = 0;

  bool operator==(const FileStamp&) const = default;
};

// For a folder, the size of all its files and the time of the newest. None if `path` is not there.
std::optional<FileStamp> stampOf(const std::filesystem::path& path);

// A regular file, open for reading. Every failure is an Error that names it.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  uint64_t size() const { return size_; }
  void read(uint64_t offset, std::span<uint8_t> into) const;
  Descriptor release() { return std::move(descriptor_); }

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
  uint64_t size_ = 0;
};

// Fills `into`, or throws an Error that gives the file as `name`.
void readAt(const Descriptor& file, uint64_t offset, std::span<uint8_t> into, const std::string& name);

std::string readFile(const std::filesystem::path& path, uint64_t mostBytes);

}  // namespace packscope
