#pragma once

#include <filesystem>
#include <functional>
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

  void add(const FileStamp& file);  // To that of a folder.
  bool operator==(const FileStamp&) const = default;
};

struct FolderEntry {
  enum class Kind { File, Folder, Other };

  Kind kind;  // A link to a file is one too.
  bool isLink;
  const std::string& name;  // With its path within the folder.
  FileStamp stamp{};
  std::pair<uint64_t, uint64_t> identity{};  // The same for all names of a file.
};

// Visits all that is in a folder and below it, in no order. Links to folders are not followed, so a loop
// cannot trap it. Throws an Error that names the folder that cannot be read.
void forEachEntry(const std::filesystem::path& folder, const std::function<void(const FolderEntry&)>& visit);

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
void writeAt(const Descriptor& file, uint64_t offset, std::span<const uint8_t> bytes,
             const std::string& name);

std::string readFile(const std::filesystem::path& path, uint64_t mostBytes);

}  // namespace packscope
