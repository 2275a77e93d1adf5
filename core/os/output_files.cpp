#include "core/os/output_files.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <random>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannotWrite(const fs::path& path) { throwSystemError("cannot write " + path.string()); }

// As far as the user's rights and the file system allow.
void copyAttributes(const struct stat& original, int file) {
  const bool hasGroup =
      fchown(file, original.st_uid, original.st_gid) == 0 || fchown(file, -1, original.st_gid) == 0;
  // Another group gets no more than everyone had.
  fchmod(file, original.st_mode & (hasGroup ? 0777 : 0707 | (original.st_mode & 7) << 3));
  const std::array times{original.st_atim, original.st_mtim};
  futimens(file, times.data());
}

// ext4 writes a third faster into blocks that it has been asked for. Btrfs would not compress them.
void announceWrite(int file, size_t bytes) {
  if (struct statfs disk{}; fstatfs(file, &disk) == 0 && disk.f_type == EXT4_SUPER_MAGIC)
    fallocate(file, FALLOC_FL_KEEP_SIZE, lseek(file, 0, SEEK_CUR), static_cast<off_t>(bytes));
}

bool isOwnDescriptor(const fs::path& target) {
  std::error_code ignored;
  return fs::equivalent(target.parent_path(), "/proc/self/fd", ignored);
}

}  // namespace

fs::path targetOf(const fs::path& path) {
  constexpr int mostLinks = 40;
  std::error_code ignored;
  fs::path target = fs::absolute(path, ignored);
  for (int i = 0; i < mostLinks && !isOwnDescriptor(target) && fs::is_symlink(target, ignored); ++i)
    target = target.parent_path() / fs::read_symlink(target, ignored);
  return target;
}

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

bool isWrittenInPlace(const fs::path& path) {
  std::error_code ignored;
  return ownDescriptorAt(path) || fs::is_other(path, ignored);
}

OutputFile::OutputFile(fs::path path, const Options& options) : path_(std::move(path)), options_(options) {
  checkWritable(path_);
  struct stat old {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (const std::optional<int> own = ownDescriptorAt(path_)) {
    file_ = Descriptor(fcntl(*own, F_DUPFD_CLOEXEC, 0));
  } else if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  } else {
    options_.isDurable |= exists;
    draft_ = targetOf(path_).parent_path() / fmt::format(".packscope-{:08x}.part", std::random_device()());
    if (options_.endsOnInterrupt) removal_.emplace(draft_);
    // Nobody else may open it before it has the rights that it is meant to have.
    const mode_t mode = options_.original || options_.isSecret || exists ? 0600 : 0666;
    file_ = Descriptor(open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (file_ && exists && !options_.original && !options_.isSecret)
      fchmod(file_.number(), old.st_mode & 0777);
  }
  if (!file_) cannotWrite(path_);
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

bool OutputFile::isTerminal() const { return isatty(file_.number()); }

bool OutputFile::write(std::span<const uint8_t> bytes) {
  const bool isLarge = !isInPlace() && bytes.size() >= MiB;
  if (isLarge) announceWrite(file_.number(), bytes.size());
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(file_.number(), bytes.data(), bytes.size()));
    if (written < 0 && errno == EPIPE) return false;
    if (written < 0) cannotWrite(path_);
    bytes = bytes.subspan(written);
  }
  // The disk can start on what commit() will wait for.
  if (isLarge && options_.isDurable) sync_file_range(file_.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
  return true;
}

void OutputFile::commit() {
  if (draft_.empty()) return;
  if (options_.original) copyAttributes(*options_.original, file_.number());
  if (options_.isDurable && fsync(file_.number()) != 0) cannotWrite(path_);
  if (close(file_.release()) != 0) cannotWrite(path_);  // NFS reports a full disk here.
  const fs::path target = targetOf(path_);
  // Unlike rename, link spares a file that has appeared meanwhile. Not every file system has it.
  if (options_.mayReplace || link(draft_.c_str(), target.c_str()) != 0) {
    if (!options_.mayReplace && errno == EEXIST) cannotWrite(path_);
    if (rename(draft_.c_str(), target.c_str()) != 0) cannotWrite(path_);
  }
  if (options_.isDurable)
    fsync(Descriptor(open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC)).number());
}

void writeFileAtomically(const fs::path& path, std::string_view content) {
  OutputFile file(path, {});
  file.write({reinterpret_cast<const uint8_t*>(content.data()), content.size()});
  file.commit();
}

}  // namespace packscope
