#include "core/os/shared_bytes.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <mutex>

#include "core/os/memory.h"

namespace packscope {
namespace {

std::atomic<uint64_t> sharedBytesHeld = 0;

uint64_t inWholePages(uint64_t bytes) { return (bytes + pageBytes() - 1) / pageBytes() * pageBytes(); }

}  // namespace

SharedBytes::SharedBytes(uint64_t size) : size_(size) {
  static std::mutex mutex;
  static std::weak_ptr<const Descriptor> current;
  static uint64_t end = 0;
  const std::lock_guard lock(mutex);
  file_ = current.lock();
  offset_ = inWholePages(end);
  // `ulimit -f` limits this file too.
  if (!file_ || ftruncate(file_->number(), static_cast<off_t>(offset_ + size)) != 0) {
    current = file_ = std::make_shared<const Descriptor>(createSharedMemory(size));
    offset_ = 0;
  }
  end = offset_ + size;
  sharedBytesHeld += size;
}

SharedBytes::~SharedBytes() {
  fallocate(file_->number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset_),
            static_cast<off_t>(inWholePages(size_)));
  sharedBytesHeld -= size_;
}

uint64_t SharedBytes::bytesHeld() { return sharedBytesHeld; }

}  // namespace packscope
