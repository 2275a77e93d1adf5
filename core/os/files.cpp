#include "core/os/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>
#include <vector>

#include "core/base/error.h"
#include "core/base/units.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

FileStamp stampIn(const struct stat& status) {
  return {static_cast<uint64_t>(status.st_size), status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

}  // namespace

void FileStamp::add(const FileStamp& file) {
  bytes += file.bytes;
  std::tie(modifiedSeconds, modifiedNanoseconds) =
      std::max(std::pair(modifiedSeconds, modifiedNanoseconds),
               std::pair(file.modifiedSeconds, file.modifiedNanoseconds));
}

// std::filesystem would look up each file by its whole path, which takes twice as long.
void forEachEntry(const fs::path& folder, const std::function<void(const FolderEntry&)>& visit) {
  using enum FolderEntry::Kind;
  for (std::vector<std::string> waiting{""}; !waiting.empty();) {
    const std::string prefix = std::move(waiting.back());
    waiting.pop_back();
    const fs::path path = prefix.empty() ? folder : (folder / prefix).parent_path();
    const std::unique_ptr<DIR, int (*)(DIR*)> open(opendir(path.c_str()), closedir);
    if (!open) throwSystemError("cannot read " + path.string());
    std::string name;
    while (const dirent* entry = (errno = 0, readdir(open.get()))) {
      if (const std::string_view own = entry->d_name; own == "." || own == "..") continue;
      name.assign(prefix).append(entry->d_name);
      struct stat status {};
      fstatat(dirfd(open.get()), entry->d_name, &status, AT_SYMLINK_NOFOLLOW);
      const bool isLink = S_ISLNK(status.st_mode);
      if (isLink) fstatat(dirfd(open.get()), entry->d_name, &status, 0);
      const auto kind = S_ISREG(status.st_mode) ? File : S_ISDIR(status.st_mode) && !isLink ? Folder : Other;
      visit({kind, isLink, name, stampIn(status), {status.st_dev, status.st_ino}});
      if (kind == Folder) waiting.push_back(name + '/');
    }
    if (errno) throwSystemError("cannot read " + path.string());
  }
}

std::optional<FileStamp> stampOf(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  if (!S_ISDIR(status.st_mode)) return stampIn(status);
  FileStamp all;
  try {
    forEachEntry(path, [&](const FolderEntry& entry) {
      if (entry.kind == FolderEntry::Kind::File) all.add(entry.stamp);
    });
  } catch (const Error&) {
    return FileStamp();  // What a part of it adds up to says nothing.
  }
  return all;
}

InputFile::InputFile(fs::path path) : path_(std::move(path)) {
  // A pipe is not even opened, since closing it would end its writer.
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) throwSystemError("cannot read " + path_.string());
  if (S_ISDIR(status.st_mode)) throw Error("{} is a folder, not a file", path_.string());
  if (!S_ISREG(status.st_mode)) {
    throw Error("{} is a {}, not a regular file; save its data to a file first", path_.string(),
                S_ISFIFO(status.st_mode) ? "pipe" : "device");
  }
  descriptor_ = Descriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!descriptor_) throwSystemError("cannot read " + path_.string());
  size_ = status.st_size;
}

void InputFile::read(uint64_t offset, std::span<uint8_t> into) const {
  readAt(descriptor_, offset, into, path_);
}

void readAt(const Descriptor& file, uint64_t offset, std::span<uint8_t> into, const std::string& name) {
  while (!into.empty()) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(pread(file.number(), into.data(), into.size(), static_cast<off_t>(offset)));
    if (got < 0) throwSystemError("cannot read " + name);
    if (got == 0) throw Error("{} shrank while it was being read", name);
    into = into.subspan(got);
    offset += got;
  }
}

void writeAt(const Descriptor& file, uint64_t offset, std::span<const uint8_t> bytes,
             const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t written =
        TEMP_FAILURE_RETRY(pwrite(file.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset)));
    if (written < 0) throwSystemError("cannot write " + name);
    bytes = bytes.subspan(written);
    offset += written;
  }
}

std::string readFile(const fs::path& path, uint64_t mostBytes) {
  const InputFile file(path);
  if (file.size() > mostBytes)
    throw Error("{} is larger than the limit of {}", path.string(), formatExactSize(mostBytes));
  std::string content(file.size(), '\0');
  file.read(0, {reinterpret_cast<uint8_t*>(content.data()), content.size()});
  return content;
}

}  // namespace packscope
