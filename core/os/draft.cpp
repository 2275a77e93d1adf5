#include "core/os/draft.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/os/files.h"
#include "core/os/output_files.h"
#include "core/os/process.h"
#include "core/os/temporary_file.h"

namespace packscope {

namespace fs = std::filesystem;

bool liesIn(const fs::path& path, const fs::path& folder) {
  std::error_code ignored;
  for (auto above = weakly_canonical(absolute(path), ignored); above.has_relative_path();
       above = above.parent_path()) {
    if (equivalent(above, folder, ignored)) return true;
  }
  return false;
}

// The folder's name is always the same, so that a later run finds what a power cut has left.
Draft::Draft(const fs::path& target, bool mayReplace)
    : target_(targetOf(target.has_filename() ? target : target.parent_path())),
      mayReplace_(mayReplace),
      folder_(target_.parent_path() /
              fmt::format(".packscope-{:016x}.part", xxh3(target_.filename().string()))) {
  if (mkdir(folder_.c_str(), 0700) != 0 && errno != EEXIST)
    throwSystemError("cannot write " + target.string());
  if (struct stat made{}; lstat(folder_.c_str(), &made) != 0 || !S_ISDIR(made.st_mode))
    throw Error("cannot write {}: {} is in the way", target.string(), folder_.string());
  if (lock_.emplace(path(), Seconds(1)).isRefused())
    throw Error("another Packscope is writing {}", target.string());
  std::error_code ignored;
  fs::remove_all(path(), ignored);
  startCleaner();
}

Draft::Draft() {
  std::string name = temporaryFolder() + "/packscope-XXXXXX";
  if (!mkdtemp(name.data())) throwSystemError("cannot make a temporary folder in " + temporaryFolder());
  target_ = folder_ = name;
  startCleaner();
}

// It waits in a session of its own, and acts only if its input ends without a word. A writer that is still
// dying may spoil its first try.
void Draft::startCleaner() {
  SocketPair ends;
  Process({.command = {"/bin/sh", "-c",
                       R"(exec 3<&0; { read -r _ <&3 || rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }; } &)",
                       folder_},
           .variables = {{"PATH", "/usr/bin:/bin"}},
           .files = {{STDIN_FILENO, &ends.theirs}, {STDOUT_FILENO, nullptr}, {STDERR_FILENO, nullptr}},
           .group = Process::Group::Detached})
      .finish(std::nullopt);
  cleaner_ = std::move(ends.ours);
}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove_all(path(), ignored);
  lock_.reset();  // NFS cannot remove a folder with an open file.
  fs::remove_all(folder_, ignored);
  send(cleaner_.number(), "\n", 1, MSG_NOSIGNAL);
}

Descriptor Draft::scratchFile() const {
  std::string name = folder_ / "scratch-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (!file) throwSystemError("cannot write beside " + target_.string());
  unlink(name.c_str());
  return file;
}

void Draft::sync() const {
  const Descriptor made(open(path().c_str(), O_RDONLY | O_CLOEXEC));
  // A store may have a million files, for which one wait is far shorter than one for each.
  if (!made || (fs::is_directory(path()) ? syncfs : fsync)(made.number()) != 0)
    throwSystemError("cannot write " + target_.string());
}

void Draft::commit(const fs::path& original) {
  const fs::path made = path();
  if (struct stat old{}, now{}; stat(original.c_str(), &old) == 0 && stat(made.c_str(), &now) == 0) {
    const mode_t allowed = 07700 | old.st_mode | (old.st_mode & 044) >> 2;
    chmod(made.c_str(), now.st_mode & allowed & 07777);
  }
  std::error_code ignored;
  const bool isTaken = fs::exists(fs::symlink_status(target_, ignored));
  const unsigned way = mayReplace_ && isTaken ? RENAME_EXCHANGE : RENAME_NOREPLACE;
  if (renameat2(AT_FDCWD, made.c_str(), AT_FDCWD, target_.c_str(), way) != 0) {
    // Network file systems know neither way.
    if (errno != EINVAL && errno != ENOSYS) throwSystemError("cannot write " + target_.string());
    if (isTaken && !mayReplace_) throw Error("cannot write {}: it exists", target_.string());
    if (isTaken && (fs::is_directory(made) || fs::is_directory(target_)))
      fs::rename(target_, folder_ / "replaced", ignored);
    if (rename(made.c_str(), target_.c_str()) != 0) throwSystemError("cannot write " + target_.string());
  }
  fsync(Descriptor(open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC)).number());
}

}  // namespace packscope
