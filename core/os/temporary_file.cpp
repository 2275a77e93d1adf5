#include "core/os/temporary_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstring>
#include <vector>

#include "core/base/error.h"
#include "core/base/units.h"

namespace packscope {

std::string temporaryFolder() {
  const char* given = std::getenv("TMPDIR");
  return given && *given ? given : "/var/tmp";
}

namespace {

[[noreturn]] void throwNoRoom(int error) {
  throw Error("cannot write a temporary file in {}: {}; TMPDIR can name another folder", temporaryFolder(),
              std::strerror(error));
}

}  // namespace

Descriptor createTemporaryFile() {
  std::string name = temporaryFolder() + "/packscope-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC | O_APPEND));
  if (!file) throwNoRoom(errno);
  unlink(name.c_str());
  return file;
}

void appendToTemporary(const Descriptor& file, std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file.number(), bytes.data(), bytes.size()));
    if (written < 0) throwNoRoom(errno);
    bytes = bytes.subspan(written);
  }
}

void reserveInTemporary(const Descriptor& file, uint64_t offset, uint64_t bytes) {
  // Asking for too much would fill the disk before it failed.
  struct statvfs disk {};
  if (fstatvfs(file.number(), &disk) == 0 && bytes / disk.f_frsize >= disk.f_bavail) throwNoRoom(ENOSPC);
  if (fcntl(file.number(), F_SETFL, 0) != 0) throwNoRoom(errno);
  if (const int error = posix_fallocate(file.number(), static_cast<off_t>(offset), static_cast<off_t>(bytes)))
    throwNoRoom(error);
}

uint64_t sizeOf(const Descriptor& file) {
  struct stat status {};
  if (fstat(file.number(), &status) != 0) throwSystemError("cannot read a file's size");
  return status.st_size;
}

void truncate(const Descriptor& file, uint64_t bytes) {
  if (ftruncate(file.number(), static_cast<off_t>(bytes)) != 0) throwNoRoom(errno);
}

std::string pathOf(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.number()); }

bool isStream(const std::filesystem::path& path) {
  std::error_code ignored;
  return path == standardInputPath ? !is_regular_file(path, ignored) : is_fifo(path, ignored);
}

void drainStream(const std::filesystem::path& path, const Descriptor& into, uint64_t mostBytes,
                 const std::stop_token& stop) {
  // Without O_NONBLOCK, the wait for a writer could not be stopped.
  const Descriptor stream(path == standardInputPath ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                    : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!stream) throwSystemError("cannot read " + path.string());
  if (isatty(stream.number())) throw Error("standard input is a terminal; pipe the data in, or name a file");
  std::vector<uint8_t> piece(MiB);
  for (uint64_t total = 0; !stop.stop_requested();) {
    pollfd waiting{stream.number(), POLLIN, 0};
    if (poll(&waiting, 1, 50) <= 0) continue;
    const ssize_t got = read(stream.number(), piece.data(), piece.size());
    if (got == 0) return;
    if (got < 0 && errno != EAGAIN && errno != EINTR) throwSystemError("cannot read " + path.string());
    if (got < 0) continue;
    if ((total += got) > mostBytes) {
      throw Error("{} brings more than the limit of {} for a pipe; pass it through 'head -c'", path.string(),
                  formatExactSize(mostBytes));
    }
    appendToTemporary(into, std::span(piece).first(got));
  }
  throw Error("reading {} was stopped", path.string());
}

}  // namespace packscope
