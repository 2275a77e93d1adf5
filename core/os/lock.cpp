#include "core/os/lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/os/output_files.h"

namespace packscope {

Descriptor tryLock(const std::filesystem::path& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (file && flock(file.number(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) throwSystemError("cannot lock " + path.string());
  return Descriptor();
}

WriteLock::WriteLock(const std::filesystem::path& file, Seconds patience) : path_(targetOf(file)) {
  path_.replace_filename(fmt::format(".packscope-{:016x}.lock", xxh3(path_.filename().string())));
  try {
    for (const auto start = Clock::now(); !isRefused_; std::this_thread::sleep_for(Seconds(0.002))) {
      Descriptor lock = tryLock(path_);
      // Its last holder may have removed it between the opening and the locking.
      if (lock && isSameFile(path_, fmt::format("/proc/self/fd/{}", lock.number()))) {
        lock_ = std::move(lock);
        return;
      }
      isRefused_ = !lock && Clock::now() - start >= patience;
    }
  } catch (const Error&) {
    if (errno != ENOLCK && errno != ENOSYS && errno != EOPNOTSUPP) throw;
    unlink(path_.c_str());
  }
}

WriteLock::~WriteLock() {
  if (lock_) unlink(path_.c_str());
}

}  // namespace packscope
