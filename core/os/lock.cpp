#include "core/os/lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

namespace packscope {

Descriptor tryLock(const std::filesystem::path& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (file && flock(file.number(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) throwSystemError("cannot lock " + path.string());
  return Descriptor();
}

}  // namespace packscope
