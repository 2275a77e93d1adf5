#include "core/os/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/units.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

FileStamp stampIn(const struct stat& status) {
  return {static_cast<uint64_t>(status.st_size), status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

}  // namespace

std::optional<FileStamp> stampOf(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  if (!S_ISDIR(status.st_mode)) return stampIn(status);
  FileStamp all;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(path, failure), end; entry != end; entry.increment(failure)) {
    if (stat(entry->path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    const FileStamp one = stampIn(status);
    const bool isNewer = std::pair(one.modifiedSeconds, one.modifiedNanoseconds) >
                         std::pair(all.modifiedSeconds, all.modifiedNanoseconds);
    const FileStamp newest = isNewer ? one : all;
    all = {all.bytes + one.bytes, newest.modifiedSeconds, newest.modifiedNanoseconds};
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

std::string readFile(const fs::path& path, uint64_t mostBytes) {
  const InputFile file(path);
  if (file.size() > mostBytes)
    throw Error("{} is larger than the limit of {}", path.string(), formatExactSize(mostBytes));
  std::string content(file.size(), '\0');
  file.read(0, {reinterpret_cast<uint8_t*>(content.data()), content.size()});
  return content;
}

}  // namespace packscope
