#include "core/os/input_stream.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/os/output_files.h"

namespace packscope {

InputStream::InputStream(const std::filesystem::path& path) {
  const std::optional<int> own = ownDescriptorAt(path);
  file_ =
      Descriptor(own ? fcntl(*own, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  struct stat status {};
  if (!file_ || fstat(file_.number(), &status) != 0) throwSystemError("cannot read it");
  if (S_ISDIR(status.st_mode)) throw Error("it is a folder");
  if (!S_ISREG(status.st_mode)) return;
  regular_ = status;
  start_ = lseek(file_.number(), 0, SEEK_CUR);
}

size_t InputStream::readFromFile(std::span<uint8_t> into, std::optional<off_t> offset) const {
  size_t done = 0;
  while (done < into.size()) {
    const ssize_t got = TEMP_FAILURE_RETRY(
        offset ? pread(file_.number(), &into[done], into.size() - done, *offset + static_cast<off_t>(done))
               : ::read(file_.number(), &into[done], into.size() - done));
    if (got < 0) throwSystemError("cannot read it");
    if (got == 0) break;
    done += got;
  }
  return done;
}

size_t InputStream::read(std::span<uint8_t> into) {
  size_t done = std::min(peeked_.size(), into.size());
  std::copy_n(peeked_.begin(), done, into.begin());
  peeked_.erase(0, done);
  done += readFromFile(into.subspan(done));
  position_ += done;
  return done;
}

std::string_view InputStream::peek(size_t bytes) {
  if (const size_t had = peeked_.size(); had < bytes) {
    peeked_.resize(bytes);
    peeked_.resize(had + readFromFile({reinterpret_cast<uint8_t*>(&peeked_[had]), bytes - had}));
  }
  return std::string_view(peeked_).substr(0, bytes);
}

uint64_t InputStream::skip(uint64_t bytes) {
  const uint64_t first = position_;
  if (regular_ && first + bytes <= size()) seek(first + bytes);
  std::array<uint8_t, 64 * KiB> dropped;
  while (read(std::span(dropped).first(std::min<uint64_t>(dropped.size(), first + bytes - position_))) > 0) {
  }
  return position_ - first;
}

bool InputStream::isTerminal() const { return isatty(file_.number()); }

uint64_t InputStream::size() const { return std::max<off_t>(regular_->st_size - start_, 0); }

void InputStream::seek(uint64_t position) {
  if (lseek(file_.number(), start_ + static_cast<off_t>(position), SEEK_SET) < 0)
    throwSystemError("cannot read it");
  peeked_.clear();
  position_ = position;
}

size_t InputStream::readAt(uint64_t position, std::span<uint8_t> into) const {
  return readFromFile(into, start_ + static_cast<off_t>(position));
}

bool InputStream::isUnchangedAt(const std::filesystem::path& path) const {
  const auto stamp = [](const struct stat& status) {
    return std::tuple(status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec);
  };
  struct stat now {};
  return stat(path.c_str(), &now) == 0 && stamp(now) == stamp(*regular_);
}

}  // namespace packscope
