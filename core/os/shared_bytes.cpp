#include "core/os/shared_bytes.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <mutex>

#include "core/os/host.h"
#include "core/os/memory.h"
#include "core/os/temporary_file.h"

namespace packscope {
namespace {

std::atomic<uint64_t> sharedBytesHeld = 0;

uint64_t inWholePages(uint64_t bytes) { return (bytes + pageBytes() - 1) / pageBytes() * pageBytes(); }

}  // namespace

SharedBytes::SharedBytes(uint64_t size) : size_(size) {
  struct Shelf {
    std::weak_ptr<const Descriptor> file;
    uint64_t end = 0;
  };
  static std::mutex mutex;
  static Shelf inMemory;
  static Shelf onDisk;
  const std::lock_guard lock(mutex);
  isOnDisk_ = size > thisMachine().memoryBytes / 4 || sharedBytesHeld + size > thisMachine().memoryBytes / 2;
  Shelf& shelf = isOnDisk_ ? onDisk : inMemory;
  file_ = shelf.file.lock();
  offset_ = file_ ? inWholePages(shelf.end) : 0;
  if (isOnDisk_) {
    if (!file_) shelf.file = file_ = std::make_shared<const Descriptor>(createTemporaryFile());
    reserveInTemporary(*file_, offset_, size);
  } else if (!file_ || ftruncate(file_->number(), static_cast<off_t>(offset_ + size)) != 0) {
    // `ulimit -f` limits this file too.
    shelf.file = file_ = std::make_shared<const Descriptor>(createSharedMemory(size));
    offset_ = 0;
  }
  shelf.end = offset_ + size;
  if (!isOnDisk_) sharedBytesHeld += size;
}

SharedBytes::~SharedBytes() {
  fallocate(file_->number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset_),
            static_cast<off_t>(inWholePages(size_)));
  if (!isOnDisk_) sharedBytesHeld -= size_;
}

}  // namespace packscope
