#pragma once

#include <filesystem>
#include <span>
#include <stop_token>
#include <vector>

#include "core/os/files.h"
#include "core/os/shared_bytes.h"

namespace packscope {

// Holds what had to be unpacked or received before it could be listed.
class Spool {
 public:
  const Descriptor& forAppending();
  uint64_t size() const;
  void shrinkTo(uint64_t bytes);

  // Once nothing more is appended. A small one then gives up its descriptor, of which a process may hold few.
  void settle();
  FilePlace open() const;

 private:
  Descriptor file_;
  std::unique_ptr<SharedBytes> settled_;
};

// A file on a disk, or a stretch of one or of a spool.
struct StoredFile {
  std::string name;  // In its folder or archive.
  std::string path{};
  const Spool* spool = nullptr;
  uint64_t offset = 0;
  uint64_t bytes = 0;
  uint32_t crc32 = 0;        // Of a member that a zip stores as it is. PyTorch may leave it 0.
  bool isStartOnly = false;  // The rest is not unpacked.

  FilePlace open() const;
  std::string textAt(uint64_t place, uint64_t mostBytes) const;
  std::string start(uint64_t mostBytes) const { return textAt(0, mostBytes); }
  // Reads all of it, and throws an Error if that does not match its CRC.
  void verify(const std::stop_token& stop) const;
};

// The files of a folder or an archive, in the order of their names.
struct FileTree {
  std::vector<StoredFile> files;

  const StoredFile* find(std::string_view name) const;
  // Those whose names start so.
  std::span<const StoredFile> under(std::string_view prefix) const;
};

struct FolderWalk {
  FileTree tree;
  // Files that are reached by another name as well, which is the one that counts.
  std::vector<bool> isAlias;
  size_t skipped = 0;  // Links to folders or to nothing, pipes and devices.
  FileStamp stamp{};
};

// Throws an Error that names the folder.
FolderWalk walkFolder(const std::filesystem::path& folder, const std::stop_token& stop);

// `name` as it stands in a file, without any "./". Throws an Error if it leads out of that file's folder.
std::string confinedName(const std::string& name);

// The file of that name in the folder of the file at `path`. Throws an Error if a link leads elsewhere.
StoredFile fileBeside(const std::filesystem::path& path, const std::string& name);

}  // namespace packscope
