#include "core/os/timing_lock.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <thread>

namespace packscope {
namespace {

// Each is a lock on one byte.
enum LockedByte { Queue, Turn, Survey };

struct flock lockOn(LockedByte byte, short type) {
  struct flock lock {};
  lock.l_type = type;
  lock.l_start = byte;
  lock.l_len = 1;
  return lock;
}

bool setLock(const Descriptor& file, LockedByte byte, short type) {
  const struct flock lock = lockOn(byte, type);
  return fcntl(file.number(), F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool isHeldByAnother(const Descriptor& file, LockedByte byte) {
  struct flock lock = lockOn(byte, F_WRLCK);
  return fcntl(file.number(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool await(const auto& condition, Clock::time_point deadline, const std::stop_token& stop) {
  while (!condition()) {
    if (stop.stop_requested() || Clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace

TimingLock::TimingLock() {
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::temp_directory_path(ignored) / "packscope-timing.lock";
  if (ignored) return;
  // In a shared folder, another user's file opens only without O_CREAT.
  constexpr int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  file_ = Descriptor(open(path.c_str(), flags | O_CREAT | O_EXCL, 0666));
  if (file_) {
    fchmod(file_.number(), 0666);
  } else {
    file_ = Descriptor(open(path.c_str(), flags));
  }
}

bool TimingLock::takeTurn(Clock::time_point deadline, const std::stop_token& stop) {
  // Whoever has just ended a turn has to queue behind one who is waiting.
  const bool taken =
      await([this] { return setLock(file_, Queue, F_WRLCK); }, deadline, stop) &&
      await([this] { return !isAnotherSurveying() && setLock(file_, Turn, F_WRLCK); }, deadline, stop);
  setLock(file_, Queue, F_UNLCK);
  return taken;
}

void TimingLock::endTurn() { setLock(file_, Turn, F_UNLCK); }

void TimingLock::startSurvey(Clock::time_point deadline, const std::stop_token& stop) {
  setLock(file_, Survey, F_RDLCK);
  await([this] { return !isHeldByAnother(file_, Turn); }, deadline, stop);
}

bool TimingLock::isAnotherSurveying() const { return isHeldByAnother(file_, Survey); }

}  // namespace packscope
