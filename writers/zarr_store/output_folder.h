#pragma once

#include <filesystem>
#include <span>

#include "readers/support/reader.h"

namespace packscope::zarr {

// Whether a file of that name, which may have slashes, lies within its folder.
bool isSafeName(std::string_view name);

// A new folder, and new files in and below it. Every failure is an Error with the cause.
class OutputFolder {
 public:
  // With an empty path it only counts.
  explicit OutputFolder(const std::filesystem::path& path);

  void write(const std::string& name, std::span<const uint8_t> bytes) { writeAt(name, 0, bytes); }
  void writeAt(const std::string& name, uint64_t offset, std::span<const uint8_t> bytes);
  void copy(Source& source, const reader_protocol::NamedSize& file);
  uint64_t bytes() const { return bytes_; }
  // Some file systems tell only now that they are full.
  void closeFile();

 private:
  void openFile(const std::string& name);

  Descriptor folder_;
  Descriptor file_;
  std::string fileName_;
  uint64_t bytes_ = 0;
};

}  // namespace packscope::zarr
