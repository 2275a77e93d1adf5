#include "core/os/output_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/descriptor.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannotWrite(const fs::path& path) { throwSystemError("cannot write " + path.string()); }

void writeAll(int file, std::string_view content, const fs::path& path) {
  if (file < 0) cannotWrite(path);
  while (!content.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file, content.data(), content.size()));
    if (written < 0 && errno == EPIPE) return;  // The reader has all that it wants, as `head` does.
    if (written < 0) cannotWrite(path);
    content.remove_prefix(written);
  }
}

bool isOwnDescriptor(const fs::path& target) {
  std::error_code ignored;
  return fs::equivalent(target.parent_path(), "/proc/self/fd", ignored);
}

// A link stays a link, even to a file that is not there yet: the file that it names is written.
fs::path targetOf(const fs::path& path) {
  constexpr int mostLinks = 40;
  std::error_code ignored;
  fs::path target = fs::absolute(path, ignored);
  for (int i = 0; i < mostLinks && !isOwnDescriptor(target) && fs::is_symlink(target, ignored); ++i)
    target = target.parent_path() / fs::read_symlink(target, ignored);
  return target;
}

}  // namespace

std::optional<int> ownDescriptorAt(const fs::path& path) {
  const fs::path target = targetOf(path);
  return isOwnDescriptor(target) ? parseNumber<int>(target.filename().string()) : std::nullopt;
}

bool isSameFile(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  if (fs::exists(one, ignored))
    return fs::is_regular_file(one, ignored) && fs::equivalent(one, other, ignored);
  const fs::path oneTarget = targetOf(one);
  const fs::path otherTarget = targetOf(other);
  return oneTarget.filename() == otherTarget.filename() &&
         fs::equivalent(oneTarget.parent_path(), otherTarget.parent_path(), ignored);
}

void createFolder(const fs::path& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) throw Error("cannot create the folder {}: {}", path.string(), failure.message());
}

void checkWritable(const fs::path& path) {
  if (const std::optional<int> own = ownDescriptorAt(path)) {
    const int flags = fcntl(*own, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
      throw Error("cannot write {}: it is not open for writing", path.string());
    return;
  }
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status)) throw Error("cannot write {}: it is a folder", path.string());
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) cannotWrite(path);
  if (!fs::is_other(status) && access(targetOf(path).parent_path().c_str(), W_OK) != 0) cannotWrite(path);
}

void writeFileAtomically(const fs::path& path, std::string_view content) {
  checkWritable(path);
  if (const std::optional<int> own = ownDescriptorAt(path)) return writeAll(*own, content, path);
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return writeAll(Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC)).number(), content, path);

  const fs::path target = targetOf(path);
  const fs::path draft = target.parent_path() / fmt::format(".packscope-{:08x}.part", std::random_device()());
  try {
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file && exists) fchmod(file.number(), old.st_mode & 0777);
    writeAll(file.number(), content, path);
    if (fsync(file.number()) != 0 || rename(draft.c_str(), target.c_str()) != 0) cannotWrite(path);
  } catch (const Error&) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace packscope
