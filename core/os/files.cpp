#include "core/os/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "core/base/error.h"
#include "core/base/units.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannotWrite(const fs::path& path) { throwSystemError("cannot write " + path.string()); }

void writeAll(const Descriptor& file, std::string_view content, const fs::path& path) {
  if (!file) cannotWrite(path);
  while (!content.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file.number(), content.data(), content.size()));
    if (written < 0) cannotWrite(path);
    content.remove_prefix(written);
  }
}

FileStamp stampIn(const struct stat& status) {
  return {static_cast<uint64_t>(status.st_size), status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

// A link stays a link: the file that it names is replaced.
fs::path targetOf(const fs::path& path) {
  std::error_code failure;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? path : target;
}

}  // namespace

FileStamp stampOf(const Descriptor& file) {
  struct stat status {};
  if (fstat(file.number(), &status) != 0) throwSystemError("cannot look at the data");
  return stampIn(status);
}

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
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  descriptor_ = Descriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!descriptor_ || fstat(descriptor_.number(), &status) != 0)
    throwSystemError("cannot read " + path_.string());
  if (S_ISDIR(status.st_mode)) throw Error("{} is a folder, not a file", path_.string());
  if (!S_ISREG(status.st_mode)) {
    throw Error("{} is a {}, not a regular file; save its data to a file first", path_.string(),
                S_ISFIFO(status.st_mode) ? "pipe" : "device");
  }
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

void createFolder(const fs::path& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) throw Error("cannot create the folder {}: {}", path.string(), failure.message());
}

void checkWritable(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status)) throw Error("cannot write {}: it is a folder", path.string());
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) cannotWrite(path);
  if (!fs::is_other(status) && access(targetOf(path).parent_path().c_str(), W_OK) != 0) cannotWrite(path);
}

void writeFileAtomically(const fs::path& path, std::string_view content) {
  checkWritable(path);
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {  // A pipe or a device such as /dev/stdout must not be replaced.
    writeAll(Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC)), content, path);
    return;
  }
  const fs::path target = targetOf(path);
  const fs::path draft = target.parent_path() / fmt::format(".packscope-{:08x}.part", std::random_device()());
  try {
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file && exists) fchmod(file.number(), old.st_mode & 0777);
    writeAll(file, content, path);
    if (fsync(file.number()) != 0 || rename(draft.c_str(), target.c_str()) != 0) cannotWrite(path);
  } catch (const Error&) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace packscope
