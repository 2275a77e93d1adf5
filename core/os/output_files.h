#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "core/os/descriptor.h"
#include "core/os/signals.h"

namespace packscope {

// A pipe, a device or one of this program's own descriptors, such as /dev/stdout.
bool isWrittenInPlace(const std::filesystem::path& path);

// Unless it is written in place, the file holds what it held before until commit(), and then all that was
// written. Every failure is an Error that names it.
class OutputFile {
 public:
  struct Options {
    bool mayReplace = true;
    bool isDurable = true;                  // commit() waits for the disk, as it does whenever it replaces.
    bool endsOnInterrupt = false;           // See RemovalOnInterrupt.
    std::optional<struct stat> original{};  // Whose owner, mode and times it gets.
    bool isSecret = false;                  // Only its owner may read it.
  };

  OutputFile(std::filesystem::path path, const Options& options);
  OutputFile(const OutputFile&) = delete;
  ~OutputFile();

  bool isTerminal() const;
  bool isInPlace() const { return draft_.empty(); }
  // False if a pipe's reader has all that it wants, as `head` does.
  bool write(std::span<const uint8_t> bytes);
  void commit();

 private:
  std::filesystem::path path_;
  Options options_;
  std::filesystem::path draft_;
  std::optional<RemovalOnInterrupt> removal_;
  Descriptor file_;
};

void writeFileAtomically(const std::filesystem::path& path, std::string_view content);

// Throws what writeFileAtomically would, as far as that can be known before the work is done.
void checkWritable(const std::filesystem::path& path);

// With its parents, unless it is there.
void createFolder(const std::filesystem::path& path);

// The file that writing to `path` replaces. A link stays a link, even to a file that is not there yet.
std::filesystem::path targetOf(const std::filesystem::path& path);

// 1 for /dev/stdout, /dev/fd/1 and links to them.
std::optional<int> ownDescriptorAt(const std::filesystem::path& path);

// Whether both lead to one regular file, however they are spelt, or will once it is written.
bool isSameFile(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace packscope
